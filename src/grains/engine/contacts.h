#pragma once

#include <cstddef>
#include <cstdint>

#include "device/kernel.h"
#include "grains/engine/margin.h"
#include "grains/engine/rules.h"
#include "grains/engine/store.h"
#include "neighbors/pair_lists.h"

namespace whorl::grains {

/// The lists of the pairs that may touch, and the springs of those that do.
class Contacts {
public:
    explicit Contacts(device::Device& device);

    /// Sorts the store, drops its absent grains and lists the others. It overwrites `store.next`.
    Margin rebuild(Store& store, const Rules& rules, const Margin& last, const Beat& beat);

    /// Of the springs that live on by these rules, a pair's counting once.
    std::size_t count_springs(const Store& store, const Rules& rules);
    [[nodiscard]] std::size_t bytes() const;

    neighbors::PairLists lists;
    device::Buffer<double> springs, wall_springs;
    std::size_t wall_pitch = 0;
    std::size_t carried_springs = 0;  ///< through the last rebuild

private:
    using Word = std::uint32_t;
    using Count = std::int64_t;

    Contacts(device::Device& device, device::Program& program);

    /// Their places and then their velocities.
    std::vector<Quad> take_sample(const Store& store, Groups moving);
    [[nodiscard]] CarryShape shape_for(const Store& store, const Rules& rules) const;

    device::Device& device_;
    device::Kernel<int, Word, Word, Word, const Quad*, Quad*> sample_;
    device::Kernel<CarryShape, Count, const Quad*, const Word*, const Word*, const Word*,
                   const double*, const double*, Word, KeptSpring*, Word*>
        keep_;
    device::Kernel<CarryShape, Count, Count, Count, const Word*, const Quad*, const SphereTag*,
                   Quad*, SphereTag*>
        move_;
    device::Kernel<CarryShape, Count, Word, const KeptSpring*, const Word*, const Word*,
                   const Word*, Word*, double*, double*>
        restore_;
    device::Buffer<Quad> sampled_;
    device::Buffer<KeptSpring> kept_{device_, 0};
    device::Buffer<Word> kept_count_{device_, 1};
    std::size_t listed_ = 0;  ///< grains in later slots are new
};

}  // namespace whorl::grains

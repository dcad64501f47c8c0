#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "device/kernel.h"
#include "grains/engine/rules.h"
#include "grains/engine/store.h"
#include "neighbors/pair_lists.h"

namespace whorl::grains {

/// The lists of the pairs that may touch, and the springs of those that do.
class Contacts {
public:
    explicit Contacts(device::Device& device);

    /// The own grains outside `core`, in no order. Of those, about `share`, chosen by their ids.
    std::vector<Traveller> pick(const Store& store, const Territory& core, double share = 1);
    std::vector<Sighting> sight(const Store& store, const Territory& core);

    /// Sets the springs that live on by these rules aside.
    void keep_springs(const Store& store, const Rules& rules);
    /// Of those, the springs of the own grains outside `land`, by ids.
    std::vector<KeptSpring> name_springs(const Store& store, const Territory& land);

    /// Sorts the store, drops its absent grains and lists the others. The springs that were kept
    /// and `more`, which name their others by ids, go into the new lists. It overwrites
    /// `store.next`.
    void rebuild(Store& store, const Rules& rules, const SphereGrid& grid,
                 std::span<const KeptSpring> more);

    /// Without keeping them.
    std::size_t count_springs(const Store& store, const Rules& rules, int sides);
    [[nodiscard]] std::size_t bytes() const;

    neighbors::PairLists lists;
    device::Buffer<double> springs, wall_springs;
    std::size_t wall_pitch = 0;
    std::size_t carried_springs = 0;  ///< through the last rebuild

private:
    using Word = std::uint32_t;
    using Count = std::int64_t;

    Contacts(device::Device& device, device::Program& program);

    [[nodiscard]] CarryShape shape_for(const Store& store, const Rules& rules,
                                       int sides = LATER_SIDE) const;
    void launch_keep(const Store& store, const Rules& rules, int sides, Word room);
    /// Runs a kernel that counts what it finds, and again with more room if need be.
    template <class T, class Launch>
    std::size_t collect(device::Buffer<T>& found, const Launch& launch);

    device::Device& device_;
    device::Kernel<Territory, Word, Word, Count, Word, const Quad*, const SphereTag*, Word,
                   Traveller*, Word*>
        pick_;
    device::Kernel<Territory, Count, Word, const Quad*, const SphereTag*, Word, Sighting*, Word*>
        sight_;
    device::Kernel<Territory, Count, Word, const KeptSpring*, const Quad*, const SphereTag*, Word,
                   KeptSpring*, Word*>
        name_;
    device::Kernel<CarryShape, Count, const Quad*, const Word*, const Word*, const Word*,
                   const double*, const double*, Word, KeptSpring*, Word*>
        keep_;
    device::Kernel<CarryShape, Count, Count, Count, const Word*, const Quad*, const SphereTag*,
                   Quad*, SphereTag*>
        move_;
    device::Kernel<CarryShape, Count, Word, int, const KeptSpring*, const Word*, const SphereTag*,
                   const SphereTag*, const Word*, const Word*, Word*, double*, double*>
        restore_;
    device::Buffer<Traveller> picked_{device_, 0};
    device::Buffer<Sighting> sighted_{device_, 0};
    device::Buffer<KeptSpring> kept_{device_, 0}, travelling_{device_, 0};
    device::Buffer<Word> counter_{device_, 1};
    std::size_t kept_count_ = 0;
    std::size_t listed_ = 0;  ///< grains in later slots are new
};

}  // namespace whorl::grains

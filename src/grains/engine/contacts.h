#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "device/capacity.h"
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

    /// Those with a history, from both sides.
    std::size_t count_pairs(const Store& store);
    /// As of the last rebuild.
    [[nodiscard]] const WallRooms& rooms() const { return rooms_; }
    [[nodiscard]] int pair_triples() const { return triples_; }

    /// Runs a kernel that counts what it finds, and again with more room if need be. `launch` gets
    /// the room and the counter.
    template <class T, class Launch>
    std::size_t collect(device::Buffer<T>& found, const Launch& launch) {
        for (;;) {
            counter_.write(std::array<Word, 1>{});
            launch(static_cast<Word>(found.size()), counter_);
            const std::size_t count = counter_.read(0, 1).front();
            if (count <= found.size()) return count;
            device::make_room(device_, found, count, "the contacts");
        }
    }
    [[nodiscard]] std::size_t bytes() const;

    neighbors::PairLists lists;
    device::Buffer<double> springs, wall_springs;
    std::size_t wall_pitch = 0;
    std::size_t carried_springs = 0;  ///< through the last rebuild

private:
    using Word = std::uint32_t;
    using Count = std::int64_t;

    Contacts(device::Device& device, device::Program& program);

    /// It keeps nothing.
    [[nodiscard]] CarryShape shape_for(const Store& store) const;
    void launch_keep(const Store& store, const CarryShape& shape, Word room);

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
                   const double*, const double*, const WallRoom*, Word, KeptSpring*, Word*>
        keep_;
    device::Kernel<CarryShape, Count, Count, Count, const Word*, const Quad*, const SphereTag*,
                   Quad*, SphereTag*>
        move_;
    device::Kernel<CarryShape, Count, Word, int, const KeptSpring*, const Word*, const SphereTag*,
                   const SphereTag*, const Word*, const Word*, Word*, double*, double*,
                   const WallRoom*, Quad*>
        restore_;
    device::Buffer<Traveller> picked_{device_, 0};
    device::Buffer<Sighting> sighted_{device_, 0};
    device::Buffer<KeptSpring> kept_{device_, 0}, travelling_{device_, 0};
    device::Buffer<Word> counter_{device_, 1};
    WallRooms rooms_{};
    device::Buffer<WallRoom> device_rooms_{device_, MOST_WALLS};
    int triples_ = 0;
    std::size_t kept_count_ = 0;
    std::size_t listed_ = 0;  ///< grains in later slots are new
};

}  // namespace whorl::grains

#include "grains/engine/contacts.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/spheres.h"
#include "device/capacity.h"
#include "grains/engine/modules.h"
#include "neighbors/cell_list.h"

namespace whorl::grains {
namespace {

using neighbors::groups_for;

constexpr std::string_view springs_name = "the contacts' history";
constexpr Exclusion everything{{GROUP_ALL, GROUP_ALL}, {0, 0}};

}  // namespace

Contacts::Contacts(device::Device& device)
    : Contacts(device, *device.build(kernels::grains_carry,
                                     neighbors::one_point_an_item(device.properties()))) {}

Contacts::Contacts(device::Device& device, device::Program& program)
    : lists(device),
      springs(device, 0),
      wall_springs(device, 0),
      device_(device),
      pick_(program, "pick_grains"),
      sight_(program, "sight_grains"),
      name_(program, "name_springs"),
      keep_(program, "keep_springs"),
      move_(program, "move_grains"),
      restore_(program, "restore_springs") {}

CarryShape Contacts::shape_for(const Store& store, const Rules& rules, int sides) const {
    return {.pitch = static_cast<Word>(store.pitch),
            .wall_pitch = static_cast<Word>(wall_pitch),
            .slice_bits = lists.slice_bits(),
            .keeps_pairs = rules.keeps_pairs ? 1 : 0,
            .kept_walls = rules.kept_walls,
            .sides = sides};
}

template <class T, class Launch>
std::size_t Contacts::collect(device::Buffer<T>& found, const Launch& launch) {
    for (;;) {
        counter_.write(std::array<Word, 1>{});
        launch(static_cast<Word>(found.size()));
        const std::size_t count = counter_.read(0, 1).front();
        if (count <= found.size()) return count;
        device::make_room(device_, found, count, springs_name);
    }
}

std::vector<Traveller> Contacts::pick(const Store& store, const Territory& core, double share) {
    const auto limit = static_cast<Word>(std::min(share, 1.0) * UINT32_MAX);
    const std::size_t count = collect(picked_, [&](Word room) {
        pick_(groups_for(store.count), core, thinning_factor, limit,
              static_cast<Count>(store.count), static_cast<Word>(store.pitch), store.now,
              store.tags, room, picked_, counter_);
    });
    return picked_.read(0, count);
}

std::vector<Sighting> Contacts::sight(const Store& store, const Territory& core) {
    const std::size_t count = collect(sighted_, [&](Word room) {
        sight_(groups_for(store.count), core, static_cast<Count>(store.count),
               static_cast<Word>(store.pitch), store.now, store.tags, room, sighted_, counter_);
    });
    return sighted_.read(0, count);
}

void Contacts::launch_keep(const Store& store, const Rules& rules, int sides, Word room) {
    keep_(groups_for(listed_), shape_for(store, rules, sides), static_cast<Count>(listed_),
          store.now, lists.firsts(), lists.slices(), lists.entries(), springs, wall_springs, room,
          kept_, counter_);
}

std::size_t Contacts::count_springs(const Store& store, const Rules& rules, int sides) {
    counter_.write(std::array<Word, 1>{});
    launch_keep(store, rules, sides, 0);
    return counter_.read(0, 1).front();
}

void Contacts::keep_springs(const Store& store, const Rules& rules) {
    kept_count_ = collect(kept_, [&](Word room) { launch_keep(store, rules, LATER_SIDE, room); });
}

std::vector<KeptSpring> Contacts::name_springs(const Store& store, const Territory& land) {
    const std::size_t count = collect(travelling_, [&](Word room) {
        name_(groups_for(kept_count_), land, static_cast<Count>(kept_count_),
              static_cast<Word>(store.pitch), kept_, store.now, store.tags, room, travelling_,
              counter_);
    });
    std::vector<KeptSpring> named = travelling_.read(0, count);
    // All of them are asked for only now and then.
    if (count > kept_count_ / 2) travelling_ = {device_, 0};
    return named;
}

void Contacts::rebuild(Store& store, const Rules& rules, const SphereGrid& grid,
                       std::span<const KeptSpring> more) {
    carried_springs = kept_count_ + more.size();
    const std::size_t present = lists.sort(grid, store.now, store.tags, store.count);
    const std::size_t padded = neighbors::padded(present);
    move_(groups_for(std::max(store.count, padded)), shape_for(store, rules),
          static_cast<Count>(store.count), static_cast<Count>(present), static_cast<Count>(padded),
          lists.destinations(), store.now, store.tags, store.next, store.spare_tags);
    std::swap(store.now, store.next);
    std::swap(store.tags, store.spare_tags);
    store.count = listed_ = present;
    lists.build(store.now, store.tags, rules.law ? rules.exclusions : std::vector{everything},
                store.next);

    if (rules.law && rules.law->tangential == TANGENTIAL_SPRING) {
        // A CPU loads a spring as four numbers.
        device::make_room(device_, springs, 3 * lists.length() + 1, springs_name);
    }
    wall_pitch = store.pitch;
    device::make_room(device_, wall_springs, 3 * wall_pitch * rules.wall_slots, springs_name);
    const auto restore = [&](const device::Buffer<KeptSpring>& kept, std::size_t count,
                             bool by_ids) {
        restore_(groups_for(count), shape_for(store, rules), static_cast<Count>(count),
                 static_cast<Word>(present), by_ids ? 1 : 0, kept, lists.destinations(),
                 store.spare_tags, store.tags, lists.firsts(), lists.slices(), lists.entries(),
                 springs, wall_springs);
    };
    restore(kept_, kept_count_, false);
    device::make_room(device_, travelling_, more.size(), springs_name);
    travelling_.write(more);
    restore(travelling_, more.size(), true);
}

std::size_t Contacts::bytes() const {
    return lists.bytes() + springs.bytes() + wall_springs.bytes() + kept_.bytes() +
           travelling_.bytes() + picked_.bytes() + sighted_.bytes();
}

}  // namespace whorl::grains

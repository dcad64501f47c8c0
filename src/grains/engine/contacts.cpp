#include "grains/engine/contacts.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "core/spheres.h"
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

CarryShape Contacts::shape_for(const Store& store) const {
    return {.pitch = static_cast<Word>(store.pitch),
            .wall_pitch = static_cast<Word>(wall_pitch),
            .slice_bits = lists.slice_bits(),
            .triples = triples_,
            .kept_triples = 0,
            .kept_walls = 0,
            .sides = LATER_SIDE};
}

std::vector<Traveller> Contacts::pick(const Store& store, const Territory& core, double share) {
    const auto limit = static_cast<Word>(std::min(share, 1.0) * UINT32_MAX);
    const std::size_t count = collect(picked_, [&](Word room, auto& counter) {
        pick_(groups_for(store.count), core, thinning_factor, limit,
              static_cast<Count>(store.count), static_cast<Word>(store.pitch), store.now,
              store.tags, room, picked_, counter);
    });
    return picked_.read(0, count);
}

std::vector<Sighting> Contacts::sight(const Store& store, const Territory& core) {
    const std::size_t count = collect(sighted_, [&](Word room, auto& counter) {
        sight_(groups_for(store.count), core, static_cast<Count>(store.count),
               static_cast<Word>(store.pitch), store.now, store.tags, room, sighted_, counter);
    });
    return sighted_.read(0, count);
}

void Contacts::launch_keep(const Store& store, const CarryShape& shape, Word room) {
    keep_(groups_for(listed_), shape, static_cast<Count>(listed_), store.now, lists.firsts(),
          lists.slices(), lists.entries(), springs, wall_springs, device_rooms_, room, kept_,
          counter_);
}

std::size_t Contacts::count_pairs(const Store& store) {
    CarryShape shape = shape_for(store);
    shape.kept_triples = 1;
    shape.sides = BOTH_SIDES;
    counter_.write(std::array<Word, 1>{});
    launch_keep(store, shape, 0);
    return counter_.read(0, 1).front();
}

void Contacts::keep_springs(const Store& store, const Rules& rules) {
    CarryShape shape = shape_for(store);
    shape.kept_triples = rules.keeps_pairs ? rules.pair_triples() : 0;
    for (int slot = 0; slot < MOST_WALLS; ++slot) {
        const WallRoom& room = rules.wall_rooms[slot];
        if (room.triples > 0 && room.triples == rooms_[slot].triples &&
            room.points == rooms_[slot].points)
            shape.kept_walls |= rules.kept_walls & 1U << slot;
    }
    kept_count_ =
        collect(kept_, [&](Word room, auto& /*counter*/) { launch_keep(store, shape, room); });
}

std::vector<KeptSpring> Contacts::name_springs(const Store& store, const Territory& land) {
    const std::size_t count = collect(travelling_, [&](Word room, auto& counter) {
        name_(groups_for(kept_count_), land, static_cast<Count>(kept_count_),
              static_cast<Word>(store.pitch), kept_, store.now, store.tags, room, travelling_,
              counter);
    });
    std::vector<KeptSpring> named = travelling_.read(0, count);
    // All of them are asked for only now and then.
    if (count > kept_count_ / 2) travelling_ = {device_, 0};
    return named;
}

void Contacts::rebuild(Store& store, const Rules& rules, const SphereGrid& grid,
                       std::span<const KeptSpring> more) {
    carried_springs = (kept_count_ + more.size()) / std::max(rules.pair_triples(), 1);
    const std::size_t present = lists.sort(grid, store.now, store.tags, store.count);
    const std::size_t padded = neighbors::padded(present);
    move_(groups_for(std::max(store.count, padded)), shape_for(store),
          static_cast<Count>(store.count), static_cast<Count>(present), static_cast<Count>(padded),
          lists.destinations(), store.now, store.tags, store.next, store.spare_tags);
    std::swap(store.now, store.next);
    std::swap(store.tags, store.spare_tags);
    store.count = listed_ = present;
    lists.build(store.now, store.tags,
                rules.pair_laws.empty() ? std::vector{everything} : rules.exclusions, store.next);

    triples_ = rules.pair_triples();
    // A CPU loads a triple as four numbers.
    device::make_room(device_, springs, 3 * lists.length() * triples_ + 1, springs_name);
    if (std::memcmp(&rooms_, &rules.wall_rooms, sizeof rooms_) != 0)
        device_rooms_.write(rooms_ = rules.wall_rooms);
    wall_pitch = store.pitch;
    device::make_room(device_, wall_springs, 3 * wall_pitch * rules.wall_triples(), springs_name);
    const auto restore = [&](const device::Buffer<KeptSpring>& kept, std::size_t count,
                             bool by_ids) {
        restore_(groups_for(count), shape_for(store), static_cast<Count>(count),
                 static_cast<Word>(present), by_ids ? 1 : 0, kept, lists.destinations(),
                 store.spare_tags, store.tags, lists.firsts(), lists.slices(), lists.entries(),
                 springs, wall_springs, device_rooms_, store.now);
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

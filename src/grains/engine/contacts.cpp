#include "grains/engine/contacts.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "device/capacity.h"
#include "grains/engine/modules.h"
#include "neighbors/cell_list.h"

namespace whorl::grains {
namespace {

using neighbors::groups_for;

constexpr std::size_t sample_size = 256;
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
      sample_(program, "sample_grains"),
      keep_(program, "keep_springs"),
      move_(program, "move_grains"),
      restore_(program, "restore_springs"),
      sampled_(device, 2 * sample_size) {}

std::vector<Quad> Contacts::take_sample(const Store& store, Groups moving) {
    const std::size_t size = std::min(store.count, sample_size);
    sample_(groups_for(size), static_cast<int>(size), static_cast<Word>(store.count),
            static_cast<Word>(store.pitch), moving, store.now, sampled_);
    const std::vector<Quad> all = sampled_.read(0, 2 * size);
    std::vector<Quad> present;
    for (std::size_t n = 0; n < all.size(); ++n) {
        if (!std::isnan(all[n % size].w)) present.push_back(all[n]);
    }
    return present;
}

CarryShape Contacts::shape_for(const Store& store, const Rules& rules) const {
    return {.pitch = static_cast<Word>(store.pitch),
            .wall_pitch = static_cast<Word>(wall_pitch),
            .slice_bits = lists.slice_bits(),
            .keeps_pairs = rules.keeps_pairs ? 1 : 0,
            .kept_walls = rules.kept_walls};
}

/// It also keeps them, as far as there is room.
std::size_t Contacts::count_springs(const Store& store, const Rules& rules) {
    kept_count_.write(std::array<Word, 1>{});
    keep_(groups_for(listed_), shape_for(store, rules), static_cast<Count>(listed_), store.now,
          lists.firsts(), lists.slices(), lists.entries(), springs, wall_springs,
          static_cast<Word>(kept_.size()), kept_, kept_count_);
    return kept_count_.read(0, 1).front();
}

Margin Contacts::rebuild(Store& store, const Rules& rules, const Margin& last, const Beat& beat) {
    const std::vector<Quad> both = take_sample(store, rules.moving);
    const Sample sample{std::span(both).first(both.size() / 2),
                        std::span(both).last(both.size() / 2)};
    const Margin margin = plan_margin(sample, rules.periods, store.sizes, rules.dt, last, beat);
    const std::size_t kept = count_springs(store, rules);
    carried_springs = kept;
    if (kept > kept_.size()) {
        device::make_room(device_, kept_, kept, springs_name);
        count_springs(store, rules);
    }

    const std::size_t present =
        lists.sort(neighbors::plan_grid(store.sizes, sample.places, rules.periods, margin.skin),
                   store.now, store.count);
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
    restore_(groups_for(kept), shape_for(store, rules), static_cast<Count>(kept),
             static_cast<Word>(present), kept_, lists.destinations(), lists.firsts(),
             lists.slices(), lists.entries(), springs, wall_springs);
    return margin;
}

std::size_t Contacts::bytes() const {
    return lists.bytes() + springs.bytes() + wall_springs.bytes() + kept_.bytes();
}

}  // namespace whorl::grains

#include "stencil/ghosts.h"

#include <algorithm>
#include <vector>

#include "stencil/modules.h"

namespace whorl::kernels {
extern const device::Module stencil_ghosts, stencil_ghosts_single;
}

namespace whorl::stencil {
namespace {

/// `outwards` is 1 at the top of an axis and -1 at the bottom.
GhostRule rule_for(const Boundary& boundary, Walls walls, double outwards, double spacing) {
    GhostRule rule{};
    rule.of_mirror = 1;
    rule.gap = walls == Walls::on_faces ? 1 : 0;
    switch (boundary.rule) {
        case Rule::periodic:
        case Rule::symmetric: break;
        case Rule::fixed:
            rule.pinned = boundary.value;
            rule.offset = 2 * boundary.value;
            [[fallthrough]];
        case Rule::antisymmetric:
            rule.of_mirror = -1;
            rule.pins = 1 - rule.gap;
            break;
        case Rule::extrapolated:
            rule.of_mirror = -1;
            rule.of_wall = 2;
            break;
        case Rule::constant:
            rule.of_mirror = 0;
            rule.offset = boundary.value;
            break;
        case Rule::slope:
            rule.per_layer = 2 * outwards * spacing * boundary.value;
            if (walls == Walls::on_faces) rule.offset = -rule.per_layer / 2;
            break;
        case Rule::outflow: rule.passing = outwards; break;
        case Rule::inflow: rule.passing = -outwards; break;
    }
    return rule;
}

std::shared_ptr<device::Program> build(device::Device& device, Precision precision) {
    const Modules modules{&kernels::stencil_ghosts, &kernels::stencil_ghosts_single};
    device::BuildOptions options;
    // A small grid's sheet then takes one round, and the kernel is over after one latency.
    options.group_size = std::min(640, device.properties().largest_group);
    return device.build(modules.in(precision), options);
}

int with_ghosts(const VolumeLayout& layout, int axis) {
    return layout.points[axis] + 2 * layout.ghosts[axis];
}

}  // namespace

grid::HaloRule halo_rule_of(const Box& box, const VolumeLayout& layout) {
    const Patch::Corner own{layout.ghosts[0], layout.ghosts[1], layout.ghosts[2]};
    return {box.points, periodic_axes_of(box.boundaries.front()), layout.ghosts[0], own, own};
}

Ghosts::Ghosts(device::Device& device, const grid::Volume& like, const Box& box,
               const grid::Partition& partition)
    : is_on_cpu_(device.properties().backend == device::Backend::cpu),
      halo_(device, partition, halo_rule_of(box, like.layout()), like.strides(),
            like.layout().slots, like.precision()),
      rules_(device, box.boundaries.size() * 6),
      program_(build(device, like.precision())),
      fill_walls_(*program_, "fill_walls"),
      fill_periodic_(*program_, "fill_periodic") {
    std::vector<GhostRule> rules;
    for (const Boundaries& of_slot : box.boundaries) {
        for (int axis = 0; axis < 3; ++axis) {
            const auto& [bottom, top] = of_slot[axis];
            rules.push_back(rule_for(bottom, box.walls, -1, box.spacing[axis]));
            rules.push_back(rule_for(top, box.walls, 1, box.spacing[axis]));
        }
    }
    rules_.write(rules);

    const Sides shared = shared_sides();
    for (int axis = 0; axis < 3; ++axis) {
        if (!periodic_axes_of(box.boundaries.front())[axis]) {
            walls_[axis] = (shared[axis][0] ? 0 : 1) | (shared[axis][1] ? 0 : 2);
        } else if (!shared[axis][0] && box.points[axis] > 1) {
            periodic_axes_ |= 1 << axis;
        }
    }
}

Sides Ghosts::shared_sides() const {
    Sides sides{};
    for (int axis = 0; axis < 3; ++axis)
        sides[axis] = {halo_.has_neighbour(axis, 0), halo_.has_neighbour(axis, 1)};
    return sides;
}

void Ghosts::begin(const device::Buffer<StepClock>& clock, Slots slots, grid::Volume& state,
                   grid::Volume* previous, bool pins) {
    const VolumeLayout& layout = state.layout();
    // A few thousand ghosts are not worth waking a thread for.
    const std::int64_t ghosts =
        (std::int64_t{with_ghosts(layout, 0)} * with_ghosts(layout, 1) * with_ghosts(layout, 2) -
         std::int64_t{layout.points[0]} * layout.points[1] * layout.points[2]) *
        (slots.end - slots.first);
    const auto groups_for = [&](int sheets) {
        return is_on_cpu_ ? static_cast<int>(std::min<std::int64_t>(sheets, 1 + ghosts / 8192))
                          : sheets;
    };
    for (int axis = 0; axis < 3; ++axis) {
        if (walls_[axis] == 0) continue;
        const int sheets = with_ghosts(layout, axis == 2 ? 1 : 2);
        fill_walls_(groups_for(sheets), layout, sheets, axis, walls_[axis], slots.first, slots.end,
                    pins ? 1 : 0, previous ? 1 : 0, rules_, clock, state.buffer(),
                    (previous ? *previous : state).buffer());
    }
    const int sheets =
        periodic_axes_ == 0 ? 0 : 3 * std::max(with_ghosts(layout, 1), with_ghosts(layout, 2));
    fill_periodic_(groups_for(sheets), layout, sheets, periodic_axes_, slots.first, slots.end,
                   clock, state.buffer());
    // What this block has filled travels too, so that the edges and corners need no second round.
    halo_.start(state.buffer(), slots);
    if (!halo_.takes_time()) halo_.finish();
}

}  // namespace whorl::stencil

#include "grains/engine/stepper.h"

#include <algorithm>
#include <utility>

#include "grains/engine/modules.h"

namespace whorl::grains {

namespace {

/// The granular laws need more registers than more items would leave them.
constexpr int granular_items_per_unit = 512;

}  // namespace

StepShape StepShape::from(const Configuration& configuration) {
    const auto value = [&](const char* name) {
        return configuration.contains(name) ? configuration.at(name) : 0;
    };
    return {.threads = value("threads"),
            .min_blocks = value("min_blocks"),
            .tests_at_once = value("tests_at_once"),
            .tile = value("tile"),
            .stream_from = value("stream_from")};
}

StepShape StepShape::on(const device::Properties& device) const {
    StepShape shape = *this;
    fill_in(shape.threads, std::min(128, device.largest_group));
    fill_in(shape.min_blocks, 5);
    fill_in(shape.tests_at_once, 4);
    fill_in(shape.tile, 1024);
    fill_in(shape.stream_from, 200);
    return shape;
}

device::BuildOptions StepShape::build_options(int features) const {
    device::BuildOptions options{.group_size = threads,
                                 .groups_per_unit = min_blocks,
                                 .defines = {{"TESTS_AT_ONCE", tests_at_once}}};
    if (features == PLAIN_FEATURES) return options;
    options.defines["FEATURES"] = features;
    if ((features & GRANULAR_LAWS) != 0)
        options.groups_per_unit = std::clamp(granular_items_per_unit / threads, 1, min_blocks);
    return options;
}

int features_to_build(int features) {
    return (features & ~PLAIN_FEATURES) == 0 ? PLAIN_FEATURES : features;
}

TouchLister::TouchLister(device::Device& device, int features)
    : TouchLister(*device.build(kernels::grains_touches, {.defines = {{"FEATURES", features}}})) {}

TouchLister::TouchLister(device::Program& program)
    : of_pairs(program, "list_pair_touches"), of_walls(program, "list_wall_touches") {}

Stepper::Stepper(device::Device& device, const StepShape& wanted, int features)
    : Stepper(device.properties(), wanted.on(device.properties()),
              *device.build(
                  features == PLAIN_FEATURES ? kernels::grains_step : kernels::grains_rich_step,
                  wanted.on(device.properties()).build_options(features))) {}

Stepper::Stepper(const device::Properties& device, const StepShape& chosen,
                 device::Program& program)
    : shape(chosen),
      advance(program, "advance_grains"),
      inspect(program, "inspect_grains"),
      cores_(device.backend == device::Backend::cpu ? device.units : 0),
      crew_(device.crew) {}

bool Stepper::streams(std::size_t grains) const {
    return cores_ > 0 && std::cmp_greater_equal(grains * crew_ / 1000, shape.stream_from);
}

int Stepper::fit(Stepping& step) const {
    const auto count = static_cast<int>(step.count - step.first);
    step.tile = shape.threads;
    if (cores_ > 0) {
        // Several tiles for each core, unless they would not repay waking it.
        const int share = count / (4 * cores_) / SPHERE_PADDING * SPHERE_PADDING;
        step.tile = std::min(shape.tile, std::max(share, 256));
        step.crowded = 0;
        step.streams = streams(step.count) ? 1 : 0;
    }
    return step.crowded + (count + step.tile - 1) / step.tile;
}

}  // namespace whorl::grains

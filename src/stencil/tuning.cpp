#include "stencil/tuning.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "grid/tiling.h"
#include "stencil/stepper.h"

namespace whorl::stencil {
namespace {

using Values = std::vector<int>;

tune::Space cpu_space(const Load& load, const Shape& usual) {
    const Values widths = is_light(load) ? Values{256, 512, 2048} : Values{64, 128, 256, 512};
    Values heights = is_light(load) ? Values{4, 8, 16, 32, 64} : Values{2, 4, 6, 8, 12, 16, 24};
    if (load.layout.points[1] == 1) heights.clear();
    return {{{"tile_width", widths, usual.width, "RK_TILE_WIDTH"},
             {"tile_height", heights, usual.height, "RK_TILE_HEIGHT"}}};
}

std::vector<tune::Constraint> gpu_constraints(const device::Properties& device, const Load& load) {
    const auto has_layers_only_if_cached = [](const Configuration& c) {
        return c.at("threads_z") == 1 || shape_of(c).strategy == Strategy::cached;
    };
    const auto group_fits = [device, load](const Configuration& c) {
        return fits(device, load, shape_of(c));
    };
    // Fewer leave a multiprocessor idle, and more leave each too few registers.
    const int fewest = items_per_unit(load) / 2;
    const int most = items_per_unit(load) * (is_light(load) ? 2 : 1);
    const auto unit_is_filled = [fewest, most](const Configuration& c) {
        const int threads = group_size_of(shape_of(c)) * c.at("min_blocks");
        return threads > fewest && threads <= most;
    };
    const auto march_fits = [planes = load.layout.points[2]](const Configuration& c) {
        return c.at("elements") * c.at("threads_z") <= planes;
    };
    return {
        {"threads_z must be 1 unless strategy is 1", has_layers_only_if_cached},
        {fmt::format("a block may have {} threads, and the blocks {} bytes of shared memory",
                     device.largest_group, device.large_group_memory),
         group_fits},
        {fmt::format("a block's threads x min_blocks must be over {} and at most {}", fewest, most),
         unit_is_filled},
        {"elements x threads_z must not exceed the grid's points along z", march_fits}};
}

tune::Space gpu_space(const device::Properties& device, const Load& load, const Shape& usual) {
    const auto elements_in_effect = [device, load](const Configuration& c) {
        const Shape shape = shape_of(c);
        const int resident_groups = device.units * shape.groups_per_unit;
        return grid::parts(bricks_for(device, load, shape, resident_groups).front().depth,
                           shape.layers);
    };
    const bool is_flat = load.layout.points[1] == 1;
    const bool is_wide = is_flat || is_light(load);
    const int reach = load.order / 2;
    return {{{"threads_x", is_wide ? Values{32, 64, 128, 256} : Values{16, 32, 64}, usual.width,
              "RK_THREADS_X"},
             {"threads_y", is_flat ? Values{} : Values{2, 4, 6, 8, 12, 16}, usual.height,
              "RK_THREADS_Y"},
             {"threads_z", {1, 2}, usual.layers, "RK_THREADS_Z"},
             {"min_blocks", is_wide ? Values{1, 2, 3, 4, 6, 8, 12, 16} : Values{1, 2, 3, 4},
              usual.groups_per_unit, "RK_LAUNCH_BOUND_MIN_BLOCKS"},
             {"strategy",
              {STRATEGY_CACHED, STRATEGY_STAGED, STRATEGY_SHARED},
              static_cast<int>(usual.strategy),
              "RK_STRATEGY"},
             {"kept_values", {reach, reach + 1}, usual.kept, "RK_KEPT_VALUES"},
             {"elements", {16, 64}, usual.depth, "RK_ELEMS_PER_THREAD", elements_in_effect}},
            gpu_constraints(device, load)};
}

tune::Space space_on(const device::Properties& device, const Load& load) {
    const Shape usual = shape_for(device, load, {});
    if (device.backend == device::Backend::cpu) return cpu_space(load, usual);
    return gpu_space(device, load, usual);
}

class StageBench final : public tune::Bench {
public:
    StageBench(device::Device& device, StageModule module, const Load& load, TrialModel model)
        : device_(device),
          module_(std::move(module)),
          load_(load),
          model_(std::move(model)),
          state_(device, load.layout, load.precision),
          spare_(device, load.layout, load.precision),
          clock_(device, 1),
          tools_(device) {
        StepClock clock{};
        clock.dt = clock.kick = model_.dt;
        clock.end_time = never;
        clock_.write({&clock, 1});
    }

    tune::Candidate compile(const Configuration& configuration) override {
        const auto stage = std::make_shared<Stage>(device_, module_, load_, shape_of(configuration),
                                                   Spacing{1, 1, 1});
        const auto maxima =
            std::make_shared<device::Buffer<double>>(device_, stage->maxima_count());
        const auto launch = [this, stage, maxima] {
            for (const StageWeights& weights : stages) {
                (*stage)(weights, {model_.model, *model_.table}, clock_, state_, spare_, *maxima);
                std::swap(state_, spare_);
            }
            maxima_ = maxima;
        };
        return {launch, stage->usage()};
    }

    void reset() override {
        tools_.fill(state_.buffer(), load_.precision, model_.noise);
        tools_.fill(spare_.buffer(), load_.precision, model_.noise);
    }

    std::uint64_t digest() override {
        std::uint64_t sum = tools_.digest(state_.buffer());
        for (const double most :
             greatest_measures(maxima_->read(0, maxima_->size()), module_.measures))
            sum += std::bit_cast<std::uint64_t>(most);
        return sum;
    }

private:
    device::Device& device_;
    StageModule module_;
    Load load_;
    TrialModel model_;
    grid::Volume state_, spare_;
    device::Buffer<StepClock> clock_;
    tune::ScratchTools tools_;
    std::shared_ptr<device::Buffer<double>> maxima_;  ///< of the last trial
};

}  // namespace

tune::Tunable tunable_stage(device::Device& device, std::string name, std::string variant,
                            const StageModule& module, const Load& load,
                            std::function<TrialModel(const grid::Points&)> model_for) {
    const auto make_bench = [&device, module, load,
                             model_for = std::move(model_for)](const tune::Size& size) {
        const grid::Points points{size[0], size[1], size[2]};
        Load fitted = load;
        fitted.layout = grid::Volume::layout_for(points, load.layout.slots, load.layout.ghosts[0],
                                                 load.precision);
        return std::make_unique<StageBench>(device, module, fitted, model_for(points));
    };
    const auto state_bytes =
        static_cast<double>(load.layout.slots * grid::bytes_of(load.precision));
    return {.name = std::move(name),
            .modules = {module.module},
            .variant = std::move(variant),
            .precision = load.precision,
            .size = {std::begin(load.layout.points), std::end(load.layout.points)},
            .space = space_on(device.properties(), load),
            .scratch_bytes_per_point = 2 * state_bytes,
            // The first stage reads one state and writes one; the others read two.
            .trial_bytes_per_point = 8 * state_bytes,
            .make_bench = make_bench};
}

Shape shape_of(const Configuration& c) {
    if (c.contains("tile_width"))
        return {.width = c.at("tile_width"), .height = c.at("tile_height")};
    return {.width = c.at("threads_x"),
            .height = c.at("threads_y"),
            .depth = c.at("elements"),
            .layers = c.at("threads_z"),
            .groups_per_unit = c.at("min_blocks"),
            .kept = c.at("kept_values"),
            .strategy = static_cast<Strategy>(c.at("strategy"))};
}

}  // namespace whorl::stencil

#include "hydro/tuning.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "hydro/fused_step.h"
#include "hydro/fused_tiles.h"
#include "hydro/kernels/shape.h"
#include "hydro/modules.h"
#include "tune/scratch.h"

namespace whorl::hydro {
namespace {

tune::Space space_on(const device::Properties& device) {
    const TileShape usual = shape_for(device, {});
    if (device.backend == device::Backend::cpu) {
        return {{{"strip_width", {64, 96, 128, 160, 240, 320}, usual.strip_width, "STRIP_WIDTH"},
                 {"band_waves", {1, 2, 4, 8}, usual.band_waves, "BAND_WAVES"}}};
    }
    const auto group_fits = [device](const Configuration& c) {
        const int threads = c.at("threads");
        const std::size_t bytes = MARCH_SHARED(threads) * sizeof(double) + threads * sizeof(Peak);
        return threads <= device.largest_group && bytes <= device.group_memory;
    };
    // Fewer leave a multiprocessor idle, and more leave each too few registers.
    const auto unit_is_filled = [](const Configuration& c) {
        const int threads = c.at("threads") * c.at("min_blocks");
        return threads >= 128 && threads <= 512;
    };
    return {{{"threads", {32, 64, 96, 128, 160, 256}, usual.group_size, "THREADS"},
             {"min_blocks", {1, 2, 3, 4, 6, 8}, usual.groups_per_unit, "MIN_BLOCKS"},
             {"prefetch_rows", {1, 2, 4}, usual.prefetch_rows, "PREFETCH_ROWS"},
             {"band_waves", {2, 4}, usual.band_waves, "BAND_WAVES"}},
            {{fmt::format("a block may have {} threads and {} bytes of shared memory",
                          device.largest_group, device.group_memory),
              group_fits},
             {"threads x min_blocks must be from 128 to 512", unit_is_filled}}};
}

Problem unit_cells(const tune::Size& size) {
    Problem problem;
    problem.xmax = problem.nx = size[0];
    problem.ymax = problem.ny = size[1];
    return problem;
}

/// A trial is two steps of a rough flow, one for each order of the sweeps.
class FusedBench final : public tune::Bench {
public:
    FusedBench(device::Device& device, const tune::Size& size)
        : frame_(build_frame(device, {})), space_(device, unit_cells(size)), tools_(device) {
        Clock clock{};
        clock.pace_x = clock.pace_y = 0.005;
        space_.clock.write({&clock, 1});
    }

    tune::Candidate compile(const Configuration& configuration) override {
        const auto step = std::make_shared<FusedStep>(space_, shape_of(configuration), frame_);
        const auto launch = [this, step] {
            step->launch(X_AXIS);
            peaks_ = &step->launch(Y_AXIS);
        };
        return {launch, step->usage()};
    }

    void reset() override {
        const auto pitch = static_cast<std::size_t>(space_.grid.pitch);
        const auto fill = [&](int plane, tune::Span span) {
            tools_.fill(space_.state.buffer(), span, {plane, STATE_PLANES, pitch});
        };
        for (const int plane : {MASS, ENERGY}) fill(plane, {1, 2});
        for (const int plane : {XVEL, YVEL}) fill(plane, {-0.2, 0.2});
        fill(VISCOSITY, {0, 0.01});
        tools_.fill(space_.spare.buffer(), {1, 2});
    }

    std::uint64_t digest() override {
        const Peak peak = std::ranges::max(peaks_->read(0, peaks_->size()), {}, &Peak::rate);
        return tools_.digest(space_.state.buffer()) + std::bit_cast<std::uint64_t>(peak.rate);
    }

private:
    FusedStep::FutureProgram frame_;  ///< the same for every candidate
    Workspace space_;
    tune::ScratchTools tools_;
    const Peaks* peaks_ = nullptr;  ///< of the last trial
};

}  // namespace

std::optional<tune::Tunable> tunable(const Deck& deck, device::Device& device) {
    if (deck.problem.traversal != Traversal::fused) return std::nullopt;
    constexpr double state_bytes = STATE_PLANES * sizeof(double);
    return tune::Tunable{.name = "hydro_step",
                         .modules = {&kernels::hydro_march, &kernels::hydro_frame},
                         .size = {deck.problem.nx, deck.problem.ny},
                         .space = space_on(device.properties()),
                         .scratch_bytes_per_point = 2 * state_bytes,
                         .trial_bytes_per_point = 4 * state_bytes,
                         .make_bench = [&device](const tune::Size& size) {
                             return std::make_unique<FusedBench>(device, size);
                         }};
}

TileShape shape_of(const Configuration& configuration) {
    const auto value = [&](const char* name) {
        return configuration.contains(name) ? configuration.at(name) : 0;
    };
    return {.strip_width = value("strip_width"),
            .band_waves = value("band_waves"),
            .group_size = value("threads"),
            .groups_per_unit = value("min_blocks"),
            .prefetch_rows = value("prefetch_rows")};
}

}  // namespace whorl::hydro

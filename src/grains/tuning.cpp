#include "grains/tuning.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "grains/engine/engine.h"
#include "grains/engine/modules.h"
#include "grains/model/random.h"
#include "tune/scratch.h"

namespace whorl::grains {
namespace {

tune::Space space_on(const device::Properties& device) {
    const StepShape usual = StepShape{}.on(device);
    if (device.backend == device::Backend::cpu) {
        return {{{"tile", {256, 512, 1024, 2048, 4096}, usual.tile, "TILE"},
                 {"stream_from", {25, 200, 1600, 1000000}, usual.stream_from, "STREAM_FROM"}}};
    }
    const auto group_fits = [device](const Configuration& c) {
        return c.at("threads") <= device.largest_group;
    };
    // Fewer leave a multiprocessor idle, and more leave each too few registers.
    const auto unit_is_filled = [](const Configuration& c) {
        const int threads = c.at("threads") * c.at("min_blocks");
        return threads >= 384 && threads <= 1024;
    };
    return {{{"threads", {64, 128, 256}, usual.threads, "THREADS"},
             {"min_blocks", {2, 3, 4, 5, 6, 8, 10, 12}, usual.min_blocks, "MIN_BLOCKS"},
             {"tests_at_once", {1, 2, 3, 4}, usual.tests_at_once, "TESTS_AT_ONCE"}},
            {{fmt::format("a block may have {} threads", device.largest_group), group_fits},
             {"threads x min_blocks must be from 384 to 1024", unit_is_filled}}};
}

/// A shaken cubic lattice, in which a grain has about two contacts.
Particles loose_bed(int count) {
    const int side = static_cast<int>(std::ceil(std::cbrt(count)));
    ParkMiller random(1, 30);
    Particles particles(count);
    for (int n = 0; n < count; ++n) {
        particles[n].id = n + 1;
        const std::array site{n % side, n / side % side, n / side / side};
        for (int axis = 0; axis < 3; ++axis) {
            particles[n].position[axis] = 1.02 * site[axis] + 0.1 * random.uniform();
            particles[n].velocity[axis] = 10 * random.uniform();
        }
    }
    return particles;
}

/// A trial is the step that opens a run, which leaves the springs as they are.
class StepBench final : public tune::Bench {
public:
    StepBench(device::Device& device, int count)
        : device_(device), engine_(device), tools_(device) {
        Particles particles = loose_bed(count);
        engine_.write(particles);
        Rules rules;
        rules.dt = 1e-4;
        rules.pair_laws = {
            {NORMAL_HOOKE, DAMPING_FREE, TANGENTIAL_SPRING, 2e4, 5e3, 50, 25, 0.5, 2e-4, {}}};
        rules.moving = rules.spinning = GROUP_ALL;
        rules.low.fill(-HUGE_VAL);
        rules.high.fill(HUGE_VAL);
        engine_.open_run(rules);
    }

    tune::Candidate compile(const Configuration& configuration) override {
        const auto stepper = std::make_shared<Stepper>(device_, StepShape::from(configuration));
        return {[this, stepper] { engine_.try_step(*stepper); }, stepper->advance.usage()};
    }

    void reset() override { tools_.fill(engine_.store().next, Precision::float64, {1, 2}); }
    std::uint64_t digest() override { return tools_.digest(engine_.store().next); }

private:
    device::Device& device_;
    Engine engine_;
    tune::ScratchTools tools_;
};

}  // namespace

std::optional<tune::Tunable> tunable(const Script& script, device::Device& device) {
    // Beyond a few million grains nothing fits a cache, and more would only slow the search.
    const auto count = static_cast<int>(std::clamp(script.most_particles, 1000.0, 4e6));
    return tune::Tunable{.name = "grains_step",
                         .modules = {&kernels::grains_step},
                         .size = {count},
                         .space = space_on(device.properties()),
                         .scratch_bytes_per_point = 700,
                         .trial_bytes_per_point = 300,
                         .make_bench = [&device](const tune::Size& size) {
                             return std::make_unique<StepBench>(device, size[0]);
                         }};
}

}  // namespace whorl::grains

#include "hydro/solver.h"

#include <algorithm>

#include "device/kernel.h"
#include "grid/sampler.h"
#include "hydro/classic_step.h"
#include "hydro/fused_step.h"
#include "hydro/workspace.h"

namespace whorl::hydro {
namespace {

constexpr int longest_batch = 1024;

std::unique_ptr<Step> make_step(Workspace& space, Traversal traversal, const TileShape& shape) {
    if (traversal == Traversal::classic) return std::make_unique<ClassicStep>(space, PREDICT);
    return std::make_unique<FusedStep>(space, shape, build_frame(space.device, shape));
}

}  // namespace

class Solver::Implementation {
public:
    Implementation(device::Device& device, const Problem& problem)
        : space(device, problem),
          problem_(problem),
          cells_(space.tiles(space.cells())),
          history_(device, longest_batch + 1),
          parts_(device, cells_.count),
          totals_(device, longest_batch),
          close_step_(*space.common, "close_step"),
          sum_tiles_(*space.common, "sum_tiles"),
          sum_parts_(*space.common, "sum_parts") {
        const device::Kernel<Grid, Tiling, Region, double*> paint(*space.common, "paint_region");
        const Tiling nodes = space.tiles(space.nodes());
        for (const Region& region : problem.regions) {
            paint(nodes.count, space.grid, nodes, region, space.state.buffer());
        }
    }

    [[nodiscard]] Rect area_of(int plane) const {
        return plane == XVEL || plane == YVEL ? space.nodes() : space.cells();
    }

    void reshape(const TileShape& shape) { step_ = make_step(space, problem_.traversal, shape); }

    void start() {
        if (!step_) reshape(problem_.shape);
        // Some drivers finish compiling a kernel at its first launch: that belongs to the set-up.
        set_clock(AT_END_TIME);
        step_->launch(X_AXIS);
        step_->launch(Y_AXIS);
        step_->forget(2);

        set_clock(RUNNING);
        ClassicStep preparation(space, IDEAL_GAS);
        close(0, preparation.launch(X_AXIS));
        clock = space.clock.read(0, 1).front();
        if (problem_.profile) space.profile.switch_on();
    }

    std::vector<StepTaken> advance(int steps) {
        int summaries = 0;
        for (int n = 1; n <= steps; ++n) {
            close(n, step_->launch((steps_taken_ + n) % 2 == 1 ? X_AXIS : Y_AXIS));
            if (summary_is_due(steps_taken_ + n)) sum(summaries++);
        }
        const std::vector<Clock> clocks = history_.read(1, steps);
        const std::vector<Totals> totals = totals_.read(0, summaries);

        std::vector<StepTaken> taken;
        auto next_totals = totals.begin();
        for (const Clock& after : clocks) {
            if (clock.status != RUNNING) break;
            taken.push_back({clock, std::nullopt});
            if (summary_is_due(++steps_taken_)) taken.back().totals = *next_totals++;
            clock = after;
        }
        step_->forget(steps - static_cast<int>(taken.size()));
        return taken;
    }

    Totals totals() {
        sum(0);
        return totals_.read(0, 1).front();
    }

    Workspace space;
    grid::Sampler sampler{space.device};
    Clock clock{};

private:
    void set_clock(int status) {
        clock.dt = problem_.initial_timestep;
        clock.status = status;
        space.clock.write({&clock, 1});
    }

    void close(int steps, const Peaks& peaks) {
        space.profile.run("close_step", 0, [&] {
            close_step_(1, space.grid, problem_.limits, steps, static_cast<int>(peaks.size()),
                        peaks, space.state.buffer(), space.clock, history_);
        });
    }

    [[nodiscard]] bool summary_is_due(std::int64_t step) const {
        return problem_.summary_frequency > 0 && step % problem_.summary_frequency == 0;
    }

    void sum(int index) {
        space.profile.run("field_summary", bytes_of(space.cells(), 4), [&] {
            sum_tiles_(cells_.count, space.grid, cells_, space.state.buffer(), parts_);
            sum_parts_(1, cells_.count, parts_, index, totals_);
        });
    }

    Problem problem_;
    std::unique_ptr<Step> step_;
    std::int64_t steps_taken_ = 0;
    Tiling cells_;
    device::Buffer<Clock> history_;
    device::Buffer<Totals> parts_, totals_;
    device::Kernel<Grid, StepLimits, int, int, const Peak*, const double*, Clock*, Clock*>
        close_step_;
    device::Kernel<Grid, Tiling, const double*, Totals*> sum_tiles_;
    device::Kernel<int, const Totals*, int, Totals*> sum_parts_;
};

Solver::Solver(device::Device& device, const Problem& problem)
    : implementation_(std::make_unique<Implementation>(device, problem)) {}

Solver::~Solver() = default;

std::vector<double> Solver::read(int plane) const {
    return implementation_->space.state.read(plane, implementation_->area_of(plane));
}

std::vector<float> Solver::sample(int plane, const Sampling& sampling) {
    return implementation_->sampler(implementation_->space.state, plane, sampling);
}

void Solver::write(int plane, std::span<const double> values) {
    implementation_->space.state.write(plane, implementation_->area_of(plane), values);
}

void Solver::reshape(const TileShape& shape) { implementation_->reshape(shape); }

void Solver::start() { implementation_->start(); }

std::vector<StepTaken> Solver::advance(std::int64_t steps) {
    return implementation_->advance(static_cast<int>(std::min<std::int64_t>(steps, longest_batch)));
}

const Clock& Solver::clock() const { return implementation_->clock; }

Totals Solver::totals() { return implementation_->totals(); }

const std::vector<device::KernelTime>& Solver::profile() const {
    return implementation_->space.profile.times();
}

}  // namespace whorl::hydro

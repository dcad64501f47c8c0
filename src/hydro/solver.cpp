#include "hydro/solver.h"

#include <algorithm>
#include <numeric>

#include "device/kernel.h"
#include "grid/sampler.h"
#include "grid/tiling.h"
#include "grid/tray.h"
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

/// Two blocks may have the same peak, and then its owner knows the limit.
Bound tighter(const Bound& a, const Bound& b) {
    if (PEAK_OUTRANKS(a.peak, b.peak)) return a;
    return PEAK_OUTRANKS(b.peak, a.peak) || b.limit > a.limit ? b : a;
}

}  // namespace

class Solver::Implementation {
public:
    Implementation(device::Device& device, const Problem& problem, const grid::Partition& partition)
        : space(device, problem, partition),
          ranks_(*partition.ranks),
          problem_(problem),
          cells_(space.tiles(space.cells)),
          history_(device, longest_batch + 1),
          parts_(device, cells_.count),
          totals_(device, longest_batch),
          bound_(grid::tray<Bound>(device, ranks_, 1)),
          close_step_(*space.common, "close_step"),
          find_bound_(*space.common, "find_bound"),
          close_with_bound_(*space.common, "close_with_bound"),
          sum_tiles_(*space.common, "sum_tiles"),
          sum_parts_(*space.common, "sum_parts") {
        const device::Kernel<Grid, Tiling, Region, double*> paint(*space.common, "paint_region");
        const Tiling nodes = space.tiles(space.nodes());
        for (const Region& region : problem.regions) {
            paint(nodes.count, space.grid, nodes, region, space.state.buffer());
        }
    }

    [[nodiscard]] Rect area_of(int plane) const {
        return space.in_planes(plane == XVEL || plane == YVEL ? space.nodes() : space.cells);
    }

    void reshape(const TileShape& shape) { step_ = make_step(space, problem_.traversal, shape); }

    void start(std::span<const double> past) {
        if (!step_) reshape(problem_.shape);
        steps_taken_ = std::ssize(past);
        clock.dt = past.empty() ? problem_.initial_timestep : past.back();
        clock.time = std::accumulate(past.begin(), past.end(), 0.0);
        // Some drivers finish compiling a kernel at its first launch: that belongs to the set-up.
        set_clock(AT_END_TIME);
        step_->launch(X_AXIS);
        step_->launch(Y_AXIS);
        step_->forget(2);

        set_clock(RUNNING);
        ClassicStep preparation(space, IDEAL_GAS);
        send_halo();
        close(0, preparation.launch(X_AXIS));
        space.halo.finish();
        clock = space.clock.read(0, 1).front();
        if (problem_.profile) space.profile.switch_on();
    }

    std::vector<StepTaken> advance(int steps) {
        int summaries = 0;
        for (int n = 1; n <= steps; ++n) {
            close(n, step_->launch((steps_taken_ + n) % 2 == 1 ? X_AXIS : Y_AXIS));
            if (summary_is_due(steps_taken_ + n)) sum(summaries++);
        }
        space.halo.finish();
        const std::vector<Clock> clocks = history_.read(1, steps);
        const std::vector<Totals> totals = totals_.read(0, summaries);

        std::vector<StepTaken> taken;
        auto next_totals = totals.begin();
        for (const Clock& after : clocks) {
            if (clock.status != RUNNING) break;
            taken.push_back({clock, std::nullopt});
            if (summary_is_due(++steps_taken_)) taken.back().totals = of_all_ranks(*next_totals++);
            clock = after;
        }
        step_->forget(steps - static_cast<int>(taken.size()));
        return taken;
    }

    Totals totals() {
        sum(0);
        return of_all_ranks(totals_.read(0, 1).front());
    }

    Workspace space;
    grid::Sampler sampler{space.device};
    Clock clock{};

private:
    void set_clock(int status) {
        clock.status = status;
        space.clock.write({&clock, 1});
    }

    void send_halo() { space.halo.start(space.state.buffer(), {0, STATE_PLANES}); }

    Totals of_all_ranks(const Totals& own) {
        return ranks_.reduce(own, [](const Totals& a, const Totals& b) {
            return Totals{a.mass + b.mass, a.internal_energy + b.internal_energy,
                          a.kinetic_energy + b.kinetic_energy, a.negative_cells + b.negative_cells};
        });
    }

    void close_together(int steps, const Peaks& peaks) {
        find_bound_(1, space.grid, space.cells, static_cast<int>(peaks.size()), peaks,
                    space.state.buffer(), bound_);
        send_halo();
        const Bound bound = ranks_.reduce(bound_.read(0, 1).front(), tighter);
        close_with_bound_(1, space.grid, problem_.limits, steps, bound, space.clock, history_);
    }

    void close(int steps, const Peaks& peaks) {
        space.profile.run("close_step", 0, [&] {
            if (!ranks_.is_alone()) return close_together(steps, peaks);
            close_step_(1, space.grid, problem_.limits, steps, static_cast<int>(peaks.size()),
                        peaks, space.state.buffer(), space.clock, history_);
        });
    }

    [[nodiscard]] bool summary_is_due(std::int64_t step) const {
        return problem_.summary_frequency > 0 && step % problem_.summary_frequency == 0;
    }

    void sum(int index) {
        space.profile.run("field_summary", bytes_of(space.cells, 4), [&] {
            sum_tiles_(cells_.count, space.grid, cells_, space.state.buffer(), parts_);
            sum_parts_(1, cells_.count, parts_, index, totals_);
        });
    }

    Ranks& ranks_;
    Problem problem_;
    std::unique_ptr<Step> step_;
    std::int64_t steps_taken_ = 0;
    Tiling cells_;
    device::Buffer<Clock> history_;
    device::Buffer<Totals> parts_, totals_;
    device::Buffer<Bound> bound_;
    device::Kernel<Grid, StepLimits, int, int, const Peak*, const double*, Clock*, Clock*>
        close_step_;
    device::Kernel<Grid, Rect, int, const Peak*, const double*, Bound*> find_bound_;
    device::Kernel<Grid, StepLimits, int, Bound, Clock*, Clock*> close_with_bound_;
    device::Kernel<Grid, Tiling, const double*, Totals*> sum_tiles_;
    device::Kernel<int, const Totals*, int, Totals*> sum_parts_;
};

Solver::Solver(device::Device& device, const Problem& problem, const grid::Partition& partition)
    : implementation_(std::make_unique<Implementation>(device, problem, partition)) {}

Solver::~Solver() = default;

Patch Solver::block() const { return grid::patch_of(implementation_->space.cells); }

std::vector<double> Solver::read(int plane) const {
    return implementation_->space.state.read(plane, implementation_->area_of(plane));
}

std::vector<double> Solver::read(int plane, const Patch& points) const {
    if (points.size() == 0) return {};
    const Workspace& space = implementation_->space;
    return space.state.read(plane, space.in_planes(grid::rect_of(points)));
}

std::vector<float> Solver::sample(int plane, const Sampling& sampling) {
    const Rect area = implementation_->area_of(plane);
    Sampling stored = sampling;
    stored[0].first += area.x0;
    stored[1].first += area.y0;
    return implementation_->sampler(implementation_->space.state, plane, stored);
}

void Solver::write(int plane, std::span<const double> values) {
    implementation_->space.state.write(plane, implementation_->area_of(plane), values);
}

Location Solver::location(int plane) const {
    return implementation_->space.state.location(plane, implementation_->area_of(plane));
}

void Solver::reshape(const TileShape& shape) { implementation_->reshape(shape); }

void Solver::start(std::span<const double> past) { implementation_->start(past); }

std::vector<StepTaken> Solver::advance(std::int64_t steps) {
    return implementation_->advance(static_cast<int>(std::min<std::int64_t>(steps, longest_batch)));
}

const Clock& Solver::clock() const { return implementation_->clock; }

Totals Solver::totals() { return implementation_->totals(); }

const std::vector<device::KernelTime>& Solver::profile() const {
    return implementation_->space.profile.times();
}

}  // namespace whorl::hydro

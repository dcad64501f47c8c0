#include "mhd/solver.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <stdexcept>
#include <utility>

#include "grid/tray.h"
#include "mhd/diagnostics.h"
#include "mhd/extension.h"
#include "mhd/model.h"
#include "mhd/modules.h"
#include "mhd/shock.h"
#include "mhd/wave_table.h"

namespace whorl::mhd {
namespace {

/// The block as a problem of its own.
Problem part_of(Problem problem, const Patch& block) {
    for (std::size_t axis = 0; axis < 3; ++axis)
        problem.points[axis] = static_cast<int>(block.length(axis));
    return problem;
}

/// For dt, at the state that a step has made.
bool looks_again(const Problem& problem) {
    return problem.timestep.from_current_state && !problem.timestep.fixed;
}

/// The shock viscosity lies before an extension's fields, so its ghosts then go along in vain.
int evolved_slots(const Problem& problem) {
    const int more = problem.extension ? problem.extension->evolved : 0;
    return slot_of(problem.switches, more > 0 ? Variable::bx : Variable::shock) + more;
}

}  // namespace

grid::Routine routine_of(const Problem& problem) {
    std::vector survey{evolved_slots(problem)};
    if (problem.extension) std::ranges::copy(problem.extension->rounds, std::back_inserter(survey));
    std::vector stage = survey;
    if (problem.switches.shock) stage.insert(stage.begin() + 1, ShockViscosity::rounds, 1);
    std::vector passes(stencil::stages.size(), stage);
    if (looks_again(problem)) passes.push_back(survey);
    return stencil::routine_of(box_for(problem), load_of(problem), passes);
}

/// All kernels but the stage's.
struct Helpers {
    Helpers(device::Device& device, const Problem& problem)
        : plain(device.build(plain_modules.in(problem.precision), {})),
          close(*plain, "close_mhd_step"),
          diagnostics(device, *plain, problem),
          sampler(device) {
        if (problem.switches.shock) shock.emplace(device, problem);
    }

    std::shared_ptr<device::Program> plain;
    device::Kernel<ClockRule, int, double, int, int, const double*, const double*, StepClock*>
        close;
    Diagnostics diagnostics;
    grid::Sampler sampler;
    std::optional<ShockViscosity> shock;
};

/// A stage, and room for the maxima that its groups leave.
struct Sweep {
    Sweep(device::Device& device, const Ranks& ranks, stencil::Stage compiled)
        : stage(std::move(compiled)),
          of_last_stage(grid::tray<double>(device, ranks, stage.maxima_count())),
          of_survey(grid::tray<double>(device, ranks, stage.maxima_count())) {}

    stencil::Stage stage;
    device::Buffer<double> of_last_stage, of_survey;
};

class Solver::Implementation : public stencil::Stepper {
public:
    Implementation(device::Device& device, const Problem& whole, const grid::Partition& partition,
                   const Patch& own)
        : Stepper(device, box_for(whole), load_of(part_of(whole, own)), evolved_slots(whole),
                  partition),
          block(own),
          problem(part_of(whole, block)),
          helpers(device, problem),
          device_(device),
          model_(model_of(problem)),
          rule_(clock_rule_of(problem)),
          waves_(device, whole, block) {
        if (problem.extension) problem.extension->join(*this);
    }

    void reshape(const stencil::Shape& shape) {
        stencil::Load load = load_of(problem);
        load.late = ghosts.late_sides();
        sweep_ = std::make_unique<Sweep>(
            device_, ranks,
            stencil::Stage(device_, stage_module_of(problem), load, shape, problem.spacing));
    }

    void find_first_dt() {
        if (!sweep_) reshape({});
        start([&] {
            survey();
            close(false, stencil::never, sweep_->of_survey);
        });
    }

    void keep_clock(Archive& archive) {
        keep(archive);
        archive("forcing_start", rule_.forcing_start);
        if (!archive.is_reading()) return;
        if (!sweep_) reshape({});
        fill_ghosts(spare);  // for B
    }

    int take(const Batch& batch) {
        if (batch.steps > longest_batch ||
            (problem.forcing && std::cmp_less(batch.waves.size(), batch.steps))) {
            throw std::logic_error("a batch is too long, or lacks waves");
        }
        if (batch.steps < 1) return 0;
        const std::vector<Push> pushes = problem.forcing
                                             ? waves_.write(batch.waves.first(batch.steps))
                                             : std::vector<Push>(batch.steps);
        return advance(batch.steps, [&](int step) {
            model_.push = pushes[step];
            launch_step(batch.pause_time);
        });
    }

    Patch block;
    Problem problem;  ///< of the block
    Helpers helpers;

private:
    void launch_stage(const StageWeights& weights, device::Buffer<double>& maxima) {
        if (problem.extension) problem.extension->prepare(weights);
        sweep_->stage(weights, {bytes_of(model_, problem), waves_.buffer()}, clock, state, spare,
                      maxima, &ghosts);
    }

    void launch_step(double pause_time) {
        launch_stages([&](const StageWeights& weights) {
            if (helpers.shock) helpers.shock->find(ghosts, clock, state, spare);
            launch_stage(weights, sweep_->of_last_stage);
        });
        if (looks_again(problem)) survey();
        close(true, pause_time, looks_again(problem) ? sweep_->of_survey : sweep_->of_last_stage);
    }

    void survey() {
        launch_survey(
            [&](const StageWeights& weights) { launch_stage(weights, sweep_->of_survey); });
    }

    void close(bool step_taken, double pause_time, const device::Buffer<double>& speeds) {
        const int taken = step_taken ? 1 : 0;
        const int measures = sweep_->stage.measures();
        if (ranks.is_alone()) {
            return helpers.close(1, rule_, taken, pause_time, sweep_->stage.groups(), measures,
                                 speeds, sweep_->of_last_stage, clock);
        }
        const auto greatest_in = [&](const device::Buffer<double>& maxima) {
            return stencil::greatest_measures(maxima.read(0, maxima.size()), measures);
        };
        std::vector<double> own = greatest_in(speeds);
        if (&speeds != &sweep_->of_last_stage)
            own[SHOCK_STRENGTH] = greatest_in(sweep_->of_last_stage)[SHOCK_STRENGTH];
        const device::Buffer<double>& agreed = agree_on(own);
        helpers.close(1, rule_, taken, pause_time, 1, measures, agreed, agreed, clock);
    }

    device::Device& device_;
    MhdModel model_;
    ClockRule rule_;
    WaveTable waves_;
    std::unique_ptr<Sweep> sweep_;
};

Solver::Solver(device::Device& device, const Problem& problem, const grid::Partition& partition)
    : implementation_(std::make_unique<Implementation>(device, problem, partition,
                                                       partition.block(problem.whole().high))) {}

Solver::~Solver() = default;

const Patch& Solver::block() const { return implementation_->block; }

void Solver::read(Variable variable, int first_plane, std::span<double> values) {
    Implementation& self = *implementation_;
    if (!self.problem.switches.has(variable)) {
        std::ranges::fill(values, 0.0);
    } else if (variable >= Variable::bx) {
        const int axis = static_cast<int>(variable) - static_cast<int>(Variable::bx);
        self.helpers.diagnostics.read_magnetic_field(self.spare, axis, first_plane, values);
    } else {
        (variable == Variable::shock ? self.spare : self.state)
            .read(slot_of(self.problem.switches, variable), first_plane, values);
    }
}

std::vector<float> Solver::sample(Variable variable, const Sampling& sampling) {
    Implementation& self = *implementation_;
    if (!self.problem.switches.has(variable))
        return std::vector<float>(sampling[0].count * sampling[1].count * sampling[2].count);
    if (variable >= Variable::bx) {
        const int axis = static_cast<int>(variable) - static_cast<int>(Variable::bx);
        return self.helpers.diagnostics.sample_magnetic_field(self.helpers.sampler, self.spare,
                                                              axis, sampling);
    }
    return self.helpers.sampler(variable == Variable::shock ? self.spare : self.state,
                                slot_of(self.problem.switches, variable), sampling);
}

void Solver::write(Variable variable, int first_plane, std::span<const double> values) {
    const Switches& switches = implementation_->problem.switches;
    if (variable >= Variable::shock || !switches.has(variable))
        throw std::logic_error("only an evolved field can be written");
    implementation_->state.write(slot_of(switches, variable), first_plane, values);
}

Location Solver::location(Variable variable) {
    Implementation& self = *implementation_;
    if (variable >= Variable::bx)
        return self.helpers.diagnostics.locate_magnetic_field(
            self.spare, static_cast<int>(variable) - static_cast<int>(Variable::bx));
    return (variable == Variable::shock ? self.spare : self.state)
        .location(slot_of(self.problem.switches, variable));
}

void Solver::read_earlier(Variable variable, int first_plane, std::span<double> values) {
    implementation_->spare.read(slot_of(implementation_->problem.switches, variable), first_plane,
                                values);
}

void Solver::write_earlier(Variable variable, int first_plane, std::span<const double> values) {
    implementation_->spare.write(slot_of(implementation_->problem.switches, variable), first_plane,
                                 values);
}

void Solver::keep(Archive& archive) { implementation_->keep_clock(archive); }

void Solver::reshape(const stencil::Shape& shape) { implementation_->reshape(shape); }

void Solver::start() { implementation_->find_first_dt(); }

int Solver::advance(const Batch& batch) { return implementation_->take(batch); }

const Moment& Solver::now() const { return implementation_->now(); }

Statistics Solver::statistics() {
    Implementation& self = *implementation_;
    return self.helpers.diagnostics.statistics(self.state, self.spare, self.ranks);
}

}  // namespace whorl::mhd

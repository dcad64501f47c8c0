#include "mhd/solver.h"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <optional>
#include <stdexcept>
#include <utility>

#include "device/capacity.h"
#include "grid/tray.h"
#include "mhd/diagnostics.h"
#include "mhd/model.h"
#include "mhd/modules.h"
#include "mhd/shock.h"
#include "mhd/wave_table.h"
#include "stencil/ghosts.h"

namespace whorl::mhd {
namespace {

/// The block as a problem of its own, if it fits.
Problem fitting(const device::Device& device, Problem problem, const Patch& block) {
    for (std::size_t axis = 0; axis < 3; ++axis)
        problem.points[axis] = static_cast<int>(block.length(axis));
    const auto& [nx, ny, nz] = problem.points;
    const double bytes =
        grid::Volume::bytes_for(problem.points, load_of(problem).layout.slots, problem.precision);
    device::require_room(device, {bytes, bytes}, fmt::format("a grid of {} x {} x {}", nx, ny, nz));
    return problem;
}

}  // namespace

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
    device::Kernel<ClockRule, int, double, int, const double*, const double*, StepClock*> close;
    Diagnostics diagnostics;
    grid::Sampler sampler;
    std::optional<ShockViscosity> shock;
};

/// A stage, and room for the maxima that its groups leave.
struct Sweep {
    Sweep(device::Device& device, const Ranks& ranks, Stage compiled)
        : stage(std::move(compiled)),
          of_last_stage(
              grid::tray<double>(device, ranks, std::size_t{MEASURE_COUNT} * stage.groups())),
          of_survey(grid::tray<double>(device, ranks, of_last_stage.size())) {}

    Stage stage;
    device::Buffer<double> of_last_stage, of_survey;
};

class Solver::Implementation {
public:
    Implementation(device::Device& device, const Problem& whole, const grid::Partition& partition)
        : ranks(*partition.ranks),
          block(partition.block(whole.whole().high)),
          problem(fitting(device, whole, block)),
          state(make_volume(device, problem)),
          spare(make_volume(device, problem)),
          helpers(device, problem),
          device_(device),
          ghosts_(device, state, boundaries_of(problem), problem.spacing, partition,
                  whole.whole().high),
          model_(model_of(problem)),
          rule_(clock_rule_of(problem, collapse_factor)),
          waves_(device, whole, block),
          clock_(device, 1),
          agreed_(grid::tray<double>(device, ranks, MEASURE_COUNT)) {}

    void reshape(const stencil::Shape& shape) {
        sweep_ = std::make_unique<Sweep>(
            device_, ranks, build_stage(device_, problem, shape, ghosts_.late_sides()));
    }

    void start() {
        if (!sweep_) reshape({});
        wind_clock();
        survey();
        close(false, std::numeric_limits<double>::infinity(), sweep_->of_survey);
        read_clock();
    }

    void keep(Archive& archive) {
        archive("step", now.step)("time", reading_.time)("dt", reading_.dt)("kick", reading_.kick);
        archive("last_dt", reading_.last_dt)("shortest_dt", reading_.shortest_dt);
        archive("halt", reading_.halt)("forcing_start", rule_.forcing_start);
        if (!archive.is_reading()) return;
        if (!sweep_) reshape({});
        // B needs the earlier state's ghosts.
        ghosts_.begin(clock_, evolved(), spare);
        ghosts_.finish();
        clock_.write({&reading_, 1});
        read_clock();
    }

    int advance(const Batch& batch) {
        if (batch.steps > longest_batch ||
            (problem.forcing && std::cmp_less(batch.waves.size(), batch.steps))) {
            throw std::logic_error("a batch is too long, or lacks waves");
        }
        if (now.health != Health::sound || batch.steps < 1) return 0;
        const std::vector<Push> pushes = problem.forcing
                                             ? waves_.write(batch.waves.first(batch.steps))
                                             : std::vector<Push>(batch.steps);
        wind_clock();
        int launched = 0;
        while (launched < batch.steps) {
            model_.push = pushes[launched++];
            launch_step(batch.pause_time);
            // After a halt the ranks' halos still travel, in vain.
            if (!ranks.is_alone() && launched % 8 == 0 && clock_.read(0, 1).front().halt != TICKING)
                break;
        }
        read_clock();
        // The steps after a halt did nothing, but each swapped the volumes thrice.
        if ((launched - reading_.steps) % 2 == 1) std::swap(state, spare);
        return reading_.steps;
    }

    Ranks& ranks;
    Patch block;
    Problem problem;  ///< of the block
    grid::Volume state;
    grid::Volume spare;  ///< between steps, the input of the last stage
    Helpers helpers;
    Moment now;

private:
    [[nodiscard]] stencil::Slots evolved() const {
        return {0, slot_of(problem.switches, Variable::shock)};
    }

    void wind_clock() {
        reading_.halt = TICKING;
        reading_.steps = 0;
        clock_.write({&reading_, 1});
    }

    void launch_step(double pause_time) {
        for (const StageWeights& weights : stencil::stages) {
            ghosts_.begin(clock_, evolved(), state, weights.memory == 0 ? nullptr : &spare);
            if (helpers.shock) helpers.shock->find(ghosts_, clock_, state, spare);
            sweep_->stage(weights, model_, waves_.buffer(), clock_, state, spare,
                          sweep_->of_last_stage, &ghosts_);
            std::swap(state, spare);
        }
        const bool looks_again = problem.timestep.from_current_state && !problem.timestep.fixed;
        if (looks_again) survey();
        close(true, pause_time, looks_again ? sweep_->of_survey : sweep_->of_last_stage);
    }

    void survey() {
        ghosts_.begin(clock_, evolved(), state);
        sweep_->stage(stencil::survey, model_, waves_.buffer(), clock_, state, spare,
                      sweep_->of_survey, &ghosts_);
    }

    void agree_on(const device::Buffer<double>& speeds) {
        using Maxima = std::array<double, MEASURE_COUNT>;
        const std::vector<double> found = speeds.read(0, speeds.size());
        const std::vector<double> shocks = &speeds == &sweep_->of_last_stage
                                               ? found
                                               : sweep_->of_last_stage.read(0, speeds.size());
        Maxima most{};
        for (std::size_t n = 0; n < found.size(); ++n) {
            const std::size_t measure = n % MEASURE_COUNT;
            most[measure] =
                std::max(most[measure], (measure == SHOCK_STRENGTH ? shocks : found)[n]);
        }
        agreed_.write(ranks.reduce(most, [](Maxima a, const Maxima& b) {
            for (std::size_t n = 0; n < a.size(); ++n) a[n] = std::max(a[n], b[n]);
            return a;
        }));
    }

    void close(bool step_taken, double pause_time, const device::Buffer<double>& speeds) {
        const int taken = step_taken ? 1 : 0;
        if (ranks.is_alone()) {
            return helpers.close(1, rule_, taken, pause_time, sweep_->stage.groups(), speeds,
                                 sweep_->of_last_stage, clock_);
        }
        agree_on(speeds);
        helpers.close(1, rule_, taken, pause_time, 1, agreed_, agreed_, clock_);
    }

    void read_clock() {
        reading_ = clock_.read(0, 1).front();
        now = {now.step + reading_.steps, reading_.time, reading_.last_dt, reading_.dt};
        if (reading_.halt == HALT_NOT_FINITE) now.health = Health::not_finite;
        if (reading_.halt == HALT_COLLAPSED) now.health = Health::collapsed;
    }

    device::Device& device_;
    stencil::Ghosts ghosts_;
    MhdModel model_;
    ClockRule rule_;
    WaveTable waves_;
    device::Buffer<StepClock> clock_;
    device::Buffer<double> agreed_;  ///< the maxima of all ranks
    StepClock reading_{};
    std::unique_ptr<Sweep> sweep_;
};

Solver::Solver(device::Device& device, const Problem& problem, const grid::Partition& partition)
    : implementation_(std::make_unique<Implementation>(device, problem, partition)) {}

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

Location Solver::location(Variable variable) const {
    return implementation_->state.location(slot_of(implementation_->problem.switches, variable));
}

void Solver::read_earlier(Variable variable, int first_plane, std::span<double> values) {
    implementation_->spare.read(slot_of(implementation_->problem.switches, variable), first_plane,
                                values);
}

void Solver::write_earlier(Variable variable, int first_plane, std::span<const double> values) {
    implementation_->spare.write(slot_of(implementation_->problem.switches, variable), first_plane,
                                 values);
}

void Solver::keep(Archive& archive) { implementation_->keep(archive); }

void Solver::reshape(const stencil::Shape& shape) { implementation_->reshape(shape); }

void Solver::start() { implementation_->start(); }

int Solver::advance(const Batch& batch) { return implementation_->advance(batch); }

const Moment& Solver::now() const { return implementation_->now; }

Statistics Solver::statistics() {
    Implementation& self = *implementation_;
    return self.helpers.diagnostics.statistics(self.state, self.spare, self.ranks);
}

}  // namespace whorl::mhd

#include "equations/solver.h"

#include "grid/tray.h"

namespace whorl::kernels {
extern const device::Module equations_clock;
}

namespace whorl::equations {
namespace {

stencil::Box box_of(const System& system) {
    stencil::Box box{system.space.turned(system.whole().high),
                     system.space.spacing(),
                     {},
                     stencil::Walls::on_faces};
    for (const StoredField& field : system.fields) box.boundaries.push_back(field.boundaries);
    return box;
}

/// The ranks keep their numbers, since the axis that moves has one block.
grid::Partition upright(grid::Partition partition, const expr::Space& space) {
    partition.decomposition.blocks = space.turned(partition.decomposition.blocks);
    return partition;
}

}  // namespace

stencil::Load load_of(const Case& of_case, const Patch& block) {
    const System& system = *of_case.system;
    grid::Points points{};
    for (int axis = 0; axis < 3; ++axis)
        points[system.space.turned(axis)] = static_cast<int>(block.length(axis));
    return {grid::Volume::layout_for(points, system.slots(), system.ghosts, system.precision),
            system.precision, system.space.order, of_case.modules->stage.live_values};
}

grid::Routine standalone_routine(const Case& of_case) {
    const System& system = *of_case.system;
    const std::vector<int> rounds = joined<int>({{system.first_auxiliary}, system.rounds()});
    grid::Routine routine = stencil::routine_of(box_of(system), load_of(of_case, system.whole()),
                                                std::vector(stencil::stages.size(), rounds));
    grid::HaloRule& halo = routine.halo;
    halo.is_periodic = system.space.turned(halo.is_periodic);
    for (Patch::Corner* along : {&halo.points, &halo.own_below, &halo.own_above})
        *along = system.space.turned(*along);
    return routine;
}

Solver::Solver(device::Device& device, const Case& of_case, const grid::Partition& partition)
    : device_(device),
      case_(of_case),
      block_(partition.block(case_.system->whole().high)),
      stepper_(device, box_of(*case_.system), load_of(case_, block_), case_.system->first_auxiliary,
               upright(partition, case_.system->space)),
      state_(device, case_, stepper_, block_),
      model_(case_.modules->stage.model(case_.system->space.turned(block_.low))),
      no_table_(device, 0),
      close_(*device.build(kernels::equations_clock, {}), "close_case_step") {
    stepper_.land_on(case_.system->schedule.end);
}

void Solver::reshape(const stencil::Shape& shape) {
    stencil::Load load = load_of(case_, block_);
    load.late = stepper_.ghosts.late_sides();
    stencil::Stage stage(device_, case_.modules->stage.stage_module(), load, shape,
                         case_.system->space.spacing());
    maxima_ = grid::tray<double>(device_, stepper_.ranks, stage.maxima_count());
    stage_ = std::move(stage);
}

void Solver::start(double longest_dt) {
    longest_dt_ = longest_dt;
    if (!stage_) reshape({});
    stepper_.start([&] {
        stepper_.launch_survey(std::bind_front(&Solver::launch_stage, this));
        close(false);
    });
}

void Solver::keep(Archive& archive) {
    stepper_.keep(archive);
    archive("longest_dt", longest_dt_);
    if (!stage_) reshape({});
}

void Solver::advance(int steps) {
    stepper_.advance(steps, [&](int /*step*/) {
        stepper_.launch_stages(std::bind_front(&Solver::launch_stage, this));
        close(true);
    });
}

void Solver::launch_stage(const StageWeights& weights) {
    state_.prepare_stage(weights);
    (*stage_)(weights, {model_, no_table_}, stepper_.clock, stepper_.state, stepper_.spare,
              *maxima_, &stepper_.ghosts);
}

void Solver::close(bool step_taken) {
    const int taken = step_taken ? 1 : 0;
    if (stepper_.ranks.is_alone())
        return close_(1, longest_dt_, taken, stage_->groups(), *maxima_, stepper_.clock);
    const std::vector<double> own =
        stencil::greatest_measures(maxima_->read(0, maxima_->size()), 1);
    close_(1, longest_dt_, taken, 1, stepper_.agree_on(own), stepper_.clock);
}

}  // namespace whorl::equations

#include "grains/run.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "grains/measure/meters.h"
#include "grains/script/quantities.h"
#include "grains/setup.h"

namespace whorl::grains {

void begin_span(World& world, const RunOrder& order) {
    const std::int64_t last = world.step + order.steps;
    world.run = {.first = world.step,
                 .last = last,
                 .start = order.start.value_or(world.step),
                 .stop = order.stop.value_or(last),
                 .row_step = world.step};
    for (Fix& fix : world.fixes) {
        if (order.sets_up && fix.next_batch()) std::get<Pour>(fix.what).open_run(world.step);
    }
}

Run::Run(Session& session, const RunOrder& order, Series& series)
    : session_(session),
      world_(session.world),
      engine_(*session.engine),
      series_(series),
      where_(order.where) {
    begin_span(world_, order);
    session_.box_may_lag = true;
    const bool sets_up = order.sets_up || session_.rules_have_changed;
    if (sets_up) set_up();
    open_meters(session_, sets_up);

    print_memory();
    write_row(true);
    write_dumps(true);
    watch_ = {};
}

Run::Run(Session& session, Series& series)
    : session_(session), world_(session.world), engine_(*session.engine), series_(series) {}

void Run::set_up() {
    foresee_dynamic_groups(world_);
    Rules rules = rules_of(session_);
    if (const auto warning = time_step_warning(session_, rules))
        session_.files.warn(located(where_, *warning));
    engine_.foresee(rules.periods);
    world_.bed.hand_over().open_run(std::move(rules));
    world_.keeps_pairs = true;
    world_.kept_walls = ~0U;
    session_.rules_have_changed = false;
    choose_dynamic_groups(session_, true);
}

void Run::go_on_with(Particles particles) {
    std::swap(world_.bed.edit(), particles);
    session_.box_may_lag = true;
    try {
        set_up();
    } catch (const Fault&) {
        world_.bed.edit() = std::move(particles);
        set_up();
        throw;
    }
}

void Run::repeat_row() {
    engine_.check_forces();
    check_particles();
    series_.step_back();
    write_row();
}

void Run::keep(Archive& archive) {
    double so_far = seconds();
    archive("where", where_)("seconds", so_far);
    if (archive.is_reading()) earlier_seconds_ = so_far;
}

void Run::print_memory() {
    const Listing& listing = engine_.listing();
    const auto megabytes = [](std::size_t bytes) { return static_cast<double>(bytes) / (1 << 20); };
    session_.files.print(fmt::format(
        "Per MPI rank memory allocation (min/avg/max) = {:.4g} | {:.4g} | {:.4g} Mbytes\n",
        megabytes(listing.least_bytes), megabytes(listing.all_bytes) / world_.bed.ranks().count(),
        megabytes(listing.most_bytes)));
}

std::int64_t Run::steps_to_next_event() const {
    std::int64_t steps = next_metered_step(world_, world_.run.last) - world_.step;
    const auto until_multiple = [&](std::int64_t every) {
        if (every > 0) steps = std::min(steps, every - world_.step % every);
    };
    until_multiple(world_.thermo_every);
    for (const Dump& dump : world_.dumps) until_multiple(dump.every);
    for (const Fix& fix : world_.fixes) {
        if (const auto next = fix.next_batch()) steps = std::min(steps, *next - world_.step);
    }
    return steps;
}

void Run::check_particles() {
    const auto place = [](const Mishap& mishap) {
        return fmt::format("({:g})", fmt::join(mishap.position, ", "));
    };
    if (const auto& broken = engine_.breakdown()) {
        throw Error(
            "not_finite",
            located(
                where_,
                fmt::format(
                    "step {}: the motion of particle {} is no longer finite; "
                    "the time step may be too long, or a centre may lie on another or on a wall",
                    broken->step, broken->id)));
    }
    const auto& loss = engine_.loss();
    if (!loss || world_.thermo.on_loss == Thermo::OnLoss::ignore) return;
    const std::string message =
        located(where_, fmt::format("step {}: particle {} is lost: it has left the box at {}",
                                    loss->step, loss->id, place(*loss)));
    if (world_.thermo.on_loss == Thermo::OnLoss::warn) return session_.files.warn(message);
    throw Error("lost_particles", message + "; 'thermo_modify lost ignore' lets particles leave");
}

void Run::pour(Fix& fix) {
    auto& pour = std::get<Pour>(fix.what);
    const std::int64_t wanted = std::min(pour.batch_size(), pour.remaining());
    check_room_for(static_cast<double>(wanted));
    const Particles batch = pour.take_batch(engine_.places(), world_.box.periods(), world_.dt,
                                            engine_.largest_id(), world_.bed.ranks());
    world_.bed.insert_in_run(batch);
    if (std::ssize(batch) < wanted) {
        session_.files.warn(
            located(where_, fmt::format("the fix {} finds room for fewer particles than it "
                                        "should pour; the others come later",
                                        fix.id)));
    }
}

void Run::act_midway() {
    choose_dynamic_groups(session_, false);
    for (Fix& fix : world_.fixes) {
        if (fix.next_batch() == world_.step) pour(fix);
        meter_midway(fix, session_);
    }
    session_.box_may_lag = true;
}

void Run::measure() {
    if (!has_due_meter(world_)) return;
    engine_.check_forces();
    check_particles();
    world_.run.seconds = world_.bed.ranks().broadcast(seconds());
    meter_end_of_step(session_);
}

void Run::write_row(bool with_heading) {
    engine_.check_forces();
    check_particles();
    RunSpan& span = world_.run;
    span.seconds = with_heading ? 0 : world_.bed.ranks().broadcast(seconds());
    const std::vector<ThermoValue> row = Quantities(session_).thermo_row();
    if (with_heading) session_.files.print(thermo_heading(row));
    session_.files.print(thermo_line(row, world_.thermo.formats));
    session_.files.flush();
    series_.add(row);
    span.row_step = world_.step;
    span.row_seconds = span.seconds;
}

void Run::advance(std::int64_t steps) {
    const std::int64_t end = world_.step + std::min(steps, steps_left());
    while (world_.step < end) {
        const std::int64_t taken =
            world_.bed.hand_over().advance(std::min(steps_to_next_event(), end - world_.step));
        world_.step += taken;
        work_ += static_cast<double>(taken) * static_cast<double>(engine_.population());
        session_.box_may_lag = true;
        check_particles();
        act_midway();
        measure();
        const bool is_due = world_.thermo_every > 0 && world_.step % world_.thermo_every == 0;
        if (is_due || steps_left() == 0) write_row();
        if (std::ranges::any_of(world_.dumps,
                                [&](const Dump& d) { return d.is_due(world_.step, false); }))
            return;
    }
}

void Run::write_dumps(bool opens_run) {
    for (Dump& dump : world_.dumps) {
        if (dump.is_due(world_.step, opens_run)) write_dump(dump, session_);
    }
}

void Run::close() {
    if (world_.run.row_step != world_.step) write_row();
    world_.run.seconds = world_.bed.ranks().broadcast(seconds());
    session_.files.print(
        fmt::format("Loop time of {:g} on {} procs for {} steps with {} atoms\n\nTotal # of "
                    "neighbors = {}\nNeighbor list builds = {}\n",
                    world_.run.seconds, world_.bed.ranks().count(), world_.step - world_.run.first,
                    world_.bed.count(GROUP_ALL), engine_.listed_pairs(), engine_.rebuilds()));
    close_meters(world_);
}

}  // namespace whorl::grains

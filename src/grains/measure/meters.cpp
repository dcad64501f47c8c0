#include "grains/measure/meters.h"

#include <algorithm>

#include "grains/fault.h"
#include "grains/measure/touching.h"

namespace whorl::grains {
namespace {

Meter* meter_of(const Fix& fix, World& world) {
    const auto found = world.measurements.meters.find(fix.id);
    return found == world.measurements.meters.end() ? nullptr : &found->second;
}

template <class Work>
void with_meter(const std::string& id, Meter& meter, const Work& work) try {
    std::visit(work, meter.what);
} catch (const Fault& cause) {
    fault("fix {}: {}", id, cause.what());
}

void take_sample(const Fix& fix, Meter& meter, const Schedule::Turn& turn, Session& session) {
    with_meter(fix.id, meter, [&](auto& what) { what.sample(session, fix.group, turn); });
}

void settle_chunks(Session& session) {
    for (auto& [id, compute] : session.world.computes) {
        if (compute.chunking) compute.chunking->settle(session.box(), session.world.types);
    }
}

/// In a rehearsal that has passed a run, what it has counted is a guess.
Readout as_guess(Readout readout, Session& session) {
    const auto guessed = [&session](const Gauge& gauge) {
        const auto read = [&session] {
            session.line_is_guess = true;
            return 0.0;
        };
        return Gauge{read, gauge.is_extensive};
    };
    if (readout.scalar) readout.scalar = guessed(*readout.scalar);
    if (!readout.entry) return readout;
    readout.entry = [guessed, entry = readout.entry](std::size_t row, std::size_t column) {
        return guessed(entry(row, column));
    };
    return readout;
}

}  // namespace

Readout readout_of(const Fix& fix, Session& session) {
    if (fix.wall_slot()) return readout_of_wall(fix, session);
    const Meter* meter = meter_of(fix, session.world);
    if (!meter) return {};
    const Readout readout =
        std::visit([](const auto& what) { return what.readout(); }, meter->what);
    return session.is_ahead ? as_guess(readout, session) : readout;
}

void foresee_dynamic_groups(World& world) {
    for (const DynamicGroup& dynamic : world.measurements.dynamic_groups)
        world.bed.foresee_joining(dynamic.group, dynamic.parent);
}

void rehearse_meters(Session& session) {
    Measurements& measurements = session.world.measurements;
    settle_chunks(session);
    for (const DynamicGroup& dynamic : measurements.dynamic_groups) dynamic.rehearse(session);
    for (auto& [id, meter] : measurements.meters)
        with_meter(id, meter, [&](const auto& what) { what.rehearse(session); });
}

void choose_dynamic_groups(Session& session, bool opens_run) {
    for (const DynamicGroup& dynamic : session.world.measurements.dynamic_groups) {
        if (opens_run || session.world.step % dynamic.every == 0) dynamic.choose(session);
    }
}

void open_meters(Session& session, bool sets_up) {
    World& world = session.world;
    settle_chunks(session);
    for (auto& [id, compute] : world.computes) {
        const bool has_freedoms =
            compute.style == Compute::Style::temp || compute.style == Compute::Style::temp_sphere;
        if (has_freedoms && !world.measurements.is_dynamic(compute.group))
            compute.count_in_run = world.bed.count(compute.group);
    }
    for (const Fix& fix : world.fixes) {
        Meter* meter = meter_of(fix, world);
        if (!meter) continue;
        if (auto* flow = std::get_if<FlowCounter>(&meter->what))
            flow->look_anew(session, fix.group);
        if (meter->acts_midway()) {
            meter->schedule.plan(world.step + 1);
        } else if (meter->schedule.next < world.step ||
                   (sets_up && std::holds_alternative<Printer>(meter->what))) {
            meter->schedule.plan(world.step);
        }
    }
    meter_end_of_step(session);
}

void close_meters(World& world) {
    for (auto& [id, compute] : world.computes) compute.count_in_run.reset();
}

std::int64_t next_metered_step(const World& world, std::int64_t last) {
    for (const auto& [id, meter] : world.measurements.meters)
        last = std::min(last, meter.schedule.next);
    for (const DynamicGroup& dynamic : world.measurements.dynamic_groups)
        last = std::min(last, world.step - world.step % dynamic.every + dynamic.every);
    return last;
}

void meter_midway(const Fix& fix, Session& session) {
    World& world = session.world;
    Meter* meter = meter_of(fix, world);
    if (!meter || !meter->acts_midway()) return;
    if (meter->schedule.next == world.step) {
        take_sample(fix, *meter, meter->schedule.take(), session);
    } else if (world.step == world.run.last && std::holds_alternative<FlowCounter>(meter->what)) {
        take_sample(fix, *meter, {}, session);  // The next run looks anew.
    }
}

bool has_due_meter(const World& world) {
    return std::ranges::any_of(world.measurements.meters, [&](const auto& entry) {
        return entry.second.schedule.next == world.step;
    });
}

void meter_end_of_step(Session& session) {
    for (const Fix& fix : session.world.fixes) {
        Meter* meter = meter_of(fix, session.world);
        if (meter && meter->schedule.next == session.world.step)
            take_sample(fix, *meter, meter->schedule.take(), session);
    }
}

}  // namespace whorl::grains

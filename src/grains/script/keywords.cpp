#include "grains/script/keywords.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "grains/fault.h"

namespace whorl::grains {
namespace {

using Step = std::int64_t;
using enum Keyword::Depends;

/// It goes through the temperature, so it is 0 where that has no freedoms.
double kinetic_energy(Session& session) {
    const double mv2 = session.totals(GROUP_ALL).mv2;
    return session.world.computes.at("thermo_temp").freedoms(session) > 0 ? mv2 / 2 : 0;
}

double thermo_energy(Session& session, Step /*step*/) {
    return as_thermo_has_it(kinetic_energy(session), session);
}

double pressure(Session& session, Step /*step*/) {
    const Box& box = session.box();
    return (2 * kinetic_energy(session) + session.totals(GROUP_ALL).virial) / box.dimensions /
           box.volume();
}

double largest_force(Session& session, Step /*step*/) {
    double most = 0;
    for (const Particle& particle : session.bed().view()) {
        for (const double force : particle.force) most = std::max(most, std::abs(force));
    }
    return session.world.bed.ranks().greatest(most);
}

double force_norm(Session& session, Step /*step*/) {
    double sum = 0;
    const Particles& own = session.bed().view();
    session.world.bed.ranks().relay(sum, [&] {
        for (const Particle& particle : own) sum += squared_norm(particle.force);
    });
    return std::sqrt(sum);
}

/// What depends on the machine is a guess in a rehearsal.
const RunSpan& timed(Session& session) {
    if (session.mode != Session::Mode::real) session.line_is_guess = true;
    return session.world.run;
}

double steps_per_second(Session& session, Step step) {
    const RunSpan& run = timed(session);
    return step == run.row_step
               ? 0
               : static_cast<double>(step - run.row_step) / (run.seconds - run.row_seconds);
}

double seconds_left(Session& session, Step step) {
    const RunSpan& run = timed(session);
    if (step == run.first) return 0;
    return run.seconds * static_cast<double>(run.last - step) /
           static_cast<double>(step - run.first);
}

double rebuilds(Session& session, Step /*step*/) {
    timed(session);
    return session.engine ? static_cast<double>(session.engine->rebuilds()) : 0;
}

template <Triple Box::*Side, int Axis>
double face(Session& session, Step /*step*/) {
    return (session.box().*Side)[Axis];
}

template <int Axis>
double box_length(Session& session, Step /*step*/) {
    return session.box().length(Axis);
}

template <int Axis>
double lattice_spacing(Session& session, Step /*step*/) {
    return session.world.lattice.spacing()[Axis];
}

double nothing(Session& /*session*/, Step /*step*/) { return 0; }

constexpr auto keywords = std::to_array<Keyword>({
    {"step", "Step", on_clock, [](Session& /*s*/, Step step) { return static_cast<double>(step); },
     true},
    {"elapsed", "Elapsed", on_clock,
     [](Session& s, Step step) { return static_cast<double>(step - s.world.run.first); }, true},
    {"elaplong", "Elaplong", on_clock,
     [](Session& s, Step step) { return static_cast<double>(step - s.world.run.start); }, true},
    {"dt", "Dt", on_clock, [](Session& s, Step /*step*/) { return s.world.dt; }},
    {"time", "Time", on_clock, [](Session& s, Step step) { return s.world.time_at(step); }},
    {"cpu", "CPU", on_state, [](Session& s, Step /*step*/) { return timed(s).seconds; }},
    {"spcpu", "S/CPU", on_state, steps_per_second},
    {"tpcpu", "T/CPU", on_state,
     [](Session& s, Step step) { return steps_per_second(s, step) * s.world.dt; }},
    {"cpuremain", "CPULeft", on_state, seconds_left},
    {"atoms", "Atoms", on_state, [](Session& s, Step /*step*/) { return s.bed().count(GROUP_ALL); },
     true},
    {"temp", "Temp", on_state,
     [](Session& s, Step /*step*/) { return s.world.computes.at("thermo_temp").total(s); }},
    {"press", "Press", on_state, pressure},
    {"ke", "KinEng", on_state, thermo_energy},
    {"etotal", "TotEng", on_state, thermo_energy},
    // Granular contacts have no potential energy.
    {"pe", "PotEng", on_clock, nothing},
    {"epair", "E_pair", on_clock, nothing},
    {"evdwl", "E_vdwl", on_clock, nothing},
    {"emol", "E_mol", on_clock, nothing},
    {"vol", "Volume", on_box, [](Session& s, Step /*step*/) { return s.box().volume(); }},
    {"density", "Density", on_state,
     [](Session& s, Step /*step*/) { return s.totals(GROUP_ALL).mass / s.box().volume(); }},
    {"lx", "Lx", on_box, box_length<0>},
    {"ly", "Ly", on_box, box_length<1>},
    {"lz", "Lz", on_box, box_length<2>},
    {"xlo", "Xlo", on_box, face<&Box::low, 0>},
    {"xhi", "Xhi", on_box, face<&Box::high, 0>},
    {"ylo", "Ylo", on_box, face<&Box::low, 1>},
    {"yhi", "Yhi", on_box, face<&Box::high, 1>},
    {"zlo", "Zlo", on_box, face<&Box::low, 2>},
    {"zhi", "Zhi", on_box, face<&Box::high, 2>},
    {"xlat", "Xlat", on_clock, lattice_spacing<0>},
    {"ylat", "Ylat", on_clock, lattice_spacing<1>},
    {"zlat", "Zlat", on_clock, lattice_spacing<2>},
    {"fmax", "Fmax", on_state, largest_force},
    {"fnorm", "Fnorm", on_state, force_norm},
    {"nbuild", "Nbuild", on_state, rebuilds, true},
    {"ndanger", "Ndanger", on_clock, nothing, true},  // the lists are never late
});

}  // namespace

const Keyword& thermo_keyword(const std::string& name) {
    const auto* found = std::ranges::find(keywords, name, &Keyword::name);
    if (found != keywords.end()) return *found;
    const auto names = column_of(keywords, &Keyword::name);
    fault("the keyword '{}' is not supported{}; use c_ID, f_ID, v_name, {}", name,
          suggestion(name, names), alternatives(names));
}

double as_thermo_has_it(double total, Session& session) {
    const World& world = session.world;
    if (!world.thermo.is_per_particle.value_or(world.is_reduced())) return total;
    return total / std::max(1.0, session.bed().count(GROUP_ALL));
}

}  // namespace whorl::grains

// The commands `set` and `velocity`.
#include <algorithm>
#include <cmath>

#include "grains/commands/command.h"
#include "grains/fault.h"
#include "grains/model/velocities.h"
#include "grains/script/quantities.h"

namespace whorl::grains {
namespace {

/// One number of each chosen particle.
struct Change {
    std::string_view name;
    Value value;
    Interval allowed;
    std::function<void(Particle&, double)> apply;
};

using Chosen = std::function<bool(const Particle&)>;

/// A variable is evaluated for the particles that `evaluated` names, before any is changed.
void make_change(const Change& change, const Chosen& chosen, Groups evaluated, Session& session) {
    std::vector<double> values;
    if (!change.value.variable.empty()) {
        Quantities quantities(session);
        const Column column = quantities.column("v_" + change.value.variable);
        Bed& bed = session.world.bed;
        const std::vector<const Particle*> members = members_of(bed.view(), evaluated);
        const std::vector<double> found = evaluate({&column, 1}, members, bed.ranks());
        values.resize(bed.view().size());
        for (std::size_t n = 0; n < members.size(); ++n)
            values[members[n] - bed.view().data()] = found[n];
    }
    Particles& particles = session.world.bed.edit();
    for (std::size_t n = 0; n < particles.size(); ++n) {
        if (!chosen(particles[n])) continue;
        const double value = values.empty() ? change.value.number : values[n];
        if (!change.allowed.holds(value)) {
            fault("{} is {} for particle {}; it must be {}", change.name, value, particles[n].id,
                  change.allowed.allowed);
        }
        change.apply(particles[n], value);
    }
}

/// Looks up its name, and says which particles `set` is for.
std::function<Chosen(Session&)> parse_set_style(Arguments& arguments) {
    const std::size_t style = arguments.choice("style", {"atom", "type", "group", "region"});
    if (style < 2) {
        return [style,
                range = parse_range(arguments, "the selection")](Session& session) -> Chosen {
            if (style == 1) static_cast<void>(session.checked_type(range[0]));
            return [=](const Particle& particle) {
                const std::int64_t number = style == 0 ? std::int64_t{particle.id} : particle.type;
                return number >= range[0] && number <= range[1];
            };
        };
    }
    return [style, name = arguments.word("the selection")](Session& session) -> Chosen {
        if (style == 2)
            return [group = session.group(name)](const Particle& p) { return p.is_in(group); };
        return [region = session.region(name)](const Particle& p) {
            return region.contains(p.position);
        };
    };
}

std::vector<Change> parse_changes(Arguments& arguments) {
    std::vector<Change> changes;
    const auto take = [&](std::string_view name, const Interval& allowed, auto apply) {
        const bool is_variable = arguments.peek().starts_with("v_");
        const Value value =
            is_variable ? parse_value(arguments, name) : Value{arguments.real(name, allowed)};
        changes.push_back({name, value, allowed, apply});
    };
    const auto component = [&](std::string_view name, Triple Particle::*vector, int axis) {
        take(name, any_real, [=](Particle& p, double value) { (p.*vector)[axis] = value; });
    };
    constexpr Interval any_type{1, most_types, "a type"};
    const auto parse_fraction = [&] {
        const Value type{arguments.real("type", any_type)};
        const double share = arguments.real("the fraction", {0, 1, "from 0 to 1"});
        const std::int64_t seed = arguments.integer("the seed", 1, ParkMiller::largest_seed);
        changes.push_back({"type", type, any_type, [=](Particle& p, double value) {
                               if (ParkMiller(seed, p.position).uniform() <= share)
                                   p.type = static_cast<int>(value);
                           }});
    };
    const auto parse_image = [&] {
        for (int axis = 0; axis < 3; ++axis) {
            if (arguments.accept("NULL")) continue;
            take("image", {-32767, 32767, "from -32767 to 32767"},
                 [=](Particle& p, double value) { p.image[axis] = static_cast<int>(value); });
        }
    };
    const auto as_disc = [](Particle& p, double density) {
        p.mass = p.radius > 0 ? std::numbers::pi * p.radius * p.radius * density : density;
    };
    if (arguments.is_done()) arguments.refuse("a keyword and its value are missing");
    arguments.keywords(
        {{"type",
          [&] {
              take("type", any_type, [](Particle& p, double t) { p.type = static_cast<int>(t); });
          }},
         {"type/fraction", parse_fraction},
         {"diameter",
          [&] { take("diameter", not_negative, [](Particle& p, double d) { p.radius = d / 2; }); }},
         {"density", [&] { take("density", positive, &Particle::set_density); }},
         {"density/disc", [&] { take("density/disc", positive, as_disc); }},
         {"mass", [&] { take("mass", positive, [](Particle& p, double m) { p.mass = m; }); }},
         {"x", [&] { component("x", &Particle::position, 0); }},
         {"y", [&] { component("y", &Particle::position, 1); }},
         {"z", [&] { component("z", &Particle::position, 2); }},
         {"vx", [&] { component("vx", &Particle::velocity, 0); }},
         {"vy", [&] { component("vy", &Particle::velocity, 1); }},
         {"vz", [&] { component("vz", &Particle::velocity, 2); }},
         {"omega",
          [&] {
              for (int axis = 0; axis < 3; ++axis) component("omega", &Particle::spin, axis);
          }},
         {"image", parse_image}});
    return changes;
}

Action parse_set(Arguments& arguments) {
    const auto select = parse_set_style(arguments);
    return [select, changes = parse_changes(arguments)](Session& session) {
        // The choice is made once, though a change may move a particle out of it.
        const Particles& particles = session.world.bed.edit();
        std::vector<bool> is_chosen(particles.size());
        std::transform(particles.begin(), particles.end(), is_chosen.begin(), select(session));
        const Chosen chosen = [&](const Particle& p) -> bool {
            return is_chosen[&p - particles.data()];
        };
        for (const Change& change : changes) {
            if (change.name == "type" && change.value.variable.empty()) {
                static_cast<void>(session.checked_type(std::llround(change.value.number)));
            }
            make_change(change, chosen, GROUP_ALL, session);
        }
        for (Particle& particle : session.world.bed.edit()) {
            particle.type = session.checked_type(particle.type);
            if (chosen(particle)) session.world.box.wrap(particle);
        }
    };
}

struct VelocityOptions {
    Draw draw;
    bool adds = false, zeroes_momentum = true, zeroes_rotation = false, in_lattice_units = true;
};
using VelocityAction = std::function<void(Session&, Groups, const VelocityOptions&)>;

void set_temperature(Session& session, Groups group, double temperature) {
    World& world = session.world;
    if (session.is_ahead) return;
    scale_to_temperature(world.bed, group, world.box.dimensions,
                         temperature * world.units.boltzmann);
}

VelocityAction parse_velocity_create(Arguments& arguments) {
    const double temperature = arguments.real("the temperature", not_negative);
    const std::int64_t seed = arguments.integer("the seed", 1, ParkMiller::largest_seed);
    return [=](Session& session, Groups group, VelocityOptions options) {
        Particles& particles = session.world.bed.edit();
        std::vector<Triple> before(options.adds ? particles.size() : 0);
        for (std::size_t n = 0; n < before.size(); ++n) before[n] = particles[n].velocity;
        options.draw.seed = seed;
        draw_velocities(session.world.bed, group, session.world.box.dimensions, options.draw);
        if (options.zeroes_momentum) remove_momentum(session.world.bed, group);
        if (options.zeroes_rotation)
            remove_angular_momentum(session.world.bed, group, session.world.box);
        set_temperature(session, group, temperature);
        for (std::size_t n = 0; n < before.size(); ++n) {
            if (particles[n].is_in(group)) add_to(particles[n].velocity, before[n]);
        }
    };
}

void set_component(Particle& particle, int axis, double value, bool adds) {
    particle.velocity[axis] = adds ? particle.velocity[axis] + value : value;
}

VelocityAction parse_velocity_set(Arguments& arguments) {
    std::array<std::optional<Value>, 3> values;
    for (auto& value : values) {
        if (!arguments.accept("NULL")) value = parse_value(arguments, "a component");
    }
    return [=](Session& session, Groups group, const VelocityOptions& options) {
        if (session.world.box.dimensions == 2 && values[2] &&
            (values[2]->number != 0 || !values[2]->variable.empty())) {
            fault("velocity: in 2D the last component must be 0 or NULL");
        }
        // Each variable sees the velocities as they were.
        std::vector<Triple> wanted(session.world.bed.edit().size());
        Particles& particles = session.world.bed.edit();
        const Chosen chosen = [=](const Particle& particle) { return particle.is_in(group); };
        for (int axis = 0; axis < 3; ++axis) {
            if (!values[axis]) continue;
            Value value = *values[axis];
            value.number *= unit_lengths(session, options.in_lattice_units)[axis];
            const auto note = [&](Particle& p, double v) {
                wanted[&p - particles.data()][axis] = v;
            };
            make_change({"a velocity", value, any_real, note}, chosen, group, session);
        }
        for (std::size_t n = 0; n < particles.size(); ++n) {
            for (int axis = 0; axis < 3 && chosen(particles[n]); ++axis) {
                if (values[axis]) set_component(particles[n], axis, wanted[n][axis], options.adds);
            }
        }
    };
}

VelocityAction parse_velocity_ramp(Arguments& arguments) {
    const auto component = static_cast<int>(arguments.choice("component", {"vx", "vy", "vz"}));
    const Between speeds{arguments.real("the first speed"), arguments.real("the last speed")};
    const int axis = arguments.axis();
    const Between places{arguments.real("the first place"), arguments.real("the last place")};
    if (places.low == places.high) arguments.refuse("the two places must differ");
    return [=](Session& session, Groups group, const VelocityOptions& options) {
        if (session.world.box.dimensions == 2 && component == 2)
            fault("velocity: in 2D there is no vz");
        const Triple unit = unit_lengths(session, options.in_lattice_units);
        for (Particle& particle : session.world.bed.edit()) {
            if (!particle.is_in(group)) continue;
            const double share =
                (particle.position[axis] / unit[axis] - places.low) / (places.high - places.low);
            set_component(particle, component,
                          speeds.at(std::clamp(share, 0.0, 1.0)) * unit[component], options.adds);
        }
    };
}

VelocityAction parse_velocity_scale(Arguments& arguments) {
    return [temperature = arguments.real("the temperature", not_negative)](
               Session& session, Groups group, const VelocityOptions& /*options*/) {
        set_temperature(session, group, temperature);
    };
}

VelocityAction parse_velocity_zero(Arguments& arguments) {
    return [is_angular = arguments.choice("momentum", {"linear", "angular"}) == 1](
               Session& session, Groups group, const VelocityOptions& /*options*/) {
        World& world = session.world;
        if (is_angular) return remove_angular_momentum(world.bed, group, world.box);
        remove_momentum(world.bed, group);
    };
}

Action parse_velocity(Arguments& arguments) {
    const std::string group = arguments.word("the group");
    VelocityAction act;
    arguments.branch("style", {{"create", [&] { act = parse_velocity_create(arguments); }},
                               {"set", [&] { act = parse_velocity_set(arguments); }},
                               {"scale", [&] { act = parse_velocity_scale(arguments); }},
                               {"ramp", [&] { act = parse_velocity_ramp(arguments); }},
                               {"zero", [&] { act = parse_velocity_zero(arguments); }}});
    VelocityOptions options;
    const auto parse_streams = [&] {
        options.draw.streams =
            static_cast<Draw::Streams>(arguments.choice("loop", {"all", "local", "geom"}));
    };
    arguments.keywords({{"dist",
                         [&] {
                             options.draw.is_gaussian =
                                 arguments.choice("distribution", {"uniform", "gaussian"}) == 1;
                         }},
                        {"sum", [&] { options.adds = arguments.yes_or_no("sum"); }},
                        {"mom", [&] { options.zeroes_momentum = arguments.yes_or_no("mom"); }},
                        {"rot", [&] { options.zeroes_rotation = arguments.yes_or_no("rot"); }},
                        {"loop", parse_streams},
                        {"units", [&] { options.in_lattice_units = parse_units(arguments); }}});
    return [=](Session& session) { act(session, session.group(group), options); };
}

constexpr auto state_table = std::to_array<Command>({
    {"set", Command::in_box, parse_set},
    {"velocity", Command::in_box, parse_velocity},
});

}  // namespace

std::span<const Command> state_commands() { return state_table; }

}  // namespace whorl::grains

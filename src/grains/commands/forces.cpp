// Fixes and the time step.
#include <algorithm>
#include <cmath>

#include "grains/commands/command.h"
#include "grains/commands/pour.h"
#include "grains/commands/walls.h"
#include "grains/measure/commands.h"
#include "grains/script/names.h"

namespace whorl::grains {
namespace {

Action parse_timestep(Arguments& arguments) {
    return [dt = arguments.real("the step", positive)](Session& session) {
        session.world.mark_time();
        session.world.dt = dt;
    };
}

Action parse_reset_timestep(Arguments& arguments) {
    return [step = arguments.integer("the step", 0, std::int64_t{1} << 53)](Session& session) {
        World& world = session.world;
        for (const Fix& fix : world.fixes) {
            if (fix.next_batch())
                fault("reset_timestep: the fix {} is still pouring; unfix it first", fix.id);
        }
        world.mark_time();
        world.step = world.marked_step = step;
        for (Dump& dump : world.dumps) dump.last_step.reset();
        reschedule_meters(world);
    };
}

Action parse_run_style(Arguments& arguments) {
    arguments.drop_suffix();
    arguments.choice("style", {"verlet"});
    arguments.finish();
    return ignored(arguments);
}

FixMaker always(const auto& what) {
    return [what](Session& /*session*/, Groups /*group*/) { return what; };
}

FixMaker parse_nve_sphere(Arguments& arguments) {
    return [is_disc = arguments.accept("disc")](Session& session, Groups /*group*/) {
        if (is_disc && session.world.box.dimensions != 2) fault("fix nve/sphere: disc is for 2D");
        return Integrator{.is_disc = is_disc};
    };
}

FixMaker parse_gravity(Arguments& arguments) {
    Gravity gravity;
    gravity.magnitude = parse_value(arguments, "the magnitude");
    const std::size_t style = arguments.choice("direction", {"chute", "spherical", "vector"});
    gravity.style = static_cast<Gravity::Style>(style);
    for (std::size_t n = 0; n <= style; ++n) {
        gravity.parameters[n] = parse_value(arguments, style == 2 ? "a component" : "an angle");
    }
    return always(gravity);
}

FixMaker parse_force(Arguments& arguments, int kind) {
    PlainFix fix{kind};
    for (Value& value : fix.values) {
        const bool is_free = kind == FIX_SET_FORCE && arguments.accept("NULL");
        value = is_free ? Value{NAN} : parse_value(arguments, "a component");
    }
    return always(fix);
}

Action parse_fix(Arguments& arguments) {
    const std::string id = arguments.name("the ID");
    const std::string group = arguments.word("the group");
    arguments.drop_suffix();
    const std::string style(arguments.peek());
    FixMaker make;
    arguments.branch("style",
                     {{"nve/sphere", [&] { make = parse_nve_sphere(arguments); }},
                      {"nve", [&] { make = always(Integrator{.spins = false}); }},
                      {"gravity", [&] { make = parse_gravity(arguments); }},
                      {"wall/gran", [&] { make = parse_plain_wall(arguments, id); }},
                      {"wall/gran/region", [&] { make = parse_region_wall(arguments, id); }},
                      {"surface/global", [&] { make = parse_mesh_wall(arguments, id); }},
                      {"pour", [&] { make = parse_pour(arguments); }},
                      {"freeze", [&] { make = always(PlainFix{FIX_FREEZE}); }},
                      {"enforce2d", [&] { make = always(PlainFix{FIX_2D}); }},
                      {"viscous",
                       [&] {
                           make = always(PlainFix{FIX_VISCOUS, {{{arguments.real("gamma")}}}});
                       }},
                      {"addforce", [&] { make = parse_force(arguments, FIX_ADD_FORCE); }},
                      {"setforce", [&] { make = parse_force(arguments, FIX_SET_FORCE); }},
                      {"balance",
                       [&] {
                           make = always(std::monostate());
                           arguments.skip_rest();
                       }}},
                     meter_styles(arguments, id, make));
    return [=](Session& session) {
        World& world = session.world;
        auto old = std::ranges::find(world.fixes, id, &Fix::id);
        if (old == world.fixes.end()) old = world.fixes.insert(old, {id, style, GROUP_ALL, {}});
        if (old->style != style)
            fault("the fix {0} exists with the style {1}; 'unfix {0}' removes it", id, old->style);
        if (style == "enforce2d" && world.box.dimensions != 2) fault("fix enforce2d is for 2D");
        if (style == "freeze" && std::ranges::count(world.fixes, style, &Fix::style) > 1) {
            fault("there may be one fix freeze at most; 'group NAME union' joins groups");
        }
        old->what = {};
        old->group = session.group(group);
        old->what = make(session, old->group);
    };
}

Action parse_unfix(Arguments& arguments) {
    return [id = arguments.word("the ID")](Session& session) {
        session.world.fixes.erase(with_id(session.world.fixes, id, "fix"));
        remove_meter(session.world, id);
    };
}

constexpr auto force_table = std::to_array<Command>({
    {"timestep", Command::setting, parse_timestep},
    {"reset_timestep", Command::setting, parse_reset_timestep},
    {"run_style", Command::message, parse_run_style},
    {"fix", Command::in_box, parse_fix},
    {"fix_modify", Command::in_box, parse_fix_modify},
    {"unfix", Command::setting, parse_unfix},
});

}  // namespace

std::span<const Command> force_commands() { return force_table; }

}  // namespace whorl::grains

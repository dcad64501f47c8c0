// Pairs, fixes and the time step.
#include <algorithm>
#include <bit>
#include <cmath>

#include "grains/commands/command.h"
#include "grains/commands/pour.h"
#include "grains/measure/commands.h"
#include "grains/script/names.h"

namespace whorl::grains {
namespace {

Action parse_pair_style(Arguments& arguments) {
    arguments.drop_suffix();
    const std::size_t style = arguments.choice(
        "style", {"gran/hooke", "gran/hooke/history", "gran/hertz/history", "none"});
    const auto law = style == 3 ? std::nullopt : std::optional(parse_law(arguments, style));
    return [=](Session& session) {
        World& world = session.world;
        const auto& old = world.pair_law;
        // The same style with other numbers keeps its contacts.
        if (!law || !old || old->normal != law->normal || old->tangential != law->tangential) {
            world.keeps_pairs = world.has_pair_coeff = false;
        }
        world.pair_law = law;
    };
}

Action parse_pair_coeff(Arguments& arguments) {
    const std::array ranges{parse_range(arguments, "a type"), parse_range(arguments, "a type")};
    return [=](Session& session) {
        if (!session.world.pair_law) fault("pair_coeff: a pair_style must come first");
        for (const auto& range : ranges) static_cast<void>(session.checked_type(range[0]));
        session.world.has_pair_coeff = true;
    };
}

Action parse_neighbor(Arguments& arguments) {
    const double skin = arguments.real("the skin", not_negative);
    arguments.choice("style", {"bin", "nsq", "multi", "multi/old"});
    return [=](Session& session) { session.world.skin = skin; };
}

Action parse_exclusion(Arguments& arguments) {
    const std::size_t style = arguments.choice("exclusion", {"type", "group", "none"});
    if (style == 2) return [](Session& session) { session.world.exclusions.clear(); };
    if (style == 1) {
        return [names = std::array{arguments.word("a group"), arguments.word("a group")}](
                   Session& session) {
            session.world.exclusions.push_back(
                {{session.group(names[0]), session.group(names[1])}, {}});
        };
    }
    return [types = std::array{arguments.integer("a type", 1), arguments.integer("a type", 1)}](
               Session& session) {
        const auto type = [&](int side) {
            return static_cast<unsigned>(session.checked_type(types[side]));
        };
        session.world.exclusions.push_back({{}, {type(0), type(1)}});
    };
}

/// Only the exclusions matter: the lists are rebuilt when they must be, and grow as they must.
Action parse_neigh_modify(Arguments& arguments) {
    std::vector<Action> actions;
    const auto number = [&] { arguments.real("the value", not_negative); };
    const auto flag = [&] { arguments.yes_or_no("the value"); };
    arguments.keywords({{"exclude", [&] { actions.push_back(parse_exclusion(arguments)); }},
                        {"every", number},
                        {"delay", number},
                        {"check", flag},
                        {"once", flag},
                        {"cluster", flag},
                        {"page", number},
                        {"one", number},
                        {"binsize", number},
                        {"collection/interval", [&] {
                             for (auto n = arguments.integer("the count", 1); n > 0; --n) number();
                         }}});
    return [=](Session& session) {
        for (const Action& action : actions) action(session);
    };
}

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

void check_wall(const Wall& wall, const Box& box) {
    const int shape = wall.shape.shape;
    const bool is_round = shape == WALL_CYLINDER;
    if (box.dimensions == 2 && shape == 2) fault("fix wall/gran: in 2D there is no zplane");
    if (is_round ? box.is_periodic(0) || box.is_periodic(1) : box.is_periodic(shape)) {
        fault("fix wall/gran: a wall cannot stand across a periodic direction; change boundary");
    }
    if (wall.motion == Wall::Motion::shear && wall.axis == shape) {
        fault("fix wall/gran: a plane cannot shear along its normal");
    }
    if (wall.motion == Wall::Motion::wiggle && is_round && wall.axis != 2) {
        fault("fix wall/gran: a cylinder can only wiggle along z");
    }
}

int free_wall_slot(const World& world) {
    std::uint32_t taken = 0;
    for (const Fix& fix : world.fixes) taken |= fix.wall_bit();
    if (std::countr_one(taken) >= MOST_WALLS)
        fault("there may be {} walls with history at most", int{MOST_WALLS});
    return std::countr_one(taken);
}

FixMaker parse_wall(Arguments& arguments) {
    Wall wall;
    WallShape& shape = wall.shape;
    shape.law =
        parse_law(arguments, arguments.choice("law", {"hooke", "hooke/history", "hertz/history"}));
    shape.shape =
        static_cast<int>(arguments.choice("wall", {"xplane", "yplane", "zplane", "zcylinder"}));
    if (shape.shape == WALL_CYLINDER) {
        shape.high = arguments.real("the radius", positive);
    } else {
        shape.low = arguments.real_or_null("the lower plane").value_or(-HUGE_VAL);
        shape.high = arguments.real_or_null("the upper plane").value_or(HUGE_VAL);
        if (shape.low >= shape.high) arguments.refuse("the lower plane must be below the upper");
    }
    const auto parse_motion = [&](Wall::Motion motion) {
        if (std::exchange(wall.motion, motion) != Wall::Motion::none)
            arguments.refuse("a wall has one motion at most");
        wall.axis = arguments.axis();
        wall.amount = arguments.real(motion == Wall::Motion::shear ? "the speed" : "the amplitude");
        if (motion == Wall::Motion::wiggle) wall.period = arguments.real("the period", positive);
    };
    arguments.keywords({{"wiggle", [&] { parse_motion(Wall::Motion::wiggle); }},
                        {"shear", [&] { parse_motion(Wall::Motion::shear); }}});
    return [wall](Session& session, Groups /*group*/) {
        World& world = session.world;
        check_wall(wall, world.box);
        Wall made = wall;
        made.first_step = world.step;
        if (wall.shape.law.tangential == TANGENTIAL_SPRING) {
            made.shape.slot = free_wall_slot(world);
            world.kept_walls &= ~(1U << made.shape.slot);
        }
        return made;
    };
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
                      {"wall/gran", [&] { make = parse_wall(arguments); }},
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
    {"pair_style", Command::setting, parse_pair_style},
    {"pair_coeff", Command::in_box, parse_pair_coeff},
    {"neighbor", Command::setting, parse_neighbor},
    {"neigh_modify", Command::setting, parse_neigh_modify},
    {"timestep", Command::setting, parse_timestep},
    {"reset_timestep", Command::setting, parse_reset_timestep},
    {"run_style", Command::message, parse_run_style},
    {"fix", Command::in_box, parse_fix},
    {"unfix", Command::setting, parse_unfix},
});

}  // namespace

std::span<const Command> force_commands() { return force_table; }

}  // namespace whorl::grains

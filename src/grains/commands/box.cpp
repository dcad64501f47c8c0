// Units, the box and lattices.
#include <algorithm>
#include <cmath>

#include "grains/commands/command.h"
#include "grains/fault.h"

namespace whorl::grains {
namespace {

Action parse_units_command(Arguments& arguments) {
    const Units units = all_units[arguments.choice("style", column_of(all_units, &Units::name))];
    return [=](Session& session) {
        session.world.units = units;
        session.world.dt = units.dt;
        session.world.skin = units.skin;
    };
}

Action parse_dimension(Arguments& arguments) {
    const auto dimensions = static_cast<int>(arguments.integer("the number", 2, 3));
    return [=](Session& session) { session.world.box.dimensions = dimensions; };
}

Action parse_atom_style(Arguments& arguments) {
    arguments.drop_suffix();
    arguments.choice("style", {"sphere"});
    if (!arguments.is_done()) arguments.integer("the flag for changing radii", 0, 1);
    return [](Session& session) { session.world.has_spheres = true; };
}

using Faces = decltype(Box::faces);

Faces parse_faces(Arguments& arguments) {
    Faces faces{};
    for (int axis = 0; axis < 3; ++axis) {
        const Setting given = arguments.setting(std::string{"xyz"[axis]});
        const std::string& word = given.value;
        if (word.empty() || word.size() > 2 ||
            word.find_first_not_of("pfsm") != std::string::npos ||
            (word.front() == 'p') != (word.back() == 'p')) {
            given.refuse("p, or one or two of the letters f, s and m");
        }
        faces[axis] = {static_cast<Face>(word.front()), static_cast<Face>(word.back())};
    }
    return faces;
}

Action parse_boundary(Arguments& arguments) {
    return [faces = parse_faces(arguments)](Session& session) { session.world.box.faces = faces; };
}

Action parse_create_box(Arguments& arguments) {
    const auto types = static_cast<int>(arguments.integer("the number of types", 1, most_types));
    return [=, name = arguments.word("the region")](Session& session) {
        session.make_box(session.region(name).bounds, types);
    };
}

struct LatticeStyle {
    std::string_view name;
    int dimensions;  ///< 0 for either
    std::vector<Triple> basis;
    Triple edges{1, 1, 1};
};

std::vector<LatticeStyle> lattice_styles() {
    return {{"none", 0, {}},
            {"sc", 3, {{0, 0, 0}}},
            {"bcc", 3, {{0, 0, 0}, {0.5, 0.5, 0.5}}},
            {"fcc", 3, {{0, 0, 0}, {0.5, 0.5, 0}, {0.5, 0, 0.5}, {0, 0.5, 0.5}}},
            {"hcp",
             3,
             {{0, 0, 0}, {0.5, 0.5, 0}, {0.5, 5.0 / 6, 0.5}, {0, 1.0 / 3, 0.5}},
             {1, std::sqrt(3.0), std::sqrt(8.0 / 3)}},
            {"diamond",
             3,
             {{0, 0, 0},
              {0, 0.5, 0.5},
              {0.5, 0, 0.5},
              {0.5, 0.5, 0},
              {0.25, 0.25, 0.25},
              {0.25, 0.75, 0.75},
              {0.75, 0.25, 0.75},
              {0.75, 0.75, 0.25}}},
            {"sq", 2, {{0, 0, 0}}},
            {"sq2", 2, {{0, 0, 0}, {0.5, 0.5, 0}}},
            {"hex", 2, {{0, 0, 0}, {0.5, 0.5, 0}}, {1, std::sqrt(3.0), 1}},
            {"custom", 0, {}}};
}

Action parse_lattice(Arguments& arguments) {
    constexpr Interval within_cell{0, 1 - 1e-16, "from 0 to below 1"};
    const std::vector<LatticeStyle> styles = lattice_styles();
    const LatticeStyle& style =
        styles[arguments.choice("style", column_of(styles, &LatticeStyle::name))];
    LatticePlan plan{
        .scale = arguments.real("the scale", positive), .basis = style.basis, .spacing = {}};
    for (int axis = 0; axis < 3; ++axis) plan.edges[axis][axis] = style.edges[axis];
    const auto custom = [&](std::string_view what, const Interval& allowed = any_real) {
        if (style.name != "custom")
            arguments.refuse(fmt::format("{} is for the style custom", what));
        return arguments.triple(what, allowed);
    };
    arguments.keywords({{"origin", [&] { plan.origin = arguments.triple("origin", within_cell); }},
                        {"orient",
                         [&] {
                             const int axis = arguments.axis();
                             plan.orientation[axis] = arguments.triple("orient");
                         }},
                        {"spacing", [&] { plan.spacing = arguments.triple("spacing", positive); }},
                        {"a1", [&] { plan.edges[0] = custom("a1"); }},
                        {"a2", [&] { plan.edges[1] = custom("a2"); }},
                        {"a3", [&] { plan.edges[2] = custom("a3"); }},
                        {"basis", [&] { plan.basis.push_back(custom("basis", within_cell)); }}});
    if (style.name == "custom" && plan.basis.empty()) arguments.refuse("custom needs a basis");
    return [=](Session& session) {
        World& world = session.world;
        if (style.dimensions != 0 && style.dimensions != world.box.dimensions) {
            fault("lattice: {} is for {} dimensions", style.name, style.dimensions);
        }
        world.lattice = Lattice(plan, world.box.dimensions, world.is_reduced());
    };
}

/// A new low and high along an axis.
std::function<void(Extent&, const Triple&)> parse_new_bounds(Arguments& arguments, int axis) {
    const std::size_t style = arguments.choice("change", {"final", "delta", "scale"});
    const double first =
        style == 2 ? arguments.real("the factor", positive) : arguments.real("the lower bound");
    const double second = style == 2 ? 0 : arguments.real("the upper bound");
    return [=](Extent& bounds, const Triple& unit) {
        double& low = bounds.low[axis];
        double& high = bounds.high[axis];
        const double growth = (first - 1) * (high - low) / 2;
        low = (style == 0 ? 0 : low) + (style == 2 ? -growth : first * unit[axis]);
        high = (style == 0 ? 0 : high) + (style == 2 ? growth : second * unit[axis]);
    };
}

Action parse_change_box(Arguments& arguments) {
    const std::string group = arguments.word("the group");
    std::vector<std::function<void(Extent&, const Triple&)>> changes;
    std::optional<Faces> faces;
    bool remaps = false;
    bool in_lattice_units = true;
    const auto along = [&](int axis) {
        return [&, axis] {
            if (remaps) arguments.refuse("remap must follow all changes of the bounds");
            changes.push_back(parse_new_bounds(arguments, axis));
        };
    };
    arguments.keywords({{"x", along(0)},
                        {"y", along(1)},
                        {"z", along(2)},
                        {"boundary", [&] { faces = parse_faces(arguments); }},
                        {"remap", [&] { remaps = true; }},
                        {"units", [&] { in_lattice_units = parse_units(arguments); }}});
    return [=](Session& session) {
        const Groups remapped = session.group(group) & (remaps ? ~0U : 0);
        const Box old = session.box();
        Extent bounds{old.low, old.high};
        for (const auto& change : changes) change(bounds, unit_lengths(session, in_lattice_units));
        Box& box = session.world.box;
        box.faces = faces.value_or(box.faces);
        session.make_box(bounds, session.world.types);
        for (Particle& particle : session.world.bed.edit()) {
            for (int axis = 0; axis < 3 && particle.is_in(remapped); ++axis) {
                const double share = (particle.position[axis] - old.low[axis]) / old.length(axis);
                particle.position[axis] =
                    bounds.low[axis] + share * (bounds.high[axis] - bounds.low[axis]);
            }
            box.admit(particle);
        }
        session.box_may_lag = true;
    };
}

constexpr auto box_table = std::to_array<Command>({
    {"units", Command::before_box, parse_units_command},
    {"dimension", Command::before_box, parse_dimension},
    {"atom_style", Command::before_box, parse_atom_style},
    {"boundary", Command::before_box, parse_boundary},
    {"create_box", Command::before_box, parse_create_box},
    {"lattice", Command::aside, parse_lattice},
    {"change_box", Command::in_box, parse_change_box},
});

}  // namespace

std::span<const Command> box_commands() { return box_table; }

}  // namespace whorl::grains

// Units, the box, lattices and regions.
#include <algorithm>
#include <cmath>

#include "grains/commands/command.h"
#include "grains/script/names.h"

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

Action parse_boundary(Arguments& arguments) {
    decltype(Box::faces) faces{};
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
    return [=](Session& session) { session.world.box.faces = faces; };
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

/// A region's shape, given the lengths that 1 stands for.
using Shaper = std::function<Region(Session&, const Triple&)>;

/// Two numbers, each perhaps INF or EDGE.
std::function<Between(Session&, const Triple&)> parse_bounds(Arguments& arguments, int axis) {
    std::array<std::optional<double>, 2> lengths;
    std::array<bool, 2> is_edge{};
    for (int side = 0; side < 2; ++side) {
        is_edge[side] = arguments.accept("EDGE");
        if (is_edge[side] || arguments.accept("INF")) continue;
        lengths[side] = arguments.real(fmt::format("{}{}", "xyz"[axis], side == 0 ? "lo" : "hi"));
    }
    return [=](Session& session, const Triple& unit) {
        Between bounds{lengths[0] ? *lengths[0] * unit[axis] : -endless,
                       lengths[1] ? *lengths[1] * unit[axis] : endless};
        if (is_edge[0]) bounds.low = session.box().low[axis];
        if (is_edge[1]) bounds.high = session.box().high[axis];
        if (bounds.low > bounds.high) fault<BadValue>("region: {0}lo is above {0}hi", "xyz"[axis]);
        return bounds;
    };
}

Triple in_units(Triple lengths, const Triple& unit) {
    for (int axis = 0; axis < 3; ++axis) lengths[axis] *= unit[axis];
    return lengths;
}

Shaper parse_block(Arguments& arguments) {
    const std::array sides{parse_bounds(arguments, 0), parse_bounds(arguments, 1),
                           parse_bounds(arguments, 2)};
    return [=](Session& session, const Triple& unit) {
        Extent bounds;
        for (int axis = 0; axis < 3; ++axis) {
            const Between side = sides[axis](session, unit);
            bounds.low[axis] = side.low;
            bounds.high[axis] = side.high;
        }
        return Region::block(bounds);
    };
}

Shaper parse_cone(Arguments& arguments, bool is_cylinder) {
    const int axis = arguments.axis();
    Triple centre{};
    for (int other = 0; other < 3; ++other) {
        if (other != axis) centre[other] = arguments.real("the centre");
    }
    const double low_radius = arguments.real("the radius", is_cylinder ? positive : not_negative);
    const double high_radius =
        is_cylinder ? low_radius : arguments.real("the upper radius", not_negative);
    return [=, length = parse_bounds(arguments, axis)](Session& session, const Triple& unit) {
        Extent ends{in_units(centre, unit), in_units(centre, unit)};
        const Between bounds = length(session, unit);
        ends.low[axis] = bounds.low;
        ends.high[axis] = bounds.high;
        const double across = unit[axis == 0 ? 1 : 0];
        return Region::cone(axis, ends, low_radius * across, high_radius * across);
    };
}

Shaper parse_sphere(Arguments& arguments) {
    const Triple centre = arguments.triple("the centre");
    return [=, radius = arguments.real("the radius", not_negative)](Session& /*session*/,
                                                                    const Triple& unit) {
        return Region::sphere(in_units(centre, unit), radius * unit[0]);
    };
}

Shaper parse_plane(Arguments& arguments) {
    const Triple point = arguments.triple("the point");
    const Triple normal = arguments.triple("the normal");
    if (normal == Triple{}) arguments.refuse("the normal is zero");
    return [=](Session& /*session*/, const Triple& unit) {
        return Region::half_space(in_units(point, unit), in_units(normal, unit));
    };
}

Shaper parse_join(Arguments& arguments, bool intersects) {
    std::vector<std::string> names(arguments.integer("the number of regions", 2, 1000));
    for (std::string& name : names) name = arguments.word("a region");
    return [=](Session& session, const Triple& /*unit*/) {
        std::vector<Region> parts(names.size());
        std::ranges::transform(names, parts.begin(), std::bind_front(&Session::region, &session));
        return Region::join(parts, intersects);
    };
}

Action parse_region(Arguments& arguments) {
    const std::string name = arguments.word("the name");
    Shaper shaper;
    arguments.drop_suffix();
    arguments.branch("style", {{"block", [&] { shaper = parse_block(arguments); }},
                               {"cylinder", [&] { shaper = parse_cone(arguments, true); }},
                               {"cone", [&] { shaper = parse_cone(arguments, false); }},
                               {"sphere", [&] { shaper = parse_sphere(arguments); }},
                               {"plane", [&] { shaper = parse_plane(arguments); }},
                               {"union", [&] { shaper = parse_join(arguments, false); }},
                               {"intersect", [&] { shaper = parse_join(arguments, true); }},
                               {"delete", [] {}}});
    bool in_lattice_units = true;
    bool is_outside = false;
    arguments.keywords({{"units", [&] { in_lattice_units = parse_units(arguments); }},
                        {"side", [&] {
                             is_outside = arguments.choice("side", {"in", "out"}) == 1;
                         }}});
    return [=](Session& session) {
        auto& regions = session.world.regions;
        if (!shaper) {
            named(regions, name, "region");
            regions.erase(name);
            return;
        }
        if (regions.contains(name))
            fault("the region {0} exists; 'region {0} delete' removes it", name);
        const Region region = shaper(session, unit_lengths(session, in_lattice_units));
        regions.emplace(name, is_outside ? region.outside() : region);
    };
}

constexpr auto box_table = std::to_array<Command>({
    {"units", Command::before_box, parse_units_command},
    {"dimension", Command::before_box, parse_dimension},
    {"atom_style", Command::before_box, parse_atom_style},
    {"boundary", Command::before_box, parse_boundary},
    {"create_box", Command::before_box, parse_create_box},
    {"lattice", Command::aside, parse_lattice},
    {"region", Command::aside, parse_region},
});

}  // namespace

std::span<const Command> box_commands() { return box_table; }

}  // namespace whorl::grains

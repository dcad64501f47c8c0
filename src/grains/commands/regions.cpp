// The command `region`.
#include <algorithm>

#include "grains/commands/command.h"
#include "grains/script/names.h"

namespace whorl::grains {
namespace {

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
    const Triple normal = parse_direction(arguments, "the normal");
    return [=](Session& /*session*/, const Triple& unit) {
        return Region::half_space(in_units(point, unit), in_units(normal, unit));
    };
}

Shaper parse_join(Arguments& arguments, bool intersects) {
    std::vector<std::string> names(arguments.integer("the number of regions", 2, 1000));
    for (std::string& name : names) name = arguments.word("a region");
    return [=](Session& session, const Triple& /*unit*/) {
        std::vector<Region> parts(names.size());
        std::ranges::transform(names, parts.begin(), [&](const std::string& name) {
            return named(session.world.regions, name, "region");
        });
        return Region::join(parts, intersects);
    };
}

struct RegionOptions {
    bool in_lattice_units = true, is_outside = false;
    unsigned open_faces = 0;
    std::optional<RegionMotion> motion;
};

RegionOptions parse_region_options(Arguments& arguments, std::string_view style) {
    RegionOptions options;
    const auto motion = [&]() -> RegionMotion& {
        if (style == "union" || style == "intersect")
            arguments.refuse("a union or an intersection cannot move, but its parts can");
        return options.motion ? *options.motion : options.motion.emplace();
    };
    const auto parse_rotate = [&] {
        if (!arguments.peek().starts_with("v_")) arguments.setting("the angle").refuse("v_name");
        motion().angle = parse_value(arguments, "the angle");
        motion().point = arguments.triple("the point");
        motion().axis = parse_direction(arguments, "the axis");
    };
    const auto parse_open = [&] {
        const bool has_faces = style == "block" || style == "cylinder" || style == "cone";
        const auto face = arguments.integer("the face", 1, has_faces && style != "block" ? 3 : 6);
        if (has_faces) options.open_faces |= 1U << (face - 1);
    };
    arguments.keywords(
        {{"units", [&] { options.in_lattice_units = parse_units(arguments); }},
         {"side",
          [&] {
              options.is_outside = arguments.choice("side", {"in", "out"}) == 1;
          }},
         {"move", [&] { motion().shift = parse_variables_or_null(arguments, "a displacement"); }},
         {"rotate", parse_rotate},
         {"open", parse_open}});
    return options;
}

Action parse_region(Arguments& arguments) {
    const std::string name = arguments.word("the name");
    Shaper shaper;
    arguments.drop_suffix();
    const std::string style(arguments.peek());
    arguments.branch("style", {{"block", [&] { shaper = parse_block(arguments); }},
                               {"cylinder", [&] { shaper = parse_cone(arguments, true); }},
                               {"cone", [&] { shaper = parse_cone(arguments, false); }},
                               {"sphere", [&] { shaper = parse_sphere(arguments); }},
                               {"plane", [&] { shaper = parse_plane(arguments); }},
                               {"union", [&] { shaper = parse_join(arguments, false); }},
                               {"intersect", [&] { shaper = parse_join(arguments, true); }},
                               {"delete", [] {}}});
    return [=, options = parse_region_options(arguments, style)](Session& session) {
        auto& regions = session.world.regions;
        // A wall looks its region up when a run begins.
        session.rules_have_changed |= std::ranges::any_of(session.world.fixes, [&](const Fix& fix) {
            const auto* wall = std::get_if<Wall>(&fix.what);
            return wall != nullptr && wall->region == name;
        });
        if (!shaper) {
            named(regions, name, "region");
            regions.erase(name);
            return;
        }
        if (regions.contains(name))
            fault("the region {0} exists; 'region {0} delete' removes it", name);
        const Triple unit = unit_lengths(session, options.in_lattice_units);
        Region region = shaper(session, unit);
        region.terms.back().open_faces = options.open_faces;
        if (std::optional<RegionMotion> motion = options.motion) {
            motion->point = in_units(motion->point, unit);
            region = region.moving(*motion);
        }
        regions.emplace(name, options.is_outside ? region.outside() : region);
    };
}

constexpr auto region_table = std::to_array<Command>({{"region", Command::aside, parse_region}});

}  // namespace

std::span<const Command> region_commands() { return region_table; }

}  // namespace whorl::grains

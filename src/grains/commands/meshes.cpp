// Walls from STL files, and their motion.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "grains/commands/laws.h"
#include "grains/commands/walls.h"
#include "grains/script/names.h"
#include "grains/wall_setup.h"

namespace whorl::grains {
namespace {

int parse_surface_label(Arguments& arguments, std::string_view what) {
    return static_cast<int>(arguments.integer(what, 1, most_surface_labels));
}

void parse_mesh_input(Arguments& arguments, Surface& surface) {
    arguments.choice("source", {"stl"});
    Surface::Input& input = surface.inputs.emplace_back();
    input.type = parse_surface_label(arguments, "the type");
    input.molecule = parse_surface_label(arguments, "the molecule");
    input.file = arguments.word("the file");
    surface.types = std::max(surface.types, input.type);
    surface.most_molecule = std::max(surface.most_molecule, input.molecule);
}

/// Units are the likeliest cause of both.
void check_mesh_size(Session& session, const Surface& surface, const std::string& file) {
    const io::Stl& stl = session.read_mesh(file);
    if (stl.without_area > 0) {
        session.files.warn(fmt::format("{}: {} of its {} triangles have no area, and are dropped",
                                       file, stl.without_area,
                                       stl.without_area + stl.triangles.size()));
    }
    const Triple first = surface.placed(stl.triangles[0][0]);
    Extent mesh{first, first};
    for (const io::Stl::Corners& corners : stl.triangles) {
        for (const Triple& corner : corners)
            mesh = hull_of(mesh, {surface.placed(corner), surface.placed(corner)});
    }
    const Extent box{session.world.box.low, session.world.box.high};
    const double size = norm(difference(mesh.high, mesh.low));
    const double room = norm(difference(box.high, box.low));
    if (size > 20 * room || size < room / 50) {
        session.files.warn(
            fmt::format("{}: the mesh is {:.3g} across and the box {:.3g}; if their units differ, "
                        "'scale FACTOR' "
                        "converts the mesh, as 'scale 0.001' does from millimetres to metres",
                        file, size, room));
    } else if (overlap_of(mesh, box).is_empty() && !session.world.box.follows_particles()) {
        session.files.warn(
            fmt::format("{}: the mesh lies outside the box; 'shift X Y Z' moves it", file));
    }
}

double parse_rate(Arguments& arguments) {
    const double period = arguments.real("the period");
    if (period == 0) arguments.refuse("the period is zero");
    return 2 * std::numbers::pi / period;
}

void parse_turning(Arguments& arguments, Drive& drive) {
    drive.point = arguments.triple("the point");
    drive.axis = parse_direction(arguments, "the axis");
    drive.turning_rate = parse_rate(arguments);
}

Drive parse_drive(Arguments& arguments) {
    Drive drive;
    const auto numbers = [&](std::string_view what) {
        Triple given{};
        for (double& one : given) one = arguments.real_or_null(what).value_or(0);
        return given;
    };
    const auto parse_variables = [&] {
        drive.shifts = parse_variables_or_null(arguments, "a displacement");
        drive.speeds = parse_variables_or_null(arguments, "a velocity");
        for (int axis = 0; axis < 3; ++axis) {
            if (drive.shifts[axis].variable.empty() && !drive.speeds[axis].variable.empty())
                arguments.refuse("a velocity needs the variable of its displacement too");
        }
    };
    arguments.branch("motion", {{"none", [] {}},
                                {"linear", [&] { drive.velocity = numbers("the velocity"); }},
                                {"wiggle",
                                 [&] {
                                     drive.amplitude = numbers("the amplitude");
                                     drive.wiggle_rate = parse_rate(arguments);
                                 }},
                                {"rotate", [&] { parse_turning(arguments, drive); }},
                                {"transrot",
                                 [&] {
                                     drive.velocity = numbers("the velocity");
                                     parse_turning(arguments, drive);
                                 }},
                                {"variable", parse_variables}});
    return drive;
}

using SurfaceChange = std::function<void(Surface&, Session&)>;

void check_surface_label(std::int64_t label, int most, std::string_view what,
                         std::string_view keyword) {
    if (label > most)
        fault("the surface has no {} {}, only 1 to {}; '{} {}' in its fix makes room for it", what,
              label, most, keyword, label);
}

SurfaceChange parse_mesh_move(Arguments& arguments) {
    std::vector<TypeRange> ranges;
    const std::string list = arguments.word("the molecules");
    for (const std::string_view part : split(list, ',')) {
        Arguments one({"fix_modify", std::string(part)}, arguments.where());
        ranges.push_back(parse_range(one, "a molecule"));
    }
    return [ranges, drive = parse_drive(arguments)](Surface& surface, Session& session) {
        for (const TypeRange& range : ranges)
            check_surface_label(range[0], surface.most_molecule, "molecule", "smaxmol");
        for (int molecule = 1; molecule <= surface.most_molecule; ++molecule) {
            if (std::ranges::none_of(ranges, std::bind_front(is_among, molecule))) continue;
            const auto present = surface.drives.find(molecule);
            const Placement here = present == surface.drives.end()
                                       ? Placement()
                                       : placement_of(session, present->second);
            surface.set_drive(molecule, drive, here, session.world.time_at(session.world.step));
        }
    };
}

SurfaceChange parse_relabelling(Arguments& arguments, bool of_type) {
    const int label = parse_surface_label(arguments, of_type ? "the type" : "the molecule");
    return [=, name = arguments.word("the region")](Surface& surface, Session& session) {
        if (of_type) check_surface_label(label, surface.types, "type", "smaxtype");
        if (!of_type) check_surface_label(label, surface.most_molecule, "molecule", "smaxmol");
        Region region = named(session.world.regions, name, "region");
        for (Region::Term& term : region.terms) term.motion.reset();
        surface.relabel({region, of_type ? label : 0, of_type ? 0 : label});
    };
}

}  // namespace

FixMaker parse_mesh_wall(Arguments& arguments, const std::string& id) {
    Wall wall;
    wall.shape.shape = WALL_MESH;
    Surface& surface = wall.surface.emplace();
    const auto parse_model = [&] {
        surface.models.push_back(
            {parse_range(arguments, "a type of particle"),
             parse_range(arguments, "a type of surface"),
             parse_wall_law(arguments, {"input", "model", "smaxtype", "smaxmol", "flat", "neighbor",
                                        "scale", "shift", "contacts"})});
    };
    const auto raise = [&](int& most) {
        most = std::max(most, parse_surface_label(arguments, "the number"));
    };
    arguments.keywords(
        {{"input", [&] { parse_mesh_input(arguments, surface); }},
         {"model", parse_model},
         {"smaxtype", [&] { raise(surface.types); }},
         {"smaxmol", [&] { raise(surface.most_molecule); }},
         {"flat",
          [&] {
              surface.flat = arguments.real("the angle", {0, 90, "from 0 to 90 degrees"});
          }},
         {"neighbor",
          [&] {
              arguments.choice("search", {"bin", "nsq"});
          }},
         {"scale",
          [&] {
              surface.scale = arguments.real("the factor", {1e-12, 1e12, "from 1e-12 to 1e12"});
          }},
         {"shift",
          [&] {
              surface.shift = arguments.triple("the shift", {-1e12, 1e12, "from -1e12 to 1e12"});
          }},
         {"contacts", [&] { wall.lists_contacts = true; }}});
    if (surface.inputs.empty()) arguments.refuse("'input stl TYPE MOLECULE FILE' is missing");
    if (surface.models.empty()) arguments.refuse("'model TYPES SURFACE_TYPES LAW' is missing");
    return [wall, id, given = surface](Session& session, Groups /*group*/) {
        if (session.world.box.dimensions != 3) fault("fix surface/global: an STL file is for 3D");
        for (const Surface::Model& model : given.models) {
            static_cast<void>(session.checked_type(model.grain_types[0]));
            check_surface_label(model.surface_types[0], given.types, "type", "smaxtype");
        }
        for (const Surface::Input& input : given.inputs)
            check_mesh_size(session, given, input.file);
        return installed(wall, id, session.world);
    };
}

Action parse_fix_modify(Arguments& arguments) {
    const std::string id = arguments.word("the ID");
    std::vector<SurfaceChange> changes;
    arguments.keywords(
        {{"move", [&] { changes.push_back(parse_mesh_move(arguments)); }},
         {"type/region", [&] { changes.push_back(parse_relabelling(arguments, true)); }},
         {"mol/region", [&] { changes.push_back(parse_relabelling(arguments, false)); }}});
    return [=](Session& session) {
        auto* wall = std::get_if<Wall>(&with_id(session.world.fixes, id, "fix")->what);
        if (!wall || !wall->surface)
            fault("fix_modify: the fix {} is not of the style surface/global", id);
        for (const SurfaceChange& change : changes) change(*wall->surface, session);
    };
}

}  // namespace whorl::grains

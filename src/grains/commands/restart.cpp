// Restart files: the particles, the box, the groups, the laws of pairs and all contacts' history.
#include <nlohmann/json.hpp>

#include "grains/commands/command.h"
#include "grains/output/saved.h"
#include "grains/setup.h"
#include "io/checkpoint_file.h"
#include "io/pieces.h"
#include "io/seal.h"
#include "whorl/version.h"

namespace whorl::grains {
namespace {

constexpr const char* restart_kind = "a restart file of grains";

void keep_restart(Archive& archive, World& world, std::map<std::string, WallLegacy>& walls,
                  WallRooms& rooms) {
    world.keep_lasting(archive);
    archive("walls", walls)("rooms", rooms);
}

/// With those that an earlier restart file has left, and no fix has taken yet.
std::map<std::string, WallLegacy> legacies_of(Session& session) {
    std::map<std::string, WallLegacy> legacies = session.world.legacies;
    for (const Fix& fix : session.world.fixes) {
        const auto* wall = std::get_if<Wall>(&fix.what);
        if (!wall) continue;
        WallLegacy& legacy = legacies[fix.id] = {fix.style};
        if ((fix.wall_bit() & session.world.kept_walls) != 0) legacy.slot = wall->shape.slot;
        if (!wall->surface) continue;
        for (const auto& [molecule, drive] : wall->surface->drives) {
            legacy.placements[molecule] = placement_of(session, drive);
            legacy.drives[molecule] = drive;
            legacy.drives[molecule].start_time -= session.world.time_at(session.world.step);
        }
    }
    return legacies;
}

void write_restart(Session& session, const std::filesystem::path& path) {
    World& world = session.world;
    const Box& box = session.box();
    const Particles& particles = world.bed.view();
    std::map<std::string, WallLegacy> walls = legacies_of(session);
    Engine& engine = world.bed.engine();
    Rules rules = rules_of_pairs(world);
    rules.wall_rooms = engine.wall_rooms();
    for (const auto& [id, wall] : walls) rules.kept_walls |= wall.slot ? 1U << *wall.slot : 0;

    Memento memento{.tables = {{history_table, engine.history(rules)}}};
    memento.notes = {{"identity", {{"kind", restart_kind}}},
                     {"solver", Archive::write([&](Archive& archive) {
                          keep_restart(archive, world, walls, rules.wall_rooms);
                      })}};
    io::Snapshot state;
    state.step = world.step;
    state.time = world.time_at(world.step);
    state.dt = world.dt;
    state.spheres = spheres_of(particles, box);
    state.memento = &memento;
    io::write_state(path, state, {}, {}, {std::string(version()), session.origin, {}, true},
                    world.bed.ranks());
}

void read_restart(Session& session, const std::filesystem::path& path) try {
    World& world = session.world;
    if (!io::looks_sealed(path)) {
        fault(
            "{} is not from Whorl's write_restart. A saved state goes to --initial, and 'lmp "
            "-restart2data' turns LAMMPS's restart files into data files, without their history",
            path.string());
    }
    io::require_undamaged(path, world.bed.ranks());
    const io::CheckpointFile file(path);
    if (file.run_notes().at("identity").at("kind") != restart_kind)
        fault("{} is a checkpoint, not a restart file; --resume goes on from it", path.string());

    WallRooms rooms{};
    Archive::read(file.notes(),
                  [&](Archive& archive) { keep_restart(archive, world, world.legacies, rooms); });
    world.skin = world.units.skin;
    world.keeps_pairs = true;
    world.kept_walls = ~0U;
    world.bed.edit() = read_saved_particles(path, world.bed.ranks());
    if (session.mode != Session::Mode::real) return;
    Rules rules = rules_of_pairs(world);
    rules.wall_rooms = rooms;
    session.engine->foresee(rules.periods);
    world.bed.hand_over().adopt(file, std::move(rules));
} catch (const Json::exception&) {
    fault("{} is not from Whorl's write_restart", path.string());
}

Action parse_write_restart(Arguments& arguments) {
    const std::string name = arguments.word("the file");
    if (name.find('%') != std::string::npos)
        arguments.refuse(
            "a % in the name is not supported; several ranks write their own pieces anyway");
    return [=](Session& session) {
        const auto path = session.files.to_write_readable(name_at_step(name, session.world.step),
                                                          Files::Kind::data);
        if (!path.empty()) write_restart(session, path);
    };
}

Action parse_read_restart(Arguments& arguments) {
    const std::string name = arguments.word("the file");
    arguments.keywords({{"remap", [] {}}, {"noremap", [] {}}});
    return [=](Session& session) {
        const std::filesystem::path path = session.files.to_read(name, Files::Kind::data);
        if (!path.empty()) return read_restart(session, path);
        session.mode = Session::Mode::skim;
    };
}

constexpr auto restart_table = std::to_array<Command>({
    {"write_restart", Command::in_box, parse_write_restart},
    {"read_restart", Command::before_box, parse_read_restart},
});

}  // namespace

std::span<const Command> restart_commands() { return restart_table; }

}  // namespace whorl::grains

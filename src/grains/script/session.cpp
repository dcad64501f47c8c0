#include "grains/script/session.h"

#include <utility>

#include "grains/script/names.h"
#include "grains/script/quantities.h"

namespace whorl::grains {
namespace {

Lines lines_of(const std::string& name, std::string_view text) {
    return std::make_shared<const std::vector<Line>>(logical_lines(name, text));
}

}  // namespace

Session::Session(const Input& input, Files its_files, std::shared_ptr<Readings> its_readings,
                 Engine* its_engine)
    : origin(input),
      mode(its_engine ? Mode::real : Mode::rehearsal),
      engine(its_engine),
      files(std::move(its_files)),
      cursor(lines_of(input.name, input.text)),
      world(engine, *input.ranks),
      readings(std::move(its_readings)) {
    for (const auto& [key, value] : input.overrides) {
        if (key == log_key) {
            first_log = value == "none" ? std::nullopt : std::optional(value);
        } else if (key == echo_key) {
            files.set_echo(value);
        } else if (key.ends_with('+')) {
            variables.extend(key.substr(0, key.size() - 1), value);
        } else {
            variables.remove(key);
            variables.define(key, {.style = Variable::Style::index, .texts = {value}});
        }
    }
}

void Session::keep(Archive& archive) {
    archive("files", files)("cursor", cursor)("variables", variables)("world", world);
    archive("rules_have_changed", rules_have_changed)("box_may_lag", box_may_lag);
    archive("exit_status", exit_status);
}

Groups Session::group(const std::string& name) const { return named(world.groups, name, "group"); }

const Region& Session::region(const std::string& name) {
    Region& found = named(world.regions, name, "region");
    for (Region::Term& term : found.terms) {
        if (!term.motion) continue;
        const Evaluate now = values_at(world.step);
        term.placement = term.motion->at(now, now, world.dt).placement();
    }
    return found;
}

Evaluate Session::values_at(std::int64_t step) {
    return [this, step](const Value& value) {
        return value.variable.empty() ? value.number
                                      : Quantities(*this, step).of_variable(value.variable);
    };
}

Groups Session::make_group(const std::string& name) {
    if (world.groups.contains(name)) return world.groups[name];
    Groups taken = 0;
    for (const auto& [other, bit] : world.groups) taken |= bit;
    if (~taken == 0) fault("there may be 32 groups at most; 'group NAME delete' removes one");
    return world.groups[name] = ~taken & (taken + 1);
}

void Session::make_box(const Extent& bounds, int types) {
    if (!world.has_spheres)
        fault("'atom_style sphere' must come before the box; no other style is supported");
    if (world.box.dimensions == 2 && !world.box.is_periodic(2))
        fault("in 2D the boundary along z must be p");
    world.box.set_bounds(bounds);
    world.types = types;
}

void Session::require_box() const {
    if (!world.has_box()) fault("there is no box yet; read_data or create_box makes it");
}

int Session::checked_type(std::int64_t type) const {
    if (type < 1 || type > world.types) {
        fault("there is no type {}; the box was made for 1 to {}", type, world.types);
    }
    return static_cast<int>(type);
}

const Box& Session::box() {
    require_box();
    if (box_is_unknown()) line_is_guess = true;
    if (box_may_lag && world.box.follows_particles()) world.box.follow(world.bed.extent());
    box_may_lag = false;
    return world.box;
}

Bed& Session::bed() {
    if (is_ahead) line_is_guess = true;
    return world.bed;
}

Totals Session::totals(Groups group) {
    if (mode == Mode::real) return world.bed.engine().totals(group);
    line_is_guess = true;
    return {};
}

Lines Session::read_script(const std::string& name) {
    const std::filesystem::path path = files.to_read(name, Files::Kind::text);
    if (path.empty()) {
        mode = Mode::skim;
        return nullptr;
    }
    if (files.has_written(name)) {
        Lines lines = lines_of(path, read_text(path));
        files.settle();
        return lines;
    }
    Lines& lines = readings->scripts[path];
    if (!lines) lines = lines_of(path, read_text(path));
    return lines;
}

const io::Stl& Session::read_mesh(const std::string& name) {
    if (files.has_written(name)) fault("the mesh {} cannot be a file that the script writes", name);
    const std::filesystem::path path = files.to_read(name, Files::Kind::text);
    if (!readings->meshes.contains(path)) readings->meshes.emplace(path, io::read_stl(path));
    return readings->meshes[path];
}

std::optional<DataFile> Session::read_data(const std::string& name) {
    const std::filesystem::path path = files.to_read(name, Files::Kind::data);
    if (path.empty()) {
        mode = Mode::skim;
        return std::nullopt;
    }
    if (mode == Mode::real) {
        auto kept = readings->data.extract(path);
        const bool is_fresh = kept && !files.has_written(name);
        return is_fresh ? std::move(kept.mapped()) : read_data_file(path, world.bed.ranks());
    }
    if (readings->data.contains(path)) return readings->data[path];
    DataFile data = read_data_file(path, world.bed.ranks());
    if (readings->data.empty()) readings->data[path] = data;
    return data;
}

}  // namespace whorl::grains

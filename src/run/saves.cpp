#include "run/saves.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <string_view>
#include <system_error>
#include <utility>

#include "core/file.h"
#include "core/text.h"
#include "io/openpmd.h"
#include "io/table.h"
#include "io/xdmf.h"
#include "run/link_files.h"
#include "view/links.h"
#include "view/picture.h"
#include "view/spheres.h"
#include "whorl/version.h"

namespace whorl::runner {
namespace {

namespace fs = std::filesystem;

bool is_state(const fs::path& save) { return lower_case(save.extension().native()) == ".h5"; }
bool is_picture(const fs::path& save) { return lower_case(save.extension().native()) == ".png"; }
bool is_table(const fs::path& save) { return lower_case(save.extension().native()) == ".csv"; }

bool is_series(const fs::path& save) {
    return save.filename().native().find('*') != std::string::npos;
}

fs::path at_step(fs::path pattern, std::string_view step) {
    if (!is_series(pattern)) return pattern;
    std::string name = pattern.filename();
    return pattern.replace_filename(name.replace(name.find('*'), 1, step));
}

[[noreturn]] void refuse(const fs::path& save, std::string_view cause) {
    throw InputError(fmt::format("--save {}: {}", save.string(), cause));
}

/// Whether `pattern` names `file`, or if that exists, does so at any step.
bool would_overwrite(const fs::path& pattern, const fs::path& file) {
    std::error_code absent;
    if (pattern.lexically_normal() == file.lexically_normal()) return true;
    const fs::path target = fs::canonical(file, absent);
    if (absent) return false;
    const std::string name = target.filename();
    const std::string wanted = pattern.filename();
    std::string step;
    if (is_series(pattern) && name.size() >= wanted.size()) {
        step = name.substr(wanted.find('*'), name.size() - wanted.size() + 1);
        if (!parse_integer(step)) return false;
    }
    return fs::equivalent(fs::weakly_canonical(at_step(pattern, step), absent), target, absent);
}

void check_suffix(const fs::path& save, const Simulation& simulation) {
    const std::optional<LinkLoads> network = simulation.link_loads();
    if (!network) {
        if (is_state(save) || is_picture(save) || (is_table(save) && simulation.has_spheres()))
            return;
        refuse(save, fmt::format("unknown suffix; use .h5 for the state{} or .png for a picture",
                                 simulation.has_spheres() ? ", .csv for a table" : ""));
    }
    if (is_picture(save) && network->radices.empty()) {
        refuse(save, "only a mesh or a torus has a heat map; .csv lists the load of every channel");
    }
    if (!is_picture(save) && !is_table(save)) {
        refuse(save,
               "unknown suffix; use .csv for the load of every channel or .png for a heat map");
    }
}

void check_save(const fs::path& save, const RunOptions& options, std::vector<fs::path> sources) {
    if (std::ranges::count(save.native(), '*') > (is_series(save) ? 1 : 0)) {
        refuse(save, "* may stand once, in the file's own name");
    }
    if (is_series(save) && options.every == 0) {
        refuse(save, "* stands for the step; say how often with --every N");
    }
    const fs::path pattern = options.out / save;
    if (std::error_code absent; fs::is_directory(pattern, absent)) refuse(save, "this is a folder");
    sources.insert(sources.end(), {options.input, options.initial});
    for (const fs::path& source : sources) {
        if (would_overwrite(pattern, source) ||
            (is_state(save) && would_overwrite(io::xdmf_path(pattern), source))) {
            refuse(save,
                   fmt::format(
                       "this would overwrite {}{}",
                       source == options.input || source == options.initial ? "the input " : "",
                       source.string()));
        }
    }
}

Field pictured_field(const RunOptions& options, const std::vector<Field>& fields) {
    if (options.field.empty()) return fields.empty() ? Field{} : fields.front();
    if (fields.empty())
        throw InputError("--field: a network's picture always shows the load of its links");
    if (std::ranges::none_of(options.saves, is_picture)) {
        throw InputError("--field chooses what pictures show; add --save NAME.png");
    }
    std::vector<std::string_view> names;
    for (const Field& field : fields) {
        if (field.name == options.field) return field;
        names.emplace_back(field.name);
    }
    throw InputError(fmt::format("--field {}: no such field{}; use {}", options.field,
                                 suggestion(options.field, names), alternatives(names)));
}

}  // namespace

Saves::Saves(const RunOptions& options, Input input, Simulation& simulation)
    : simulation_(simulation),
      input_(std::move(input)),
      out_(options.out),
      pictured_(pictured_field(options, simulation.fields())) {
    for (const fs::path& save : options.saves) {
        check_suffix(save, simulation);
        check_save(save, options, simulation.named_files(out_));
        patterns_.push_back(out_ / save);
    }
    if (options.every != 0 && std::ranges::none_of(patterns_, is_series)) {
        throw InputError("--every needs a --save with * for the step, such as 'state_*.h5'");
    }
}

void Saves::make_folders() const {
    make_folder(out_);
    for (const fs::path& pattern : patterns_) make_folder(pattern.parent_path());
}

void Saves::extend_series() {
    const std::int64_t step = simulation_.progress().step;
    if (std::exchange(last_in_series_, step) == step) return;
    for (const fs::path& pattern : patterns_) {
        if (is_series(pattern)) write(pattern);
    }
}

void Saves::write_final() {
    extend_series();
    for (const fs::path& pattern : patterns_) {
        if (!is_series(pattern)) write(pattern);
    }
}

void Saves::write(const fs::path& pattern) const {
    const Progress now = simulation_.progress();
    const fs::path path = at_step(pattern, std::to_string(now.step));
    if (const std::optional<LinkLoads> loads = simulation_.link_loads()) {
        return is_picture(path) ? io::write_png(path, view::draw_link_loads(*loads))
                                : write_link_table(path, *loads);
    }
    io::Snapshot snapshot{.mesh = simulation_.mesh(),
                          .fields = simulation_.fields(),
                          .read = std::bind_front(&Simulation::read, &simulation_),
                          .step = now.step,
                          .time = now.time,
                          .dt = now.dt};
    if (simulation_.has_spheres()) snapshot.spheres = simulation_.spheres();
    if (is_table(path)) return io::write_sphere_table(path, *snapshot.spheres);
    if (is_picture(path)) {
        const auto draw = snapshot.spheres ? view::draw_spheres : view::draw_field;
        return io::write_png(path, draw(snapshot, pictured_));
    }
    io::write_openpmd(path, snapshot,
                      {.whorl_version = std::string(version()),
                       .input = input_,
                       .series = is_series(pattern) ? at_step(pattern.filename(), "%T") : ""});
    io::write_xdmf(path, snapshot);
}

}  // namespace whorl::runner

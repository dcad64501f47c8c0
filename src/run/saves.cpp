#include "run/saves.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <string_view>
#include <utility>

#include "analysis/request.h"
#include "core/file.h"
#include "io/openpmd.h"
#include "io/pieces.h"
#include "io/table.h"
#include "io/xdmf.h"
#include "run/checkpoint_folder.h"
#include "run/gathering.h"
#include "run/link_files.h"
#include "run/picture_options.h"
#include "run/save_names.h"
#include "view/links.h"
#include "view/state.h"
#include "whorl/version.h"

namespace whorl::runner {
namespace {

namespace fs = std::filesystem;

void check_suffix(const fs::path& save, const Simulation& simulation) {
    const std::optional<LinkLoads> network = simulation.link_loads();
    if (!network) {
        if (is_state(save) || is_picture(save) || (is_table(save) && simulation.has_spheres()))
            return;
        refuse_save(save,
                    fmt::format("unknown suffix; use .h5 for the state{} or .png for a picture",
                                simulation.has_spheres() ? ", .csv for a table" : ""));
    }
    if (is_picture(save) && network->radices.empty()) {
        refuse_save(save,
                    "only a mesh or a torus has a heat map; .csv lists the load of every channel");
    }
    if (!is_picture(save) && !is_table(save)) {
        refuse_save(
            save, "unknown suffix; use .csv for the load of every channel or .png for a heat map");
    }
}

void check_save(const fs::path& save, const RunOptions& options,
                const std::vector<fs::path>& named) {
    check_target(options.out, save, {options.input, options.initial}, named);
    const CheckpointFolder kept(options.out);
    for (const fs::path& path : {kept.newest(), kept.older(), kept.draft(), kept.damaged()}) {
        if (path.lexically_normal() == (options.out / save).lexically_normal())
            refuse_save(save, "that name is kept for checkpoints");
    }
    if (is_series(save) && options.every == 0) {
        refuse_save(save, "* stands for the step; say how often with --every N");
    }
}

}  // namespace

Saves::Saves(const RunOptions& options, Input input, Simulation& simulation, Ranks& ranks)
    : simulation_(simulation),
      ranks_(ranks),
      input_(std::move(input)),
      out_(options.out),
      style_(style_of(options, simulation.mesh(), simulation.fields())) {
    check_pictures_are_saved(options);
    for (const fs::path& save : options.saves) {
        check_suffix(save, simulation);
        check_save(save, options, simulation.named_files(out_));
        patterns_.push_back(out_ / save);
    }
    if (options.every != 0 && std::ranges::none_of(patterns_, is_series) &&
        !analysis::is_wanted(options.analysis)) {
        throw InputError(
            "--every needs a --save with * for the step, such as 'state_*.h5', or an analysis");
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

void Saves::write_final() const {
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
    if (is_table(path)) return io::write_sphere_table(path, simulation_.spheres(), ranks_);
    if (!is_picture(path))
        return write_state(path, is_series(pattern) ? at_step(pattern.filename(), "%T") : "");
    const io::Snapshot state = state_for_picture(simulation_, style_, ranks_);
    if (ranks_.is_first()) io::write_png(path, view::draw_state(state, style_));
}

void Saves::write_state(const fs::path& path, const std::string& series) const {
    const io::Snapshot whole =
        io::write_state(path, own_state(simulation_), simulation_.block(), simulation_.mesh(),
                        {std::string(version()), input_, series}, ranks_);
    if (ranks_.is_first()) io::write_xdmf(path, whole);
    ranks_.synchronise();
}

}  // namespace whorl::runner

#include "run/saved_series.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glob.h>

#include <algorithm>
#include <string>
#include <system_error>

#include "balls/initial.h"
#include "core/error.h"
#include "core/text.h"
#include "io/saved_state.h"

namespace whorl::runner {
namespace {

namespace fs = std::filesystem;

/// The quotes that `--save 'state_*.h5'` needs keep the shell from doing this.
std::vector<fs::path> files_matching(const fs::path& name) {
    if (std::error_code absent; fs::exists(name, absent)) return {name};
    glob_t found{};
    std::vector<fs::path> files{name};
    if (glob(name.c_str(), 0, nullptr, &found) == 0) {
        files.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
    }
    globfree(&found);
    return files;
}

/// All that the states of one run have in common.
std::string contents_of(const io::Snapshot& state) {
    const std::string fields =
        fmt::format("{}", fmt::join(column_of(state.fields, &Field::name), ", "));
    if (state.spheres) {
        // Grains may be poured in or lost, but balls stay.
        const Spheres& spheres = *state.spheres;
        const std::string count =
            spheres.species == balls::species ? fmt::format("{} ", spheres.count) : "";
        return fmt::format("{}{} in {}D with {}", count, spheres.species, spheres.dimensions,
                           fields);
    }
    std::vector<std::string> axes;
    for (const Axis& axis : state.mesh) {
        axes.push_back(
            fmt::format("{} cells of {} from {}", axis.cells, axis.spacing, axis.origin));
    }
    return fmt::format("{} on {}", fields, fmt::join(axes, " by "));
}

}  // namespace

SavedSeries::SavedSeries(const std::vector<fs::path>& names)
    : model_path_(files_matching(names.at(0)).front()), model_(io::open_saved_state(model_path_)) {
    for (const fs::path& name : names) {
        for (const fs::path& path : files_matching(name)) {
            const io::Snapshot state = open_matching(path);
            entries_.push_back({path, state.step, state.time});
        }
    }
    std::ranges::stable_sort(entries_, {}, &Entry::step);
    if (const auto twin = std::ranges::adjacent_find(entries_, {}, &Entry::step);
        twin != entries_.end()) {
        throw InputError(fmt::format("{} and {} both hold step {}; name only one of them",
                                     twin[0].path.string(), twin[1].path.string(), twin->step));
    }
}

io::Snapshot SavedSeries::open(std::size_t number) const {
    return open_matching(entries_[number].path);
}

std::vector<fs::path> SavedSeries::paths() const {
    std::vector<fs::path> all(size());
    std::ranges::transform(entries_, all.begin(), &Entry::path);
    return all;
}

Json SavedSeries::table() const {
    Json table;
    for (const Entry& entry : entries_) {
        table["step"].push_back(entry.step);
        table["time"].push_back(entry.time);
    }
    return table;
}

io::Snapshot SavedSeries::open_matching(const fs::path& path) const {
    io::Snapshot state = io::open_saved_state(path);
    if (contents_of(state) == contents_of(model_)) return state;
    throw InputError(
        fmt::format("{} and {} are not of one run: the first has {}; the second has {}",
                    model_path_.string(), path.string(), contents_of(model_), contents_of(state)));
}

}  // namespace whorl::runner

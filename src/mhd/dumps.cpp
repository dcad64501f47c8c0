#include "mhd/dumps.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "core/file.h"
#include "grid/volume.h"
#include "mhd/mesh_folder.h"
#include "mhd/names.h"

namespace whorl::mhd {
namespace {

namespace fs = std::filesystem;

template <class Real>
std::string_view bytes_in(const std::vector<Real>& values) {
    return {reinterpret_cast<const char*>(values.data()), std::span(values).size_bytes()};
}

void append_line(const OpenFile& open, const fs::path& path, std::string_view header,
                 std::string_view line) {
    OutputFile file = open(path, OutputFile::Mode::append);
    if (file.is_empty()) file.write(header);
    file.write(line);
    file.close();
}

/// Moves a whole snapshot out of the pending folder, and drops one that is not whole or is of
/// the `unwanted` step.
void settle_pending(const OpenFile& open, const fs::path& folder, std::int64_t unwanted = -1) try {
    const fs::path pending = folder / pending_folder;
    if (const auto entry = pending_entry(folder); entry && entry->epoch.step != unwanted) {
        const std::vector<fs::path> files(fs::directory_iterator(pending), {});
        for (const fs::path& file : files) {
            if (file.extension() == ".mesh") fs::rename(file, folder / file.filename());
        }
        append_line(open, folder / index_name, index_header, index_line(*entry));
    }
    fs::remove_all(pending);
} catch (const fs::filesystem_error& error) {
    fail_to_write(error.path1(), error.code());
}

std::string mesh_info(const Conf& conf) {
    Parameters parameters = conf.parameters;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::int64_t points = conf.problem.points[axis];
        parameters[fmt::format("AC_n{}", axis_names[axis])] = points;
        parameters[fmt::format("AC_m{}", axis_names[axis])] = points + ghosts_per_axis;
        parameters[fmt::format("AC_ds{}", axis_names[axis])] = conf.problem.spacing[axis];
    }
    std::string text =
        fmt::format("size_t AcRealSize {}\nint endian 1\n", grid::bytes_of(conf.problem.precision));
    for (const auto& [key, value] : parameters) {
        const auto* whole = std::get_if<std::int64_t>(&value);
        text += whole ? fmt::format("int {} {}\n", key, *whole)
                      : fmt::format("real {} {}\n", key, std::get<double>(value));
    }
    return text;
}

/// Astaroth's rule, which gives way to its other half where it would divide by zero.
std::int64_t slot_at(const Conf& conf, const Epoch& now) {
    const auto [steps, time] = conf.snapshots;
    const bool by_steps = steps > 0 && (conf.slots > 0 || time <= 0);
    const std::int64_t number =
        by_steps ? now.step / steps : std::llround(std::min<double>(now.time / time, most_steps));
    return conf.slots > 0 ? number % conf.slots : number;
}

}  // namespace

Dumps::Dumps(const Conf& conf, Outlets outlets, SlabSource read, const Ranks& ranks)
    : conf_(conf),
      outlets_(std::move(outlets)),
      read_(std::move(read)),
      ranks_(ranks),
      snapshots_(conf.snapshots, conf.first.time),
      slices_(conf.slices, conf.first.time) {
    if (ranks.is_first()) write_whole(outlets_.folder / "mesh_info.list", mesh_info(conf));
}

void Dumps::write_first() {
    // The timers see the first step like any other.
    snapshots_.fires(conf_.first.step, conf_.first.time);
    slices_.fires(conf_.first.step, conf_.first.time);
    if (conf_.continues) return;
    if (conf_.snapshots.is_set()) write_snapshot(conf_.first);
    if (conf_.slices.is_set()) write_slices(conf_.first);
}

void Dumps::keep(Archive& archive) {
    archive("snapshots", snapshots_)("slices", slices_);
    if (!archive.is_reading() || !ranks_.is_first()) return;
    // What was written after the checkpoint is written again.
    has_warned_ = true;
    std::error_code stays;
    fs::remove_all(outlets_.folder / snapshots_folder / pending_folder, stays);
}

void Dumps::write_if_due(const Epoch& now) {
    if (snapshots_.fires(now.step, now.time)) write_snapshot(now);
    if (slices_.fires(now.step, now.time)) write_slices(now);
}

Epoch Dumps::next_due(std::int64_t step) const {
    return {std::min(conf_.snapshots.step_after(step), conf_.slices.step_after(step)),
            std::min(snapshots_.next_time(), slices_.next_time())};
}

void Dumps::write_snapshot(const Epoch& now) {
    const fs::path folder = outlets_.folder / snapshots_folder;
    const fs::path pending = folder / pending_folder;
    const std::int64_t slot = slot_at(conf_, now);
    if (ranks_.is_first()) {
        make_folder(folder);
        settle_pending(outlets_.open, folder, now.step);  // of a run that was killed
        if (conf_.slots <= 0) warn_of_reuse(folder / mesh_file_name(Variable::lnrho, slot), now);
        make_folder(pending);
    }
    for (const Variable variable : conf_.variables) {
        write_raw(pending / mesh_file_name(variable, slot), variable, io::slabs_of(conf_.shape()));
    }
    if (!ranks_.is_first()) return;
    write_whole(pending / index_name,
                index_line({conf_.problem.precision, conf_.shape(), slot, now}));
    settle_pending(outlets_.open, folder);
}

void Dumps::warn_of_reuse(const fs::path& file, const Epoch& now) {
    if (std::error_code absent; has_warned_ || !fs::exists(file, absent)) return;
    has_warned_ = true;
    outlets_.warn(fmt::format(
        "{}: the snapshot of step {} replaces an earlier one; its number is {}", file.string(),
        now.step,
        conf_.snapshots.time > 0 ? "the time over AC_bin_save_t" : "the step over AC_bin_steps"));
}

void Dumps::write_slices(const Epoch& now) const {
    const std::string step = fmt::format("step_{:012}", now.step);
    const fs::path folder = outlets_.folder / "output-slices" / step;
    const auto [nx, ny, nz] = conf_.problem.points;
    if (ranks_.is_first()) make_folder(folder);
    for (const Variable variable : conf_.variables) {
        write_raw(folder / fmt::format("{}-segment-at_0_0_0-dims_{}_{}-{}.slice",
                                       buffer_name(variable), nx, ny, step),
                  variable, {{.first = nz / 2}});
    }
    append_line(outlets_.open, outlets_.folder / "ac_slices_info.csv", "step,t\n",
                fmt::format("{},{}\n", now.step, now.time));
}

void Dumps::write_raw(const fs::path& path, Variable variable,
                      const std::vector<Slab>& slabs) const {
    write_together(ranks_, path, [&](OutputFile& file) {
        for (const Slab& slab : slabs) {
            const std::vector<double> values = read_(variable, slab);
            if (conf_.problem.precision == Precision::float64) {
                file.write(bytes_in(values));
            } else {
                file.write(bytes_in(std::vector<float>(values.begin(), values.end())));
            }
        }
    });
}

void check_spares(const Conf& conf, const fs::path& folder) {
    const fs::path& initial = conf.input.initial;
    std::error_code absent;
    if (!conf.snapshots.is_set() || conf.continues || initial.empty() ||
        !fs::equivalent(snapshots_in(initial), folder / snapshots_folder, absent)) {
        return;
    }
    throw InputError(
        fmt::format("{}: the run would write its snapshots over these; choose another folder with "
                    "--out, or go on from the last of them with AC_start_step=-1",
                    initial.string()));
}

}  // namespace whorl::mhd

#include "run/checkpoint_folder.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>

#include "core/file.h"
#include "io/pieces.h"
#include "io/seal.h"

namespace whorl::runner {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> files_in(const fs::path& folder) {
    std::error_code absent;
    return {fs::directory_iterator(folder, absent), fs::directory_iterator()};
}

void rename_if_there(const fs::path& from, const fs::path& to) {
    std::error_code cause;
    if (fs::exists(from, cause)) fs::rename(from, to, cause);
    if (cause) fail_to_write(to, cause);
}

/// Only those of one process, since the folders below may be other runs'.
void remove_unfinished_below(const fs::path& folder, pid_t process) {
    const std::string id = std::to_string(process);
    std::error_code stays;
    for (fs::recursive_directory_iterator entry(
             folder, fs::directory_options::skip_permission_denied, stays);
         entry != fs::end(entry); entry.increment(stays)) {
        if (is_unfinished(*entry, id) && entry->is_regular_file(stays)) fs::remove(*entry, stays);
    }
}

}  // namespace

CheckpointFolder::~CheckpointFolder() {
    if (std::error_code stays; lock_) fs::remove(lock_path(), stays);
}

void CheckpointFolder::refuse() const {
    throw InputError(
        fmt::format("{}: another run is using this folder; give each run its own with --out",
                    folder_.string()));
}

void CheckpointFolder::require_free() const {
    if (FileLock::is_taken(lock_path())) refuse();
}

void CheckpointFolder::claim() {
    if (lock_) return;
    lock_ = FileLock::take(lock_path());
    if (!lock_) refuse();
    // The lock's file names its holder, and outlives only one that is killed.
    if (pid_t killed = 0; std::ifstream(lock_path()) >> killed)
        remove_unfinished_below(folder_, killed);
    std::ofstream(lock_path()) << getpid() << '\n';
}

void CheckpointFolder::claim_alone() {
    claim();
    if (FileLock::is_shared(folder_)) refuse();
}

void CheckpointFolder::visit() {
    visit_ = FileLock::share(folder_);
    if (has_checkpoint())
        write_whole(visit_mark(), "A run has been started since the checkpoint.\n");
}

bool CheckpointFolder::has_checkpoint() const {
    std::error_code absent;
    return fs::exists(newest(), absent) || fs::exists(older(), absent);
}

bool CheckpointFolder::was_visited() const {
    std::error_code absent;
    return fs::exists(visit_mark(), absent);
}

std::optional<fs::path> CheckpointFolder::find(Ranks& ranks, const Warn& warn) const {
    std::vector<std::string> faults;
    for (const fs::path& path : {newest(), older()}) {
        if (std::error_code absent; !ranks.broadcast(fs::exists(path, absent))) continue;
        const std::optional<std::string> damage = ranks.broadcast(io::looks_sealed(path))
                                                      ? io::find_damage(path, ranks)
                                                      : "it has no checksum";
        if (damage) {
            faults.push_back(fmt::format("{} is damaged: {}", path.string(), *damage));
            continue;
        }
        if (!faults.empty()) warn(fmt::format("{}; going on from {}", faults[0], path.string()));
        return path;
    }
    if (faults.empty()) return std::nullopt;
    throw InputError(
        fmt::format("{}. No other checkpoint is left; without --resume the run starts "
                    "again",
                    fmt::join(faults, "; ")));
}

void CheckpointFolder::tidy(const std::optional<fs::path>& found) const {
    if (found == older()) rename_if_there(newest(), damaged());
    std::error_code stays;
    for (const fs::path& path : files_in(folder_)) {
        if (path == draft() || is_unfinished(path)) fs::remove_all(path, stays);
    }
}

void CheckpointFolder::commit() const {
    rename_if_there(newest(), older());
    rename_if_there(draft(), newest());
    std::error_code absent;
    fs::remove(visit_mark(), absent);
    sync_to_disk(folder_);

    const std::vector<fs::path> pieces = files_in(io::pieces_folder(newest()));
    if (pieces.empty()) return;
    io::remove_pieces(pieces, joined<fs::path>({io::pieces_of(newest()), io::pieces_of(older())}));
}

}  // namespace whorl::runner

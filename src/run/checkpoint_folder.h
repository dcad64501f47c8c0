#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "core/file_lock.h"
#include "core/ranks.h"

namespace whorl::runner {

/// The checkpoints' files in a run's folder. At any moment the newest whole checkpoint has one of
/// two names. Only the first rank changes anything here.
class CheckpointFolder {
public:
    explicit CheckpointFolder(std::filesystem::path folder) : folder_(std::move(folder)) {}
    CheckpointFolder(const CheckpointFolder&) = delete;
    CheckpointFolder& operator=(const CheckpointFolder&) = delete;
    ~CheckpointFolder();

    [[nodiscard]] std::filesystem::path newest() const { return folder_ / "checkpoint.h5"; }
    [[nodiscard]] std::filesystem::path older() const { return folder_ / "checkpoint.previous.h5"; }
    [[nodiscard]] std::filesystem::path damaged() const {
        return folder_ / "checkpoint.damaged.h5";
    }
    [[nodiscard]] std::filesystem::path draft() const { return folder_ / "checkpoint.next.h5"; }
    [[nodiscard]] std::filesystem::path journal() const { return folder_ / "checkpoint.journal"; }

    /// Both throw InputError if another run keeps checkpoints here.
    void require_free() const;
    void claim();
    /// Like `claim`, and also throws if a run is visiting.
    void claim_alone();
    /// For a run that would write a checkpoint only if it were stopped. It may add rows to the logs
    /// of an earlier run, which a resumed one must then not cut off.
    void visit();

    [[nodiscard]] bool has_checkpoint() const;
    [[nodiscard]] bool was_visited() const;

    /// The newest that is whole, if there is any. Throws InputError if all are damaged.
    [[nodiscard]] std::optional<std::filesystem::path> find(Ranks& ranks, const Warn& warn) const;
    /// Removes what a killed run left unfinished, and sets a damaged checkpoint aside.
    void tidy(const std::optional<std::filesystem::path>& found) const;
    /// Makes the draft the newest. No rank may be writing a piece.
    void commit() const;

private:
    [[nodiscard]] std::filesystem::path lock_path() const { return folder_ / "checkpoint.lock"; }
    [[nodiscard]] std::filesystem::path visit_mark() const {
        return folder_ / "checkpoint.visited";
    }
    [[noreturn]] void refuse() const;

    std::filesystem::path folder_;
    std::optional<FileLock> lock_, visit_;
};

}  // namespace whorl::runner

#pragma once

#include <filesystem>
#include <future>
#include <optional>

#include "core/input.h"
#include "core/resumable.h"
#include "core/stopwatch.h"
#include "io/checkpoint_file.h"
#include "io/frozen.h"
#include "io/openpmd.h"
#include "run/checkpoint_folder.h"
#include "run/ledger.h"
#include "whorl/run.h"

namespace whorl::runner {

/// A run's checkpoints: going on from one, and writing them beside the computation. All ranks make
/// the same calls, except for the const ones.
class Checkpoints {
public:
    /// Throws InputError if the folder is another run's, or its checkpoint cannot be resumed.
    /// Changes no file.
    Checkpoints(Simulation& simulation, const Input& input, const RunOptions& options,
                Ranks& ranks);

    /// Whether the user has asked for them.
    [[nodiscard]] bool are_kept() const;
    [[nodiscard]] bool can_be_written() const { return resumable_ != nullptr; }
    [[nodiscard]] bool resumes() const { return found_.has_value(); }
    [[nodiscard]] std::filesystem::path path() const { return folder_.newest(); }

    /// Starts the simulation, or resumes it.
    void start(Outlets outlets);
    /// Begins one before the first step, where a second try could not do without.
    void secure_start();

    [[nodiscard]] bool is_due_by_the_clock() const;
    /// Whether this rank has written its part of one that is yet to be committed.
    [[nodiscard]] bool is_written() const;

    void note_advance() { is_current_ = false; }
    /// Copies the present state and sets a thread to write it, unless a checkpoint has that state.
    void begin();
    /// Waits for that thread, if there is one, and puts the checkpoint in place.
    void commit();
    /// After a failure: one that was under way is still worth having. Several ranks cannot agree on
    /// that any more.
    void salvage();

private:
    void find();
    void prepare_folder();
    void refuse_another_input() const;
    [[nodiscard]] io::Piece write_own_part(const Patch& cells,
                                           const std::vector<std::filesystem::path>& logs) const;

    Simulation& simulation_;
    Resumable* resumable_;
    const RunOptions& options_;
    Ranks& ranks_;
    io::Provenance provenance_;
    CheckpointFolder folder_;
    Ledger ledger_;
    Json identity_;
    std::string initial_,
        initial_place_;  ///< what the run first started from: as given, and in full
    std::optional<io::CheckpointFile> found_;

    bool is_current_ = false;
    Stopwatch since_last_;
    Json older_lengths_;  ///< of the files, at the last checkpoint that was committed
    Memento memento_;
    io::Frozen frozen_;
    io::Snapshot own_;
    std::future<io::Piece> writing_;  ///< the last, since its thread uses the others
};

}  // namespace whorl::runner

#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/error.h"
#include "core/file.h"
#include "core/file_lock.h"
#include "core/json.h"

namespace whorl::runner {

/// The files that grow during a run, such as logs and dumps. A checkpoint notes their lengths, and
/// a resumed run cuts them back to those, so that no row is lost or doubled.
class Ledger {
public:
    explicit Ledger(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// Throws InputError if another run is writing the file.
    OutputFile open(const std::filesystem::path& path, OutputFile::Mode mode);

    /// From now on the length of a file is put in `journal` before the run first appends to it,
    /// for the case that the run dies before a checkpoint has the file.
    void keep_journal(std::filesystem::path journal) { journal_ = std::move(journal); }

    /// For a checkpoint. The files have been flushed.
    [[nodiscard]] Json lengths() const;
    [[nodiscard]] std::vector<std::filesystem::path> paths() const;
    /// Takes the `lengths` that no kept checkpoint is older than, and drops those from the journal.
    void settle(const Json& lengths);
    /// Cuts the files back to `lengths`, and others to what the journal says.
    void rewind(const Json& lengths, const Warn& warn);

private:
    [[nodiscard]] std::string name_of(const std::filesystem::path& path) const;
    [[nodiscard]] Json length_of(const std::string& name) const;
    void lock(const std::string& name);
    void cut_back(const std::string& name, const Json& length, const Warn& warn);
    void write_journal() const;

    std::filesystem::path folder_, journal_;
    std::set<std::string> names_;  ///< from the folder, so that this may be moved
    Json first_lengths_ = Json::object();
    std::map<std::string, FileLock> locks_;
};

}  // namespace whorl::runner

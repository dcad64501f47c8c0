#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "core/archive.h"
#include "core/file.h"
#include "core/simulation.h"

namespace whorl::grains {

/// The files that a script names.
struct FileNames {
    enum class Kind { text, data };

    std::map<std::filesystem::path, Kind> read;  ///< as found; not those that it wrote first
    std::map<std::string, Kind> written;         ///< as given

    /// Throws Fault if that would destroy what was read. Only a data file may replace a data file.
    void check_output(const std::filesystem::path& path, Kind kind) const;
};

/// Where a script reads and writes, its screen and its log.
class Files {
public:
    using Kind = FileNames::Kind;

    /// For a script that is only checked: nothing is written or printed.
    Files(const std::filesystem::path& script, Ranks& ranks);
    /// `foreseen` is what the check has found. Throws if one of those files cannot be written.
    Files(const std::filesystem::path& script, Ranks& ranks, const FileNames& foreseen,
          Outlets outlets);

    [[nodiscard]] const FileNames& names() const { return names_; }
    [[nodiscard]] bool has_written(const std::string& name) const;

    /// What the script has written, else in the working folder, else beside the script. Throws
    /// Fault if it is not there. Empty in a check if the script will have written it.
    std::filesystem::path to_read(const std::string& name, Kind kind);
    /// In the output folder, with its own folder made. Empty in a check.
    std::filesystem::path to_write(const std::string& name, Kind kind = Kind::text);

    /// Likewise, for a file that the script may read back. A resumed run does that only if the
    /// file is as it was at the checkpoint.
    std::filesystem::path to_write_readable(const std::string& name, Kind kind);
    /// Of a path from `to_write` that is not empty.
    [[nodiscard]] OutputFile open(const std::filesystem::path& path, OutputFile::Mode mode) const;
    /// Returns when what the first rank has written can be read by all, and all have read what it
    /// may replace.
    void settle();

    /// Whole lines, to the screen and the log.
    void print(std::string_view text);
    void warn(const std::string& message);
    static constexpr std::array<std::string_view, 4> echo_styles{"none", "screen", "log", "both"};
    void set_echo(std::string_view style);
    void echo(std::string_view line);
    /// No name closes the log.
    void set_log(const std::optional<std::string>& name, OutputFile::Mode mode);
    void flush();
    /// To read opens the log again.
    void keep(Archive& archive);

private:
    void require_unchanged(const std::string& name) const;

    bool echoes_to_screen_ = false, echoes_to_log_ = true;
    std::filesystem::path script_;
    Ranks* ranks_;
    FileNames names_;
    std::optional<Outlets> outlets_;
    std::optional<OutputFile> log_;
    std::optional<std::string> log_name_;
    std::map<std::string, std::optional<std::uint32_t>> checksums_;  ///< found at a checkpoint
    bool is_resumed_ = false;
    std::set<std::string> warnings_;
};

/// With the step in place of a `*`, padded with zeros to `digits`.
std::string name_at_step(std::string pattern, std::int64_t step, std::int64_t digits = 0);

}  // namespace whorl::grains

#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/ranks.h"
#include "whorl/run.h"

namespace whorl {

/// Far above any real input, and low enough to refuse a data file or an endless pipe at once.
inline constexpr std::size_t largest_input_bytes = std::size_t{16} << 20;

/// Throws InputError if the file is not text.
std::string read_text(const std::string& name);

/// A file that the input `named_in` names: in the working folder, or else beside that input.
std::optional<std::filesystem::path> find_named_file(const std::filesystem::path& name,
                                                     const std::filesystem::path& named_in);

/// `KEY=VALUE`, in the spelling of the input's own format.
struct Override {
    std::string key;
    std::string value;
};

/// A file among the overrides, for a format that takes several.
struct FurtherFile {
    std::string name;
    std::string text;
    std::size_t overrides_before = 0;
};

/// What a solver's reader is given.
struct Input {
    std::string name;  ///< for messages
    std::string text;  ///< UTF-8, without a byte-order mark
    std::vector<Override> overrides;
    std::optional<std::int64_t> steps;  ///< in place of the input's own end
    Precision precision = Precision::float64;
    std::filesystem::path initial{};  ///< of `--initial`, if any
    std::vector<FurtherFile> further_files{};
    /// For a reader that makes a part of the state.
    Ranks* ranks = &Ranks::alone();
    /// For a reader that may work for long without a step.
    std::function<bool()> stop = [] { return false; };
};

}  // namespace whorl

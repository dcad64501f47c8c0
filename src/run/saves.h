#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "core/input.h"
#include "core/simulation.h"
#include "view/style.h"
#include "whorl/run.h"

namespace whorl::runner {

/// The files of `--save`. One with a `*` in its name is a series, with a file for each saved step.
class Saves {
public:
    /// Throws InputError for a save that cannot be right. Writes nothing.
    Saves(const RunOptions& options, Input input, Simulation& simulation, Ranks& ranks);

    /// Creates the output folder and those of the saves, and fails now if one cannot be written.
    void make_folders() const;

    /// Saves the present step in each series, unless it is there already.
    void extend_series();
    /// Writes the files that are not series.
    void write_final() const;

private:
    void write(const std::filesystem::path& pattern) const;
    void write_state(const std::filesystem::path& path, const std::string& series) const;

    Simulation& simulation_;
    Ranks& ranks_;
    Input input_;
    std::filesystem::path out_;
    std::vector<std::filesystem::path> patterns_;
    view::Style style_;
    std::int64_t last_in_series_ = -1;
};

}  // namespace whorl::runner

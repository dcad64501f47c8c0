#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "run/saturation.h"

namespace whorl::runner {

/// The mean of some numbers, and half the width of its 95% interval by Student's t; 0 for one
/// number.
struct Estimate {
    double mean = 0;
    double margin = 0;
};

Estimate estimate(std::span<const double> numbers);

/// The rows of a sweep, as curves of points of runs that differ only in their seeds.
struct SweepResults {
    struct Point {
        std::string value;  ///< of `x_key`
        std::span<const SweepRow> rows;
    };

    struct Curve {
        Settings settings;
        std::vector<Point> points;
        std::optional<Saturation> saturation;
    };

    std::string title;
    std::string x_key;
    std::string column;
    std::vector<SweepRow> rows;
    std::vector<Curve> curves;

    /// The table as an object of lists.
    [[nodiscard]] Json columns() const;
    void write_table(const std::filesystem::path& path) const;
    void write_plot(const std::filesystem::path& path) const;
    [[nodiscard]] std::string text() const;
    [[nodiscard]] Json json() const;
};

}  // namespace whorl::runner

#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include "core/archive.h"
#include "core/ranks.h"

namespace whorl::grains {

/// How `compute reduce` makes one number of many.
struct Reduction {
    enum class Mode { sum, sumsq, ave, avesq, min, max };

    void keep(Archive& archive) { archive("mode", mode)("leaders", leaders); }

    [[nodiscard]] bool is_extensive() const { return mode == Mode::sum || mode == Mode::sumsq; }
    [[nodiscard]] bool is_extreme() const { return mode == Mode::min || mode == Mode::max; }
    /// One number for each input, of which this rank gives its own values. The result has the same
    /// bits for any ranks.
    [[nodiscard]] std::vector<double> of(std::span<const std::vector<double>> inputs,
                                         Ranks& ranks) const;

    Mode mode = Mode::sum;
    /// These inputs are taken where another has its extreme.
    std::map<std::size_t, std::size_t> leaders{};
};

}  // namespace whorl::grains

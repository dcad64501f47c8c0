#pragma once

#include <array>
#include <map>
#include <string>

#include "core/vocabulary.h"

namespace whorl {

/// What an analysis needs to know of a state besides its arrays. Saved states keep it.
struct Traits {
    void keep(auto& archive) {
        archive("periodic", is_periodic)("order", order)("numbers", vocabulary.numbers);
        archive("formulas", vocabulary.formulas)("spectra", spectra);
    }

    std::array<bool, 3> is_periodic{};  ///< x first
    int order = 2;                      ///< of differences
    Vocabulary vocabulary{};
    /// By name: a constant factor, and two formulas whose product is shared out among the waves.
    std::map<std::string, std::array<std::string, 3>> spectra{};
};

}  // namespace whorl

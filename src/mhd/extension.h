#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "stencil/stepper.h"

namespace whorl::mhd {

/// More fields and terms in a run of MHD. The fields' slots follow its own.
struct Extension {
    std::vector<stencil::Boundaries> boundaries;  ///< for each of those slots
    int evolved = 0;                              ///< the first of them
    int ghosts = 0;                               ///< the layers that it needs
    /// A stage of all equations, with one more measure. Its Model is MHD's and then `constants`.
    stencil::StageModule stage;
    std::vector<std::byte> constants{};
    std::vector<std::string> columns{};  ///< of the series
    std::vector<int> rounds{};           ///< the slots whose ghosts `prepare` sends, each time

    /// Once, when the state has been allocated.
    std::function<void(stencil::Stepper&)> join{};
    /// When MHD's own fields have their first values, before they are looked at.
    std::function<void()> complete_start{};
    /// Before each stage.
    std::function<void(const StageWeights&)> prepare{};
    /// The values of its columns now.
    std::function<std::vector<double>()> measure{};
};

}  // namespace whorl::mhd

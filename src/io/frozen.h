#pragma once

#include <vector>

#include "io/snapshot.h"

namespace whorl::io {

/// A copy of a state, which another thread can write while the run goes on. Its memory serves one
/// state after another, since touching fresh pages would take longer than the copying.
class Frozen {
public:
    /// How much more memory `copy` would take.
    [[nodiscard]] double growth_for(const Snapshot& state) const;
    /// The result holds until the next call.
    [[nodiscard]] Snapshot copy(Snapshot state);

private:
    std::vector<std::vector<double>> columns_;  ///< the fields, or the components of the records
};

}  // namespace whorl::io

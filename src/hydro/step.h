#pragma once

#include "hydro/workspace.h"

namespace whorl::hydro {

/// One traversal of the scheme. Its launches do nothing once the clock has stopped.
class Step {
public:
    virtual ~Step() = default;
    /// Queues a step whose remap begins along `first_axis`, up to the limits on the next dt.
    /// It finishes the exchange of the halo that is under way.
    virtual const Peaks& launch(int first_axis) = 0;
    /// Tells it that its last `steps` launches found the clock stopped.
    virtual void forget(int steps) = 0;
};

}  // namespace whorl::hydro

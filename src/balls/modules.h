#pragma once

#include <type_traits>

#include "device/module.h"

namespace whorl::kernels {
extern const device::Module balls_substep, balls_substep_single, balls_frames, balls_frames_single,
    balls_observe, balls_observe_single;
}

namespace whorl::balls {

template <class Real>
const device::Module& module_for(const device::Module& in_double, const device::Module& in_single) {
    return std::is_same_v<Real, double> ? in_double : in_single;
}

}  // namespace whorl::balls

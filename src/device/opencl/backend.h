#pragma once

#include <memory>
#include <vector>

#include "device/choice.h"

namespace whorl::device::opencl {

/// The devices of all platforms, GPUs first; or a single entry that says why there is none.
std::vector<Listing> list();

/// Their indices in `list`.
std::vector<int> usable_gpus();

/// Opens a usable entry of `list`. Of a CPU it takes only `threads` cores, unless that is 0.
std::unique_ptr<Device> open(int index, int threads);

}  // namespace whorl::device::opencl

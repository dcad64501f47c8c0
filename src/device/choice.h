#pragma once

#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "device/device.h"

namespace whorl::device {

struct Request {
    /// auto, cpu[:avx512|avx2|baseline], cuda[:N] or opencl[:N].
    std::string name = "auto";
    int threads = 0;  ///< 0 for all the cores that the process may use
    /// About how long one core would take. `auto` starts no GPU for a job shorter than its start.
    double core_seconds = std::numeric_limits<double>::infinity();
    int place =
        0;  ///< of a rank on its node. The ranks take the GPUs in turn, unless one is named.
};

/// Throws InputError for a name that is misspelt or a device that is absent, and says why.
std::unique_ptr<Device> open(const Request& request);

struct Listing {
    std::string name;  ///< what `open` takes; just the back end, if that has no device
    bool usable = false;
    std::string detail;  ///< what it is, or why it cannot be used
};

/// Every device of every back end, and each instruction set of the CPU.
std::vector<Listing> list();

}  // namespace whorl::device

// cuFFT, which is looked for where NVRTC is.
#pragma once

#include <memory>
#include <vector>

#include "device/device.h"

namespace whorl::device::cuda {

/// From doubles in C order to the modes whose last wavenumber is not negative.
class FftPlan {
public:
    virtual ~FftPlan() = default;
    /// Waits for it.
    virtual void run(Memory& values, Memory& modes) = 0;
};

/// Null if there is no cuFFT, or if it cannot do this. The device is CUDA's.
std::unique_ptr<FftPlan> plan_fft(Device& device, std::vector<int> shape);

}  // namespace whorl::device::cuda

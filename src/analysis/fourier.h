#pragma once

#include <memory>
#include <string_view>

#include "core/patch.h"
#include "device/buffer.h"
#include "device/cuda/fft.h"

namespace whorl::analysis {

/// The transform of real values on a grid, without a factor, and without the modes of negative
/// wavenumber along x. One rank on CUDA takes cuFFT if that is there. Else the hosts transform
/// along each axis in turn, by KISS FFT.
class Fourier {
public:
    Fourier(device::Device& device, Ranks& ranks, const Patch& whole, const Patch& block);

    /// All ranks together, from the block's values to this rank's `modes`, each a pair of numbers.
    void operator()(device::Buffer<double>& values, device::Buffer<double>& pairs);
    [[nodiscard]] const Patch& modes() const { return modes_; }
    [[nodiscard]] std::string_view library() const { return plan_ ? "cufft" : "kissfft"; }

private:
    device::Device& device_;
    Ranks& ranks_;
    Patch whole_, block_, modes_;
    std::unique_ptr<device::cuda::FftPlan> plan_;
};

}  // namespace whorl::analysis

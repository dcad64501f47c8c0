// What every back end checks of its callers. A breach is a fault in the program, not in its input,
// and throws std::logic_error.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>
#include <typeinfo>

#include "device/device.h"

namespace whorl::device {

/// In one of a module's lists.
const CpuKernel& kernel_named(const CpuKernel* kernels, std::string_view name);

/// Against the CPU's build, if the module has one. The GPU back ends ask too: their compilers see
/// the same source, but tell nothing of its types.
void check_signature(const Module& module, std::string_view name, const std::type_info& signature);

/// The rows of `window` must not overlap, and must lie within `bytes` of memory.
void check_window(const Window& window, std::size_t bytes);

/// The form in which CUDA and the CPU's kernels take their arguments.
inline std::array<const void*, most_parameters> addresses(std::span<const Argument> arguments) {
    std::array<const void*, most_parameters> values{};
    for (std::size_t k = 0; k < arguments.size(); ++k) values.at(k) = arguments[k].value;
    return values;
}

}  // namespace whorl::device

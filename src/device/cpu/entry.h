// Wraps a kernel for the CPU back end. Like the kernels, this is compiled once per instruction set
// and so has internal linkage.
#pragma once

#include <cstddef>
#include <utility>

#include "device/dialect/dialect.h"
#include "device/module.h"

namespace whorl::device::cpu {

template <class... Parameters, std::size_t... Index>
[[gnu::always_inline]] static inline void call(void (*kernel)(Parameters...),
                                               const void* const* arguments,
                                               std::index_sequence<Index...> /*unused*/) {
    kernel(*static_cast<const Parameters*>(arguments[Index])...);
}

template <auto Kernel, class... Parameters>
static void run_group(const void* const* arguments, int group, int groups) {
    static_assert(sizeof...(Parameters) <= most_parameters);
    running_group = group;
    running_groups = groups;
    call(Kernel, arguments, std::index_sequence_for<Parameters...>{});
    finish_streaming();
}

template <auto Kernel, class... Parameters>
static constexpr CpuKernel entry(const char* name, void (* /*to_deduce*/)(Parameters...)) {
    return {name, &typeid(void(Parameters...)), run_group<Kernel, Parameters...>};
}

template <auto Kernel>
static constexpr CpuKernel entry(const char* name) {
    return entry<Kernel>(name, Kernel);
}

}  // namespace whorl::device::cpu

/// Ends a module that a run compiles; compiler.h looks for this name.
#define EXPORT_KERNEL(kernel)                                                                     \
    extern "C" const whorl::device::CpuKernel whorl_kernels[];                                    \
    const whorl::device::CpuKernel whorl_kernels[] = {whorl::device::cpu::entry<kernel>(#kernel), \
                                                      {}};

#pragma once

#include <cstddef>
#include <string_view>
#include <typeinfo>

namespace whorl::device {

inline constexpr std::size_t most_parameters = 32;  ///< of one kernel

/// One kernel as compiled for the CPU. `run` takes the address of each argument's value.
struct CpuKernel {
    const char* name;
    const std::type_info* signature;  ///< of the function type, such as void(int, double*)
    void (*run)(const void* const* arguments, int group, int groups);
};

/// A file of kernels in the dialect. whorl_add_kernels in cmake/Kernels.cmake makes one, and
/// written.h one whose text is not known until a run.
struct Module {
    /// With its includes in place.
    [[nodiscard]] std::string_view source() const { return is_written() ? written : embedded(); }
    [[nodiscard]] bool is_written() const { return embedded == nullptr; }

    const char* name;
    std::string_view (*embedded)() = nullptr;
    /// Each list ends with a null name. The baseline stands in for one that was not built.
    const CpuKernel* baseline = nullptr;
    const CpuKernel* avx2 = nullptr;
    const CpuKernel* avx512 = nullptr;
    std::string_view written{};
};

}  // namespace whorl::device

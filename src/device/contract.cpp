#include "device/contract.h"

#include <cxxabi.h>
#include <fmt/format.h>

#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <string>

namespace whorl::device {
namespace {

std::string readable(const std::type_info& type) {
    const std::unique_ptr<char, void (*)(void*)> name(
        abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr), std::free);
    return name ? name.get() : type.name();
}

}  // namespace

const CpuKernel& kernel_named(const CpuKernel* kernels, std::string_view name) {
    for (const CpuKernel* kernel = kernels; kernel->name != nullptr; ++kernel) {
        if (kernel->name == name) return *kernel;
    }
    throw std::logic_error(fmt::format("kernel {} is not among its module's KERNELS", name));
}

void check_signature(const Module& module, std::string_view name, const std::type_info& signature) {
    if (module.is_written()) return;
    const std::type_info& built = *kernel_named(module.baseline, name).signature;
    if (built == signature) return;
    throw std::logic_error(
        fmt::format("kernel {} is {}, not {}", name, readable(built), readable(signature)));
}

void check_window(const Window& window, std::size_t bytes) {
    if (window.rows == 0) return;
    const bool overlaps = window.rows > 1 && window.stride < window.row_bytes;
    const std::size_t end = window.offset + (window.rows - 1) * window.stride + window.row_bytes;
    if (overlaps || end > bytes) {
        throw std::logic_error(
            fmt::format("{} rows of {} bytes, {} apart from byte {} on, are no window of {} bytes",
                        window.rows, window.row_bytes, window.stride, window.offset, bytes));
    }
}

}  // namespace whorl::device

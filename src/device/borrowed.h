#pragma once

#include <cstddef>
#include <memory>
#include <stdexcept>

#include "device/buffer.h"

namespace whorl::device {

/// Another library's memory, which only kernels may read. It must be the host's for a CPU, and the
/// GPU's own for CUDA.
class Borrowed final : public Memory {
public:
    explicit Borrowed(const void* first) : first_(first) {}

    void upload(const Window& /*window*/, const void* /*from*/) override { refuse(); }
    void download(const Window& /*window*/, void* /*to*/) override { refuse(); }
    [[nodiscard]] const void* handle() const override { return &first_; }

private:
    [[noreturn]] static void refuse() { throw std::logic_error("borrowed memory is not copied"); }

    const void* first_;
};

template <class T>
Buffer<T> borrow(const void* first, std::size_t size) {
    return {std::make_unique<Borrowed>(first), size};
}

}  // namespace whorl::device

#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "device/device.h"

namespace whorl::device {

/// An array on a device, zeroed at first.
template <class T>
class Buffer {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    Buffer(Device& device, std::size_t size)
        : memory_(device.allocate(std::max<std::size_t>(size, 1) * sizeof(T))), size_(size) {}
    Buffer(std::unique_ptr<Memory> memory, std::size_t size)
        : memory_(std::move(memory)), size_(size) {}

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(T); }
    [[nodiscard]] Memory& memory() const { return *memory_; }

    void write(std::span<const T> values, std::size_t first = 0) {
        if (!values.empty()) memory_->upload(window(first, values.size()), values.data());
    }

    [[nodiscard]] std::vector<T> read(std::size_t first, std::size_t count) const {
        std::vector<T> values(count);
        if (count > 0) memory_->download(window(first, count), values.data());
        return values;
    }

    /// All values: in place on a CPU, else as a copy that is kept in `spare`.
    [[nodiscard]] std::span<T> on_host(std::vector<T>& spare) {
        if (void* values = memory_->on_host()) return {static_cast<T*>(values), size_};
        return spare = read(0, size_);
    }

private:
    static Window window(std::size_t first, std::size_t count) {
        return {first * sizeof(T), count * sizeof(T), 1, count * sizeof(T)};
    }

    std::unique_ptr<Memory> memory_;
    std::size_t size_;
};

}  // namespace whorl::device

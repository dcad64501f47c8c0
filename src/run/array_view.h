#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "io/array.h"

namespace whorl::runner {

/// Numbers that pass between Whorl and another library of the same process.
struct ArrayView {
    void* first = nullptr;
    io::Element element{};
    std::vector<std::int64_t> shape{};
    std::vector<std::int64_t> strides{};  ///< in elements; empty for C order
    std::optional<int> gpu{};             ///< the CUDA device that has them; else the host
    std::shared_ptr<const void> owner{};  ///< of those that Whorl hands out

    [[nodiscard]] std::size_t size() const {
        std::size_t count = 1;
        for (const std::int64_t length : shape) count *= length;
        return count;
    }
};

template <class T>
ArrayView owning_view(std::vector<T> values, io::Element::Kind kind,
                      const std::vector<std::int64_t>& shape) {
    const auto owner = std::make_shared<std::vector<T>>(std::move(values));
    return {.first = owner->data(), .element = {kind, sizeof(T)}, .shape = shape, .owner = owner};
}

}  // namespace whorl::runner

#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "device/buffer.h"
#include "run/array_view.h"
#include "whorl/label.h"

namespace whorl::runner {

/// Labels arrays of another library, in place if the device can reach them. They are in C order,
/// and on a GPU aligned to 16 bytes. The labels have 32 bits, and lie where the arrays do.
class ArrayLabeller {
public:
    /// Of the options it takes the device, the threads and the rules for masks and points. `gpu` is
    /// where the arrays lie.
    ArrayLabeller(LabelOptions options, std::optional<int> gpu);

    struct Regions {
        ArrayView labels;
        std::size_t count = 0;
    };
    [[nodiscard]] Regions mask(const ArrayView& cells) const;
    /// Rows of finite doubles.
    [[nodiscard]] ArrayView points(const ArrayView& rows) const;
    /// Pairs of 32-bit integers below `vertices`.
    [[nodiscard]] ArrayView edges(const ArrayView& ends, std::size_t vertices) const;
    /// Compressed sparse rows: rising offsets of 64 bits, and vertices of 32.
    [[nodiscard]] ArrayView rows(const ArrayView& offsets, const ArrayView& neighbours) const;

private:
    template <class T>
    [[nodiscard]] device::Buffer<T> reach(const ArrayView& array) const;
    [[nodiscard]] ArrayView hand_over(device::Buffer<Vertex> labels,
                                      std::vector<std::int64_t> shape) const;

    LabelOptions options_;
    std::optional<int> gpu_;
    std::shared_ptr<device::Device> device_;
};

}  // namespace whorl::runner

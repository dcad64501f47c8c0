#pragma once

#include <span>
#include <vector>

#include "core/editable.h"
#include "device/buffer.h"
#include "grid/halo_layout.h"
#include "grid/layout.h"

namespace whorl::grid {

/// Arrays over the nodes or cells of an nx by ny grid, on a device, laid out as layout.h says.
class Planes {
public:
    Planes(device::Device& device, int nx, int ny, int count);

    static int pitch_for(int nx);
    static double bytes_for(int nx, int ny, int count);

    [[nodiscard]] int count() const { return count_; }
    [[nodiscard]] device::Buffer<double>& buffer() { return buffer_; }

    /// The points of `area`, row by row.
    [[nodiscard]] std::vector<double> read(int plane, Rect area) const;
    void write(int plane, Rect area, std::span<const double> values);
    [[nodiscard]] Strides strides_from(int i, int j) const;
    [[nodiscard]] device::Window window(int plane, Rect area) const;
    [[nodiscard]] Location location(int plane, Rect area) const;

private:
    int pitch_;
    int count_;
    device::Buffer<double> buffer_;
};

}  // namespace whorl::grid

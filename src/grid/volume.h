#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "core/editable.h"
#include "core/patch.h"
#include "device/buffer.h"
#include "grid/halo_layout.h"
#include "grid/volume_layout.h"
#include "whorl/run.h"

namespace whorl::grid {

using Points = std::array<int, 3>;

constexpr std::size_t bytes_of(Precision precision) {
    return precision == Precision::float32 ? sizeof(float) : sizeof(double);
}

/// `slots` fields over a 3D grid, on a device, laid out as volume_layout.h says.
class Volume {
public:
    Volume(device::Device& device, const VolumeLayout& layout, Precision precision);

    /// With at most ROW_MARGIN layers of ghosts.
    static VolumeLayout layout_for(Points points, int slots, int ghosts, Precision precision);
    static double bytes_for(const VolumeLayout& layout, Precision precision);

    [[nodiscard]] const VolumeLayout& layout() const { return layout_; }
    [[nodiscard]] Precision precision() const { return precision_; }
    [[nodiscard]] device::Buffer<Storage>& buffer() { return buffer_; }
    [[nodiscard]] const device::Buffer<Storage>& buffer() const { return buffer_; }

    /// Whole planes of constant z from `first_plane` on, without ghosts, x running fastest.
    void read(int slot, int first_plane, std::span<double> values) const;
    void write(int slot, int first_plane, std::span<const double> values);
    [[nodiscard]] Strides strides() const;
    [[nodiscard]] device::Window window(int slot, int plane) const;
    /// With fewer dimensions it leaves out a flat y, and then a flat z.
    [[nodiscard]] Location location(int slot, int dimensions = 3) const;

    /// How many planes these values are. Throws std::logic_error unless there are such planes.
    [[nodiscard]] int planes_in(int first_plane, std::size_t values) const;

private:
    [[nodiscard]] std::size_t plane_size() const;
    /// As few as cover the planes that these values are.
    [[nodiscard]] std::vector<device::Window> windows(int slot, int first_plane,
                                                      std::size_t values) const;

    VolumeLayout layout_;
    Precision precision_;
    device::Buffer<Storage> buffer_;
};

constexpr Brick whole_of(const VolumeLayout& layout) {
    return {0, 0, 0, layout.points[0], layout.points[1], layout.points[2]};
}

Brick brick_at(const Patch& patch);

Bricks cut(Brick box, int width, int height, int depth);

/// Bricks that keep a device busy with a plain kernel, whose items walk up `depth` planes.
Bricks share_out(Brick box, const device::Properties& device, int depth);

}  // namespace whorl::grid

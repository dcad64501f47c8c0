#include "grid/volume.h"

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "grid/tiling.h"

namespace whorl::grid {

Volume::Volume(device::Device& device, const VolumeLayout& layout, Precision precision)
    : layout_(layout),
      precision_(precision),
      buffer_(device, static_cast<std::size_t>(bytes_for(layout, precision))) {}

VolumeLayout Volume::layout_for(Points points, int slots, int ghosts, Precision precision) {
    const int line = static_cast<int>(64 / bytes_of(precision));
    const auto along = [&](int axis) { return points[axis] == 1 ? 0 : ghosts; };
    // A line of its own for the margins keeps a row's last vector off the next row's ghosts.
    return {.points = {points[0], points[1], points[2]},
            .ghosts = {along(0), along(1), along(2)},
            .pitch = (parts(points[0], line) + 1) * line,
            .slots = slots,
            .plane_rows = points[2] == 1 ? 0 : points[1] + 2 * along(1)};
}

double Volume::bytes_for(const VolumeLayout& layout, Precision precision) {
    const auto with_ghosts = [&](int axis) {
        return layout.points[axis] + 2.0 * layout.ghosts[axis];
    };
    const double rows =
        with_ghosts(1) * with_ghosts(2) + (layout.points[1] == 1 ? 0 : int{OVERHANG_ROWS});
    return (rows * layout.slots * layout.pitch + int{VOLUME_LEAD} + int{OVERHANG_COLUMNS}) *
           static_cast<double>(bytes_of(precision));
}

std::size_t Volume::plane_size() const {
    return static_cast<std::size_t>(layout_.points[0]) * layout_.points[1];
}

int Volume::planes_in(int first_plane, std::size_t values) const {
    const std::size_t planes = values / plane_size();
    if (values % plane_size() != 0 || first_plane < 0 ||
        first_plane + planes > static_cast<std::size_t>(layout_.points[2])) {
        throw std::logic_error("values are not whole planes of the grid");
    }
    return static_cast<int>(planes);
}

device::Window Volume::window(int slot, int plane) const {
    const std::size_t number = bytes_of(precision_);
    const std::size_t row = number * layout_.pitch;
    const std::size_t rows_before =
        static_cast<std::size_t>(plane + layout_.ghosts[2]) * layout_.plane_rows +
        layout_.ghosts[1];
    return {.offset = (rows_before * layout_.slots + slot) * row + VOLUME_LEAD * number,
            .row_bytes = number * layout_.points[0],
            .rows = static_cast<std::size_t>(layout_.points[1]),
            .stride = row * layout_.slots};
}

Strides Volume::strides() const {
    const double row = 1.0 * layout_.pitch * layout_.slots;
    return {.corner = static_cast<double>(window(0, 0).offset) /
                      static_cast<double>(bytes_of(precision_)),
            .slot = 1.0 * layout_.pitch,
            .row = row,
            .plane = row * layout_.plane_rows};
}

Location Volume::location(int slot, int dimensions) const {
    const Strides apart = strides();
    Location location{.memory = &buffer_.memory(),
                      .offset = window(slot, 0).offset,
                      .bytes = static_cast<int>(bytes_of(precision_)),
                      .shape = {layout_.points[2], layout_.points[1], layout_.points[0]},
                      .strides = {static_cast<std::int64_t>(apart.plane),
                                  static_cast<std::int64_t>(apart.row), 1}};
    for (int axis = 1; axis >= dimensions - 1; --axis) {
        location.shape.erase(location.shape.begin() + axis);
        location.strides.erase(location.strides.begin() + axis);
    }
    return location;
}

std::vector<device::Window> Volume::windows(int slot, int first_plane, std::size_t values) const {
    const int planes = planes_in(first_plane, values);
    std::vector<device::Window> all;
    for (int k = 0; k < planes; ++k) {
        // Planes of one row follow each other like the rows of one plane.
        if (k > 0 && layout_.points[1] == 1) {
            ++all.back().rows;
        } else {
            all.push_back(window(slot, first_plane + k));
        }
    }
    return all;
}

void Volume::read(int slot, int first_plane, std::span<double> values) const {
    std::vector<float> narrow;
    double* part = values.data();
    for (const device::Window& window : windows(slot, first_plane, values.size())) {
        const std::size_t count = window.rows * layout_.points[0];
        narrow.resize(precision_ == Precision::float32 ? count : 0);
        buffer_.memory().download(window,
                                  narrow.empty() ? static_cast<void*>(part) : narrow.data());
        std::ranges::copy(narrow, part);
        part += count;
    }
}

void Volume::write(int slot, int first_plane, std::span<const double> values) {
    std::vector<float> narrow;
    const double* part = values.data();
    for (const device::Window& window : windows(slot, first_plane, values.size())) {
        const std::size_t count = window.rows * layout_.points[0];
        if (precision_ == Precision::float32) narrow.assign(part, part + count);
        buffer_.memory().upload(window,
                                narrow.empty() ? static_cast<const void*>(part) : narrow.data());
        part += count;
    }
}

Brick brick_at(const Patch& patch) {
    const Rect area = rect_of(patch);
    return {area.x0, area.y0, static_cast<int>(patch.low[2]),
            area.x1, area.y1, static_cast<int>(patch.high[2])};
}

Bricks cut(Brick box, int width, int height, int depth) {
    const int across = parts(box.x1 - box.x0, width);
    const int per_layer = across * parts(box.y1 - box.y0, height);
    return {
        box, width, height, depth, across, per_layer, per_layer * parts(box.z1 - box.z0, depth)};
}

Bricks share_out(Brick box, const device::Properties& device, int depth) {
    if (device.backend != device::Backend::cpu) return cut(box, 32, 4, depth);
    // Whole rows suit a CPU's prefetcher, and a small brick is not worth waking a thread for.
    const int width = box.x1 - box.x0;
    return cut(box, width, std::max(8, 8192 / (width * depth)), depth);
}

}  // namespace whorl::grid

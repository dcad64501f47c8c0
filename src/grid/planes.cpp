#include "grid/planes.h"

#include <cstddef>
#include <stdexcept>

#include "grid/tiling.h"

namespace whorl::grid {
namespace {

std::size_t size_for(int nx, int ny, int count) {
    const std::size_t rows = ny + 1 + 2 * PAD_ROWS;
    return rows * count * Planes::pitch_for(nx);
}

}  // namespace

Planes::Planes(device::Device& device, int nx, int ny, int count)
    : pitch_(pitch_for(nx)), count_(count), buffer_(device, size_for(nx, ny, count)) {}

int Planes::pitch_for(int nx) {
    // An odd number of cache lines spreads a column's points over the sets of a cache.
    constexpr int line = 8;
    return (parts(nx + 1 + 2 * PAD_COLUMNS, line) | 1) * line;
}

double Planes::bytes_for(int nx, int ny, int count) {
    return static_cast<double>(size_for(nx, ny, count)) * sizeof(double);
}

device::Window Planes::window(int plane, Rect area) const {
    const std::size_t row = sizeof(double) * pitch_;
    return {.offset = row * count_ * (area.y0 + PAD_ROWS) + row * plane +
                      sizeof(double) * (area.x0 + PAD_COLUMNS),
            .row_bytes = sizeof(double) * width_of(area),
            .rows = static_cast<std::size_t>(height_of(area)),
            .stride = row * count_};
}

Location Planes::location(int plane, Rect area) const {
    return {.memory = &buffer_.memory(),
            .offset = window(plane, area).offset,
            .shape = {height_of(area), width_of(area)},
            .strides = {std::int64_t{pitch_} * count_, 1}};
}

Strides Planes::strides_from(int i, int j) const {
    return {.corner = static_cast<double>(window(0, {i, j, i, j}).offset) / sizeof(double),
            .slot = 1.0 * pitch_,
            .row = 1.0 * pitch_ * count_,
            .plane = 0};
}

std::vector<double> Planes::read(int plane, Rect area) const {
    std::vector<double> values(points_in(area));
    buffer_.memory().download(window(plane, area), values.data());
    return values;
}

void Planes::write(int plane, Rect area, std::span<const double> values) {
    if (values.size() != points_in(area)) throw std::logic_error("values do not fill the area");
    buffer_.memory().upload(window(plane, area), values.data());
}

}  // namespace whorl::grid

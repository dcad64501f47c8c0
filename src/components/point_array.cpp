#include "components/point_array.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string_view>
#include <utility>

#include "components/friends.h"
#include "components/point_cloud.h"
#include "device/capacity.h"
#include "whorl/error.h"

namespace whorl::components {
namespace {

[[noreturn]] void refuse_points(const io::Array& points, std::string_view cause) {
    throw InputError(fmt::format("{}: {}", points.name, cause));
}

void check_length(double length, std::string_view option) {
    if (length >= neighbors::shortest_length && length <= neighbors::longest_length) return;
    throw InputError(fmt::format("{} is {}; it must be positive, from {} to {}", option, length,
                                 neighbors::shortest_length, neighbors::longest_length));
}

template <class Number>
std::vector<double> as_doubles(const io::Array& points) {
    const auto* first = reinterpret_cast<const Number*>(points.bytes.data());
    return {first, first + points.bytes.size() / sizeof(Number)};
}

std::vector<double> coordinates_of(const io::Array& points) {
    using enum io::Element::Kind;
    const auto [kind, bytes] = points.element;
    if (kind == boolean) refuse_points(points, "it holds booleans; coordinates must be numbers");
    if (kind == real) return bytes == 4 ? as_doubles<float>(points) : as_doubles<double>(points);
    const bool sign = kind == signed_integer;
    if (bytes == 1)
        return sign ? as_doubles<std::int8_t>(points) : as_doubles<std::uint8_t>(points);
    if (bytes == 2)
        return sign ? as_doubles<std::int16_t>(points) : as_doubles<std::uint16_t>(points);
    if (bytes == 4)
        return sign ? as_doubles<std::int32_t>(points) : as_doubles<std::uint32_t>(points);
    return sign ? as_doubles<std::int64_t>(points) : as_doubles<std::uint64_t>(points);
}

}  // namespace

neighbors::Space space_of(const io::Array& points, const PointRule& rule) {
    const std::vector<std::int64_t>& shape = points.shape;
    if (shape.size() != 2 || shape[1] < 2 || shape[1] > 3) {
        const bool transposed = shape.size() == 2 && (shape[0] == 2 || shape[0] == 3);
        refuse_points(points, fmt::format("the shape is ({}); points need (N, 2) or (N, 3){}",
                                          fmt::join(shape, ", "),
                                          transposed ? ", so save its transpose" : ""));
    }
    if (std::cmp_greater(shape[0], neighbors::most_points)) {
        refuse_points(points, fmt::format("it has {} points; at most {} are allowed", shape[0],
                                          neighbors::most_points));
    }
    neighbors::Space space{.dimensions = static_cast<int>(shape[1])};
    check_length(rule.link_length, "--link-length");
    for (const double size : rule.box) check_length(size, "--box");
    if (rule.box.size() > 1 && std::ssize(rule.box) != space.dimensions) {
        refuse_points(points, fmt::format("--box has {} sizes; these points need one or {}",
                                          rule.box.size(), space.dimensions));
    }
    for (int axis = 0; axis < space.dimensions; ++axis) {
        if (!rule.periodic[axis]) continue;
        if (rule.box.empty()) refuse_points(points, "periodic points need --box SIZE");
        space.period[axis] = rule.box[rule.box.size() == 1 ? 0 : axis];
    }
    return space;
}

PointCloud check_points(const io::Array& points, const PointRule& rule) {
    PointCloud cloud{space_of(points, rule), static_cast<std::size_t>(points.shape[0]),
                     coordinates_of(points)};
    const auto odd = std::ranges::find_if(cloud.rows, [](double x) { return !std::isfinite(x); });
    if (odd != cloud.rows.end()) {
        refuse_points(points,
                      fmt::format("row {} (from 0) holds {}; coordinates must be finite",
                                  (odd - cloud.rows.begin()) / cloud.space.dimensions, *odd));
    }
    return cloud;
}

LabelledPoints label_points(device::Device& device, const io::Array& points,
                            const PointRule& rule) {
    const PointCloud cloud = check_points(points, rule);
    const std::size_t count = cloud.count;
    const auto row_bytes = static_cast<double>(cloud.rows.size() * sizeof(double));
    // In halves, because each of its many buffers is less than that.
    const double half = FriendsOfFriends::bytes_for(count) / 2;
    device::require_room(device,
                         {row_bytes, static_cast<double>(count * sizeof(Vertex)), half, half},
                         fmt::format("labelling {} points", count));
    device::Buffer<double> rows(device, cloud.rows.size());
    rows.write(cloud.rows);
    device::Buffer<Vertex> labels(device, count);
    FriendsOfFriends friends(device, cloud.space, rule.link_length, count);
    const double seconds = device.time([&] { friends.label(rows, count, labels); });
    return {labels.read(0, count), seconds};
}

}  // namespace whorl::components

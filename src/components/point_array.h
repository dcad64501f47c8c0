// From an array of points on the host to their friends-of-friends groups.
#pragma once

#include <array>
#include <vector>

#include "device/device.h"
#include "io/array.h"
#include "whorl/graph.h"

namespace whorl::components {

struct PointRule {
    double link_length = 0;          ///< points no farther apart than this are friends
    std::vector<double> box;         ///< one size, or one for each axis; periodic axes need it
    std::array<bool, 3> periodic{};  ///< by coordinate
};

struct LabelledPoints {
    std::vector<Vertex> labels;  ///< each point's is the first point of its group
    double seconds = 0;          ///< on the device, without the copies
};

/// Throws InputError unless `points` has a row of 2 or 3 finite numbers for each, and fits the
/// rule.
LabelledPoints label_points(device::Device& device, const io::Array& points, const PointRule& rule);

/// The same labels by a plain search, which shares no code with the kernels.
std::vector<Vertex> search_points(const io::Array& points, const PointRule& rule);

}  // namespace whorl::components

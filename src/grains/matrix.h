// Three by three, on the host.
#pragma once

#include <array>
#include <cmath>

namespace whorl::grains {

using Triple = std::array<double, 3>;
using Matrix = std::array<Triple, 3>;  ///< by rows

constexpr double dot(const Triple& a, const Triple& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

constexpr double squared_norm(const Triple& a) { return dot(a, a); }

constexpr Triple cross(const Triple& a, const Triple& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

constexpr Triple difference(const Triple& a, const Triple& b) {
    return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

constexpr Triple scaled(const Triple& a, double factor) {
    return {a[0] * factor, a[1] * factor, a[2] * factor};
}

inline double norm(const Triple& a) { return std::sqrt(squared_norm(a)); }

inline Triple unit_along(const Triple& a) {
    const double length = norm(a);
    return {a[0] / length, a[1] / length, a[2] / length};
}

/// a += factor b
constexpr void add_to(Triple& a, const Triple& b, double factor = 1) {
    for (int axis = 0; axis < 3; ++axis) a[axis] += factor * b[axis];
}

constexpr Triple product(const Matrix& m, const Triple& a) {
    return {dot(m[0], a), dot(m[1], a), dot(m[2], a)};
}

constexpr double determinant(const Matrix& m) { return dot(m[0], cross(m[1], m[2])); }

constexpr Matrix transpose(const Matrix& m) {
    return {
        {{m[0][0], m[1][0], m[2][0]}, {m[0][1], m[1][1], m[2][1]}, {m[0][2], m[1][2], m[2][2]}}};
}

constexpr Matrix inverse_of(const Matrix& m) {
    const double factor = 1 / determinant(m);
    return transpose({scaled(cross(m[1], m[2]), factor), scaled(cross(m[2], m[0]), factor),
                      scaled(cross(m[0], m[1]), factor)});
}

}  // namespace whorl::grains

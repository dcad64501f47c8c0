#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <vector>

namespace whorl::io {

inline constexpr std::size_t most_triangles = 4'000'000;

struct Stl {
    using Corners = std::array<std::array<double, 3>, 3>;

    std::vector<Corners> triangles;  ///< at least one
    std::size_t without_area = 0;    ///< which are left out
};

/// Binary or text, and perhaps packed. The normals are not read. Throws InputError.
Stl read_stl(const std::filesystem::path& path);

}  // namespace whorl::io

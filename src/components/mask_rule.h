// Which cells of a mask join.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "components/kernels/mask_layout.h"
#include "io/array.h"

namespace whorl::components {

struct MaskRule {
    int connectivity = 0;            ///< 4, 8, 6, 18 or 26; 0 for faces only
    std::array<bool, 3> periodic{};  ///< by the array's axes; all three also suit a mask in 2D
    bool binary = false;             ///< all values but 0 join, not just equal ones
    /// The values above it join; real ones need it. It is rounded to their type, as NumPy does.
    std::optional<double> threshold = std::nullopt;
};

/// Throws InputError, which begins with `name`, unless this is a mask in 2D or 3D that fits the
/// rule.
void check_mask(std::string_view name, std::span<const std::int64_t> shape, io::Element element,
                const MaskRule& rule);

/// A mask and its rule as the kernels see them.
struct MaskPlan {
    MaskGrid grid{};
    KeyRange range{};
    int periodic = 0;  ///< a bit for each of x, y and z
};

MaskPlan plan_mask(std::span<const std::int64_t> shape, io::Element element, const MaskRule& rule);

}  // namespace whorl::components

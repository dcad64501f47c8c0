#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace whorl {

/// Spheres that have a record of this name, of red, green and blue from 0 to 1, are drawn in it.
inline constexpr std::string_view own_colour = "colour";

/// What a solver of particles has in place of a mesh and fields. It is a view, which holds until
/// the simulation is next touched.
struct Spheres {
    struct Record {
        enum class Type { real, integer, identifier };

        std::string name;  ///< as openPMD has it: position
        std::vector<std::string>
            columns;  ///< of a scalar or a vector, as a table has them: x, y, z
        std::function<double(std::size_t row, std::size_t component)> at;
        Type type = Type::real;
        bool is_in_tables = true;

        /// Of a dataset within the species.
        [[nodiscard]] std::string path(std::size_t component) const {
            if (columns.size() == 1) return name;
            return name + '/' +
                   (name == own_colour ? columns[component] : std::string{"xyz"[component]});
        }
    };

    /// There always are `position` and `radius`.
    [[nodiscard]] const Record& record(std::string_view name) const {
        return *std::ranges::find(records, name, &Record::name);
    }

    std::string species;
    std::size_t count = 0;
    int dimensions = 3;
    std::array<double, 3> low{}, high{};  ///< of the box
    std::vector<Record> records;
};

/// A column, the length of a vector, or `own_colour` as the whole number 0xRRGGBB.
std::function<double(std::size_t row)> quantity_of(const Spheres& spheres, std::string_view name);

/// A sphere as a screen needs it. For `own_colour` the value is the whole number 0xRRGGBB.
struct Sprite {
    float x, y, z, radius, value;
};

struct SpriteRequest {
    std::string quantity;                 ///< the name of one of the simulation's fields
    std::array<double, 3> low{}, high{};  ///< only spheres that reach into this box are wanted
    std::size_t most = 0;
};

/// If more than `most` are in the box, they are thinned on the device by a hash of their ids, so
/// that the same ones stay from frame to frame.
struct Sprites {
    std::vector<Sprite> shown;
    std::size_t in_request = 0;  ///< before thinning
    int dimensions = 3;
    std::array<double, 3> low{}, high{};  ///< of the simulation's box
};

/// A sphere is shown if its id times this, modulo 2^32, is at most the limit. It is the golden
/// ratio's share of 2^32, which spreads any run of ids evenly.
inline constexpr std::uint32_t thinning_factor = 2654435769;

/// It aims a little low, since those beyond `most` would be cut off at random.
inline std::uint32_t thinning_limit(std::size_t most, std::size_t in_request) {
    if (in_request <= most) return UINT32_MAX;
    return static_cast<std::uint32_t>(0.98 * UINT32_MAX * static_cast<double>(most) /
                                      static_cast<double>(in_request));
}

}  // namespace whorl

#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace whorl {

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

        /// Of a dataset within the species.
        [[nodiscard]] std::string path(std::size_t component) const {
            return columns.size() == 1 ? name : name + '/' + "xyz"[component];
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

}  // namespace whorl

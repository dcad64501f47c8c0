#include "core/spheres.h"

#include <cmath>

namespace whorl {
namespace {

/// Red, green and blue from 0 to 1 as 0xRRGGBB.
double packed_colour(const Spheres::Record& record, std::size_t row) {
    double packed = 0;
    for (std::size_t channel = 0; channel < 3; ++channel) {
        packed =
            256 * packed + std::round(255 * std::fmin(std::fmax(record.at(row, channel), 0), 1));
    }
    return packed;
}

}  // namespace

std::function<double(std::size_t row)> quantity_of(const Spheres& spheres, std::string_view name) {
    for (const Spheres::Record& record : spheres.records) {
        const auto column = std::ranges::find(record.columns, name);
        if (column != record.columns.end()) {
            const auto component = static_cast<std::size_t>(column - record.columns.begin());
            return [&record, component](std::size_t row) { return record.at(row, component); };
        }
        if (record.name != name) continue;
        if (name == own_colour) return std::bind_front(packed_colour, std::cref(record));
        return [&record](std::size_t row) {
            double squared = 0;
            for (std::size_t axis = 0; axis < record.columns.size(); ++axis)
                squared += std::pow(record.at(row, axis), 2);
            return std::sqrt(squared);
        };
    }
    return [](std::size_t /*row*/) { return NAN; };
}

}  // namespace whorl

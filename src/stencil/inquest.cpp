#include "stencil/inquest.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <limits>
#include <numbers>

#include "core/precision.h"

namespace whorl::stencil {
namespace {

/// (i, j, k), counted from 0.
using Cell = Patch::Corner;

std::int64_t extent_of(const io::Shape& shape, std::size_t axis) {
    return axis < shape.size() ? shape[shape.size() - 1 - axis] : 1;
}

Cell cell_at(const io::Shape& shape, const Slab& slab, std::int64_t index) {
    const std::int64_t row = index / extent_of(shape, 0);
    return {index % extent_of(shape, 0), row % extent_of(shape, 1),
            slab.first + row / extent_of(shape, 1)};
}

std::string cell_name(const io::Shape& shape, const Cell& cell) {
    return fmt::format("cell ({})", fmt::join(std::span(cell).first(shape.size()), ", "));
}

template <class Visit>
void for_each_value(const Inquest& inquest, const std::string& field, Visit visit) {
    for (const Slab& slab : io::slabs_of(inquest.shape)) {
        std::int64_t index = 0;
        for (const double value : inquest.read(field, slab))
            visit(cell_at(inquest.shape, slab, index++), value);
    }
}

/// The value with the highest score of those that it is shown.
struct Finding {
    void consider(const Finding& other) {
        if (other.score > score) *this = other;
    }

    [[nodiscard]] std::string text(const io::Shape& shape) const {
        return fmt::format("{} is {} at {}", field,
                           std::isnan(value) ? "NaN" : fmt::format("{:.3g}", value),
                           cell_name(shape, cell));
    }

    double score = -std::numeric_limits<double>::infinity();
    std::string_view field{};
    Cell cell{};
    double value = 0;
};

}  // namespace

void require_finite(const std::string& source, const std::string& field, Precision precision,
                    const io::Shape& shape, const Slab& slab, std::span<const double> values) {
    const double largest = precision == Precision::float32 ? std::numeric_limits<float>::max()
                                                           : std::numeric_limits<double>::max();
    const auto bad =
        std::ranges::find_if_not(values, [&](double value) { return std::abs(value) <= largest; });
    if (bad == values.end()) return;
    throw InputError(fmt::format(
        "{}: {} is {:g} at {}; it must be a finite number in {} precision", source, field, *bad,
        cell_name(shape, cell_at(shape, slab, bad - values.begin())), precision_name(precision)));
}

std::string Inquest::greatest_of(const std::vector<std::string>& fields) const {
    Finding finding;
    for (const std::string& field : fields) {
        for_each_value(*this, field, [&](const Cell& cell, double value) {
            finding.consider({std::abs(value), field, cell, value});
        });
    }
    return finding.text(shape);
}

// A NaN spreads over many cells in one step, so it began in the middle of those that have one.
// Places count as angles, since that patch may wrap around the box.
std::optional<std::string> Inquest::source_of_nans(const std::vector<std::string>& fields) const {
    const auto phasor = [&](const Cell& cell, std::size_t axis) {
        return std::polar(1.0, 2 * std::numbers::pi * static_cast<double>(cell[axis]) /
                                   static_cast<double>(extent_of(shape, axis)));
    };
    for (const std::string& field : fields) {
        Finding finding;
        std::array<std::complex<double>, 3> middle{};
        for_each_value(*this, field, [&](const Cell& cell, double value) {
            if (std::isfinite(value)) return;
            for (std::size_t axis = 0; axis < 3; ++axis) middle[axis] += phasor(cell, axis);
        });
        for_each_value(*this, field, [&](const Cell& cell, double value) {
            if (std::isfinite(value)) return;
            double nearness = 0;
            for (std::size_t axis = 0; axis < 3; ++axis)
                nearness += std::real(phasor(cell, axis) * std::conj(middle[axis]));
            finding.consider({nearness, field, cell, value});
        });
        if (!std::isfinite(finding.value)) return finding.text(shape);
    }
    return std::nullopt;
}

}  // namespace whorl::stencil

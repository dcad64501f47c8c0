// Finding the cell at which a state is wrong.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/snapshot.h"
#include "whorl/run.h"

namespace whorl::stencil {

/// Of a slab of a field of this shape. Throws InputError, which begins with `source`.
void require_finite(const std::string& source, const std::string& field, Precision precision,
                    const io::Shape& shape, const Slab& slab, std::span<const double> values);

/// Its findings read like `uux is NaN at cell (3, 0, 12)`.
struct Inquest {
    [[nodiscard]] std::string greatest_of(const std::vector<std::string>& fields) const;
    /// In the first of the fields that is not finite everywhere.
    [[nodiscard]] std::optional<std::string> source_of_nans(
        const std::vector<std::string>& fields) const;

    io::Shape shape;
    std::function<std::vector<double>(const std::string& field, const Slab&)> read;
};

}  // namespace whorl::stencil

#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include "grains/output/column.h"

namespace whorl::grains {

/// One number of the whole bed.
struct Gauge {
    std::function<double()> read;
    bool is_extensive = false;  ///< then thermo output may give it per particle
};

/// What a compute or a fix offers at one moment. Its shape costs nothing: only the functions look
/// at the particles, and all ranks must call them.
struct Readout {
    std::optional<Gauge> scalar{};

    /// A vector, or with a width an array.
    std::function<Gauge(std::size_t row, std::size_t column)> entry{};
    std::size_t rows = 0, width = 0;
    bool rows_vary = false;  ///< then any row may be asked for

    /// One number for each, or with `columns` so many.
    std::function<Column(std::size_t column)> of_particles{};
    std::function<PairColumn(std::size_t column)> of_pairs{};
    std::size_t columns = 0;
};

/// Offers so many numbers, which are all found when the first is read.
template <class Find>
void offer_vector(Readout& readout, std::size_t length, bool is_extensive, const Find& find) {
    const auto found = std::make_shared<std::optional<decltype(find())>>();
    readout.rows = length;
    readout.entry = [=](std::size_t row, std::size_t /*column*/) {
        const auto read = [=] {
            if (!*found) *found = find();
            return (**found)[row];
        };
        return Gauge{read, is_extensive};
    };
}

}  // namespace whorl::grains

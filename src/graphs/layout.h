#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "graphs/input.h"

namespace whorl::graphs {

/// What a table's first rows and the options say of all its rows. Columns count from 0.
struct Layout {
    char separator = ' ';
    std::array<std::size_t, 2> id_columns{0, 1};
    std::optional<std::size_t> weight_column;  ///< if there is a threshold

    std::uint64_t first_line = 0;  ///< of the first edge
    std::size_t width = 0;         ///< of that row or the header
    /// Whether the file is surely a table, so that rows of integer ids may differ in width.
    bool is_surely_table = false;

    std::vector<std::string> header;  ///< if there is one
    /// The line of a header or title that was passed only because the ids below it are integers.
    std::optional<std::uint64_t> presumed_header;
    /// If the first row may hold counts: the numbers of vertices and edges that it would give.
    std::optional<std::array<std::uint64_t, 2>> counts;

    std::vector<std::int64_t> first_ids;  ///< -1 for one that is no plain integer
    bool has_mostly_integers = false;
    std::optional<std::uint64_t> bytes;  ///< of the file, if known

    /// Whether no cell after the first two of a row matters.
    [[nodiscard]] bool needs_only_two_cells() const {
        return id_columns[0] == 0 && id_columns[1] == 1 && !weight_column;
    }
};

/// Leaves the input after any title and header. Throws InputError where two readings are possible.
Layout read_layout(Input& input);

}  // namespace whorl::graphs

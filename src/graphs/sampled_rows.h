// The first rows of a table, and what their words suggest.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "graphs/fields.h"

namespace whorl::graphs {

struct SampledRow {
    std::uint64_t line = 0;
    std::size_t end = 0;  ///< how many bytes of the sample reach to its end
    std::vector<std::string> cells;

    std::string_view operator[](std::size_t column) const {
        return column < cells.size() ? std::string_view(cells[column]) : std::string_view();
    }
};

std::vector<std::string> cells_of(std::string_view line, Fields& fields);

/// Without blank rows and comments. `text` begins on `line`.
std::vector<SampledRow> sampled_rows(std::string text, char separator, std::uint64_t line);

/// Whether two cells are what headers call the ends of an edge, such as `Source_ID` and
/// `Target_ID`.
bool name_the_ends(std::string_view first, std::string_view second);

/// The columns that a header gives to the ends of an edge, if they are not the first two.
std::optional<std::array<std::size_t, 2>> misplaced_ends(const std::vector<std::string>& header);

}  // namespace whorl::graphs

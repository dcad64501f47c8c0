#include "graphs/doubts.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "graphs/numbers.h"

namespace whorl::graphs {
namespace {

/// As from R's `write.table`, whose first column has no name.
bool lacks_one_name(const Layout& layout, std::span<const SampledRow> edges) {
    return !edges.empty() && layout.header.size() + 1 == edges.front().cells.size() &&
           !edges.front().cells.back().empty();
}

/// pandas and R number the rows in a first column that has no name.
bool has_row_numbers(const Layout& layout, std::span<const SampledRow> edges) {
    if (edges.empty() || edges.front().cells.size() < 3) return false;
    if (layout.header.size() >= 3 && layout.header[0].empty() && !layout.header[1].empty())
        return true;
    // A frame that was filtered keeps its rows' old numbers.
    std::int64_t number = 0;
    const auto rises = [&](const SampledRow& row) {
        const std::int64_t before = std::exchange(number, plain_integer(row[0]).value_or(0));
        return before < number;
    };
    return lacks_one_name(layout, edges) && std::ranges::all_of(edges, rises) &&
           (edges.size() > 2 || number == std::ssize(edges));
}

}  // namespace

void question_columns(const Input& input, const Layout& layout, std::uint64_t line,
                      std::span<const SampledRow> edges, bool by_name) {
    if (by_name && lacks_one_name(layout, edges)) {
        input.fail(line,
                   "the rows have one cell more than the header, so the first or the last has "
                   "no name; give the columns by number, as in --columns 2,3");
    }
    if (!input.options().columns.empty()) return;
    if (has_row_numbers(layout, edges)) {
        input.fail(line,
                   "the first column seems to number the rows; say --columns 2,3 if so, "
                   "or else --columns 1,2");
    }
    const bool is_aligned = edges.empty() || layout.separator != any_blanks ||
                            layout.header.size() == edges.front().cells.size();
    if (const auto ends = misplaced_ends(layout.header); ends && is_aligned) {
        input.fail(line, fmt::format("the header has the ids in other columns than the first "
                                     "two; say --columns {},{} if so, or else --columns 1,2",
                                     (*ends)[0] + 1, (*ends)[1] + 1));
    }
}

void refuse_other_tables(const Input& input, std::span<const SampledRow> edges) {
    const SampledRow& first = edges.front();
    const auto refuse = [&](std::string_view cause) {
        input.fail(first.line,
                   fmt::format("{}; if the first two columns are ids, say --columns 1,2", cause));
    };
    if (first[0].starts_with('(') && first[0].find(')') == std::string_view::npos) {
        refuse("an id in brackets is cut at a separator, and needs quotes around it");
    }
    if (edges.size() < 4) return;
    const auto is_bit = [](const std::string& cell) { return whole_number(cell).value_or(2) < 2; };
    if (std::ranges::all_of(edges, [&](const SampledRow& row) {
            return row.cells.size() >= 4 && std::ranges::all_of(row.cells, is_bit);
        })) {
        refuse(
            "this seems to be a dense matrix, which must be saved as edges, or a mask, which "
            "must be an .npy");
    }
    const auto is_fraction = [](std::string_view cell) {
        return parse_real(cell) && !canonical_integer(cell);
    };
    if (std::ranges::all_of(edges, [&](const SampledRow& row) {
            return is_fraction(row[0]) && is_fraction(row[1]);
        })) {
        refuse("these seem to be points, which must be an .npy with a --link-length");
    }
}

void refuse_missing(const Input& input, std::uint64_t line, std::string_view mark) {
    input.fail(line,
               fmt::format("{} stands for a missing id; fill it in, or delete the row", mark));
}

}  // namespace whorl::graphs

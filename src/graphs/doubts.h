// Tables that could be read as edges, but most likely give nonsense if they are.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "graphs/layout.h"
#include "graphs/sampled_rows.h"

namespace whorl::graphs {

/// Refuses a header, on `line`, that seems to put the ids elsewhere. `by_name` is whether the user
/// has named a column.
void question_columns(const Input& input, const Layout& layout, std::uint64_t line,
                      std::span<const SampledRow> edges, bool by_name);

/// Refuses what seems to be no list of edges at all. There is at least one row.
void refuse_other_tables(const Input& input, std::span<const SampledRow> edges);

/// For a `mark` such as NA where an id should be.
[[noreturn]] void refuse_missing(const Input& input, std::uint64_t line, std::string_view mark);

}  // namespace whorl::graphs

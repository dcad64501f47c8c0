#pragma once

#include <string_view>

#include "graphs/input.h"

namespace whorl::graphs {

/// The binary format that the input has, by its suffix or its first bytes; else nothing.
std::string_view binary_format(Input& input);

/// The format of a text: by its banner, then its suffix, then its first lines. May pass comments.
std::string_view text_format(Input& input);

/// Whether the user or the suffix says that the input is a table.
bool is_declared_table(const Input& input);

/// Whether the user has chosen columns or a threshold.
bool has_table_options(const ReadOptions& options);

}  // namespace whorl::graphs

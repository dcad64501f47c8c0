#pragma once

#include <string_view>

namespace whorl::graphs {

/// What stands between the fields in these first lines of a table: a tab, a semicolon, a comma,
/// `any_blanks` or a bar. Each line ends with a newline.
char find_separator(std::string_view lines);

}  // namespace whorl::graphs

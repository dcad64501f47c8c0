// Integers as files spell them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace whorl::graphs {

/// The shortest spelling of an integer of any size: `7` for `007`, `+7`, `7.0` or `0.7e1`.
std::optional<std::string> canonical_integer(std::string_view text);

/// The value of a canonical spelling, if it lies strictly between the extremes of the type.
std::optional<std::int64_t> plain_integer(std::string_view text);

/// The value of an integer that is not negative, however it is spelled; at most UINT64_MAX.
std::optional<std::uint64_t> whole_number(std::string_view text);

/// Orders canonical spellings by their values.
bool is_smaller_integer(std::string_view a, std::string_view b);

}  // namespace whorl::graphs

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace whorl {

using Words = std::span<const std::string_view>;

/// The names in a table, for a message or a search. They point into it.
template <class Table, class Member>
std::vector<std::string_view> column_of(const Table& table, Member member) {
    std::vector<std::string_view> words;
    words.reserve(std::size(table));
    for (const auto& row : table) words.emplace_back(row.*member);
    return words;
}

/// Of UTF-8.
inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// The one place where a file's bytes become text: this many of the first are no part of it.
/// Throws InputError, with the name, if they mark an encoding other than UTF-8.
std::size_t start_of_text(const std::string& name, std::string_view bytes);

/// Changes only A to Z, whatever the locale.
std::string lower_case(std::string_view text);

/// Without the blanks, tabs and line ends around it.
std::string_view trimmed(std::string_view text);

/// Removes it from `text`, with its end of any system's kind.
std::string_view take_first_line(std::string_view& text);

/// The parts between the separators, as they stand. There is always at least one.
std::vector<std::string_view> split(std::string_view text, char separator);

/// The parts between the commas that stand outside any `{}`, `()` and `[]`.
std::vector<std::string_view> split_outside_brackets(std::string_view text);

/// The known word that the fewest edits lead to; of equals, the first. `known` is not empty.
std::string_view nearest_word(std::string_view word, Words known);

/// ` (did you mean WORD?)` if `word` looks like a slip for a known word, else nothing.
std::string suggestion(std::string_view word, Words known);

/// `a, b or c`.
std::string alternatives(Words words);

/// The whole of `text` as a number with an optional sign. A real may be `inf` or `nan`, and one
/// that is too large is infinite.
std::optional<double> parse_real(std::string_view text);
std::optional<std::int64_t> parse_integer(std::string_view text);

}  // namespace whorl

// From the text of a script to lines, and from a line to words.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"

namespace whorl::grains {

/// Of a line with its continuations and its variables' values.
inline constexpr std::size_t longest_line = std::size_t{1} << 20;

struct Line {
    void keep(auto& archive) { archive("text", text)("where", where); }

    std::string text;  ///< with its comment
    Position where;    ///< of its beginning
};

/// Joins a line that ends in `&` with the next, and those between triple quotes.
std::vector<Line> logical_lines(const std::string& name, std::string_view text);

/// Without the blanks, minus signs and quotes of word processors and web pages.
std::string in_plain_ascii(std::string_view line);

std::string_view without_comment(std::string_view line);
std::string_view before_substitution(std::string_view line);

/// What `$x`, `${name}` and `$(formula)` stand for.
struct Substitutes {
    std::function<std::string(const std::string&)> variable, formula;
};

/// Text in quotes is left as it is, and so is what a substitution brings. Throws Fault.
std::string substituted(std::string_view line, const Substitutes& substitutes);

/// Quotes group words. Throws Fault if one is left open.
std::vector<std::string> words_of(std::string_view line);
std::vector<std::string_view> blank_separated(std::string_view text);

}  // namespace whorl::grains

#include "expr/place.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/error.h"

namespace whorl::expr {
namespace {

/// The bytes that are shown on either side of where a mark begins.
constexpr std::size_t context_bytes = 70;

std::size_t characters_in(std::string_view text) {
    return std::ranges::count_if(text, begins_character);
}

}  // namespace

Place Place::of_argument(std::string name, std::string text) {
    const std::size_t size = text.size();
    return {std::make_shared<Source>(Source{std::move(name), std::move(text), false}), 0, size};
}

std::string shown(const Place& place, std::string_view message) {
    const std::string_view text = place.source->text;
    const std::size_t begin = std::min(place.begin, text.size());
    const std::size_t line_begin = text.substr(0, begin).rfind('\n') + 1;
    const std::size_t line_end = std::min(text.find_first_of("\r\n", begin), text.size());
    std::size_t first = begin - std::min(begin - line_begin, context_bytes);
    std::size_t last = std::min(line_end, begin + context_bytes);
    while (first < begin && !begins_character(text[first])) ++first;
    while (last < line_end && !begins_character(text[last])) ++last;

    const std::string before =
        fmt::format("{}{}", first > line_begin ? "..." : "", text.substr(first, begin - first));
    std::string line = fmt::format("{}{}{}", before, text.substr(begin, last - begin),
                                   last < line_end ? "..." : "");
    // A tab would move the mark, and other control characters could drive a terminal.
    std::ranges::replace_if(
        line, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
    const std::size_t marked =
        characters_in(text.substr(begin, std::clamp(place.end, begin, last) - begin));
    const auto number = 1 + std::ranges::count(text.substr(0, begin), '\n');
    const Position where{place.source->name, place.source->is_file ? static_cast<int>(number) : 0};
    return fmt::format("{}\n    {}\n    {}{}", located(where, message), line,
                       std::string(characters_in(before), ' '),
                       std::string(std::max<std::size_t>(marked, 1), '^'));
}

void refuse(const Place& place, std::string_view message) {
    throw InputError(shown(place, message));
}

}  // namespace whorl::expr

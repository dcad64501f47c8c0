#include "core/text.h"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <numeric>
#include <vector>

#include "whorl/error.h"

namespace whorl {
namespace {

/// How many insertions, deletions, changes and swaps of neighbours turn `a` into `b`.
/// Of the words' beginnings: one may be a whole file long.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    constexpr std::size_t compared = 64;
    a = a.substr(0, compared);
    b = b.substr(0, compared);
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    auto last = row;
    auto before_last = row;
    for (std::size_t i = 1; i <= a.size(); ++i) {
        before_last.swap(last);
        last.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t change = a[i - 1] == b[j - 1] ? 0 : 1;
            row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + change});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = std::min(row[j], before_last[j - 2] + 1);
            }
        }
    }
    return row.back();
}

/// `from_chars` takes a minus but no plus.
std::string_view without_plus(std::string_view text) {
    return text.starts_with('+') && !text.starts_with("+-") ? text.substr(1) : text;
}

}  // namespace

std::size_t start_of_text(const std::string& name, std::string_view bytes) {
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
        throw InputError(name +
                         ": the file is in UTF-16; save it as UTF-8, or convert it with `iconv -f "
                         "UTF-16 -t UTF-8`");
    }
    return bytes.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lower;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string_view take_first_line(std::string_view& text) {
    const auto* end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; });
    const std::string_view line(text.begin(), end);
    text.remove_prefix(line.size());
    if (text.starts_with('\r')) text.remove_prefix(1);
    if (text.starts_with('\n')) text.remove_prefix(1);
    return line;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
        end = text.find(separator);
        parts.push_back(text.substr(0, end));
    }
    return parts;
}

std::vector<std::string_view> split_outside_brackets(std::string_view text) {
    std::vector<std::string_view> parts;
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '{' || text[at] == '(' || text[at] == '[') ++depth;
        if (text[at] == '}' || text[at] == ')' || text[at] == ']') --depth;
        if (text[at] != ',' || depth > 0) continue;
        parts.push_back(text.substr(start, at - start));
        start = at + 1;
    }
    parts.push_back(text.substr(start));
    return parts;
}

std::string_view nearest_word(std::string_view word, Words known) {
    return std::ranges::min(known, {}, [&](auto other) { return edit_distance(word, other); });
}

std::string suggestion(std::string_view word, Words known) {
    const std::string_view nearest = nearest_word(word, known);
    const std::size_t slips = std::max<std::size_t>(1, std::max(word.size(), nearest.size()) / 3);
    if (word.size() > nearest.size() + slips || edit_distance(word, nearest) > slips) return {};
    return fmt::format(" (did you mean {}?)", nearest);
}

std::string alternatives(Words words) {
    std::string text;
    for (std::size_t k = 0; k < words.size(); ++k) {
        if (k > 0) text += k + 1 == words.size() ? " or " : ", ";
        text += words[k];
    }
    return text;
}

std::optional<double> parse_real(std::string_view text) {
    text = without_plus(text);
    const char* const end = text.data() + text.size();
    double value = 0;
    const auto [stop, error] = fast_float::from_chars(text.data(), end, value);
    if (error == std::errc::invalid_argument || stop != end) return std::nullopt;
    return value;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
    text = without_plus(text);
    const char* const end = text.data() + text.size();
    std::int64_t value = 0;
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (error != std::errc() || stop != end) return std::nullopt;
    return value;
}

}  // namespace whorl

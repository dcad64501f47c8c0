#include "grains/output/number_format.h"

#include <fmt/printf.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "core/text.h"
#include "grains/fault.h"

namespace whorl::grains {
namespace {

/// The text from `at` to the next conversion, with one % for each two. It moves `at` there.
std::string take_text(std::string_view format, std::size_t& at) {
    std::string text;
    for (; at < format.size(); ++at) {
        if (format.substr(at).starts_with("%%")) {
            ++at;
        } else if (format[at] == '%') {
            break;
        }
        text += format[at];
    }
    return text;
}

}  // namespace

NumberFormat::NumberFormat(std::string_view format) {
    std::size_t at = 0;
    const auto take = [&](std::string_view letters, std::size_t most) {
        const std::size_t begin = at;
        at = std::min({format.find_first_not_of(letters, begin), begin + most, format.size()});
        return std::string(format.substr(begin, at - begin));
    };
    before_ = take_text(format, at);
    take("%", 1);
    const std::string flags = take("-+ #0", 5);
    const std::string width = take("0123456789", 2);
    const std::string point = take(".", 1);
    const std::string digits = take("0123456789", point.empty() ? 0 : 2);
    take("l", 2);
    const std::string letter = take("dieEfFgG", 1);
    after_ = take_text(format, at);
    if (letter.empty() || at < format.size()) {
        fault(
            "the format '{}' must hold one conversion of a number, such as %d, %g or %20.15f, "
            "with a width and a precision below 100",
            format);
    }
    conversion_ = '%' + flags + width + point + digits + letter;
    is_whole_ = letter == "d" || letter == "i";
    if (letter == "g" && flags.empty() && width.empty()) {
        plain_digits_ = point.empty() ? 6 : static_cast<int>(parse_integer(digits).value_or(0));
    }
}

void NumberFormat::append(std::string& text, double value) const {
    text += before_;
    // The two that fill dumps go the quick way.
    std::array<char, 128> digits;
    if (plain_digits_) {
        text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value,
                                                 std::chars_format::general, *plain_digits_)
                                       .ptr);
    } else if (!is_whole_) {
        text += fmt::sprintf(conversion_, value);
    } else if (const std::int64_t whole = std::llrint(std::trunc(value)); conversion_.size() > 2) {
        text += fmt::sprintf(conversion_, whole);
    } else {
        text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), whole).ptr);
    }
    text += after_;
}

std::string NumberFormat::operator()(double value) const {
    std::string text;
    append(text, value);
    return text;
}

const NumberFormat& Formats::of(std::size_t column, bool is_whole,
                                const NumberFormat& standard) const {
    if (column < columns.size() && columns[column]) return *columns[column];
    if (const auto& of_kind = is_whole ? whole : real) return *of_kind;
    return column < line.size() ? line[column] : standard;
}

}  // namespace whorl::grains

#include "graphs/numbers.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "core/text.h"

namespace whorl::graphs {
namespace {

/// Past any double. It keeps `1e999999999` from asking for a gigabyte.
constexpr std::int64_t largest_exponent = 400;

std::string_view take_digits(std::string_view& text) {
    std::size_t count = 0;
    while (count < text.size() && text[count] >= '0' && text[count] <= '9') ++count;
    const std::string_view digits = text.substr(0, count);
    text.remove_prefix(count);
    return digits;
}

}  // namespace

std::optional<std::string> canonical_integer(std::string_view text) {
    const bool is_negative = text.starts_with('-');
    if (is_negative || text.starts_with('+')) text.remove_prefix(1);
    std::string digits(take_digits(text));
    std::int64_t exponent = 0;
    if (text.starts_with('.')) {
        text.remove_prefix(1);
        std::string_view fraction = take_digits(text);
        if (digits.empty() && !fraction.empty()) digits = '0';
        fraction = fraction.substr(0, fraction.find_last_not_of('0') + 1);
        digits += fraction;
        exponent = -std::ssize(fraction);
    }
    if (digits.empty()) return std::nullopt;
    if (!text.empty()) {
        if (text.front() != 'e' && text.front() != 'E') return std::nullopt;
        const auto power = parse_integer(text.substr(1));
        if (!power || *power > largest_exponent || *power < -largest_exponent) return std::nullopt;
        exponent += *power;
    }
    digits.erase(0, digits.find_first_not_of('0'));
    if (digits.empty()) return "0";
    for (; exponent < 0; ++exponent) {
        if (digits.back() != '0') return std::nullopt;
        digits.pop_back();
    }
    digits.append(exponent, '0');
    return is_negative ? '-' + digits : digits;
}

std::optional<std::int64_t> plain_integer(std::string_view text) {
    if (text.starts_with("-0") || (text.starts_with('0') && text.size() > 1)) return std::nullopt;
    const char* const end = text.data() + text.size();
    std::int64_t value = 0;
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (error != std::errc() || stop != end) return std::nullopt;
    if (value == INT64_MIN || value == INT64_MAX) return std::nullopt;
    return value;
}

std::optional<std::uint64_t> whole_number(std::string_view text) {
    if (const auto value = plain_integer(text); value && *value >= 0) return *value;
    const auto canonical = canonical_integer(text);
    if (!canonical || canonical->starts_with('-')) return std::nullopt;
    const auto value = plain_integer(*canonical);
    return value ? static_cast<std::uint64_t>(*value) : UINT64_MAX;
}

bool is_smaller_integer(std::string_view a, std::string_view b) {
    if (a.starts_with('-') != b.starts_with('-')) return a.starts_with('-');
    if (a.starts_with('-')) std::swap(a, b);
    return a.size() != b.size() ? a.size() < b.size() : a < b;
}

}  // namespace whorl::graphs

#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "core/error.h"
#include "core/text.h"

namespace whorl {

struct Interval {
    double low, high;
    std::string_view allowed;  ///< completes "it must be"

    [[nodiscard]] constexpr bool holds(double value) const { return value >= low && value <= high; }
};

constexpr double largest_real = std::numeric_limits<double>::max();
constexpr Interval any_real{-largest_real, largest_real, "a finite number"};
constexpr Interval not_negative{0, largest_real, "a finite number, 0 or more"};
constexpr Interval positive{std::numeric_limits<double>::min(), largest_real,
                            "a finite number above 0"};

/// A key of an input and its value. Each conversion throws InputError for a bad value.
/// `Spelling` has the format's `real`, `integer` and `flag`, each from a text to an optional.
template <class Spelling>
struct BasicSetting {
    std::string key;
    std::string value;
    Position where;

    [[nodiscard]] double real(const Interval& interval) const {
        const auto number = Spelling::real(value);
        if (!number && value.find(',') != std::string::npos) {
            refuse("written with a decimal point and no comma");
        }
        if (!number || !interval.holds(*number)) refuse(interval.allowed);
        return *number;
    }

    [[nodiscard]] std::int64_t integer(
        std::int64_t low, std::int64_t high = std::numeric_limits<std::int64_t>::max()) const {
        const auto number = Spelling::integer(value);
        if (number && *number >= low && *number <= high) return *number;
        const bool unbounded = high == std::numeric_limits<std::int64_t>::max();
        refuse(fmt::format(
            "a whole number{} {}", number ? "" : ", in digits alone,",
            unbounded ? fmt::format("from {} up", low) : fmt::format("from {} to {}", low, high)));
    }

    /// The value's index in `words`.
    [[nodiscard]] std::size_t choice(Words words) const {
        const auto word = std::ranges::find(words, value);
        if (word == words.end()) refuse(alternatives(words) + suggestion(value, words));
        return static_cast<std::size_t>(word - words.begin());
    }

    [[nodiscard]] bool flag() const {
        const auto on = Spelling::flag(value);
        if (!on) refuse("1, 0, true or false");
        return *on;
    }

    /// `allowed` completes "it must be".
    [[noreturn]] void refuse(std::string_view allowed) const {
        const std::string given = value.empty() ? "has no value" : fmt::format("is '{}'", value);
        throw InputError(located(where, fmt::format("{} {}; it must be {}", key, given, allowed)));
    }
};

}  // namespace whorl

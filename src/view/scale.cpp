#include "view/scale.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string_view>

namespace whorl::view {
namespace {

constexpr double largest = std::numeric_limits<double>::max();
constexpr double narrowest_relative_width = 1e-12;
/// Counts as zero, so that every step between ticks is a normal number.
constexpr double negligible = 1e-290;

int decade(double value) { return static_cast<int>(std::floor(std::log10(value))); }

/// The power of ten to take out of numbers up to `magnitude`: none while they are easy to read.
int common_exponent(double magnitude) {
    if (magnitude < negligible) return 0;
    const int exponent = decade(magnitude);
    return exponent >= -3 && exponent <= 4 ? 0 : exponent;
}

std::string power_of_ten(int exponent) {
    constexpr std::array superscripts{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    std::string text = "10";
    for (const char c : std::to_string(exponent)) text += c == '-' ? "⁻" : superscripts[c - '0'];
    return text;
}

/// `-2.5` and -7 become `−2.5×10⁻⁷`.
std::string with_exponent(std::string mantissa, int exponent) {
    if (mantissa.starts_with('-')) mantissa.replace(0, 1, "−");
    return exponent == 0 ? mantissa : mantissa + "×" + power_of_ten(exponent);
}

/// `digit` times ten to the `exponent`.
struct RoundNumber {
    int digit;
    int exponent;
};

RoundNumber round_up(double value) {
    const int exponent = decade(value);
    const double mantissa = value / std::pow(10.0, exponent);
    for (const int digit : {1, 2, 5}) {
        if (mantissa <= digit * (1 + 1e-9)) return {digit, exponent};
    }
    return {1, exponent + 1};
}

}  // namespace

Scale::Scale(double low, double high) : low_(low), high_(high) {
    if (magnitude() < negligible) {
        low_ = -1;
        high_ = 1;
    } else if (half_width() < narrowest_relative_width * magnitude()) {
        const double room = magnitude() / 10;
        low_ = std::max(low - room, -largest);
        high_ = std::min(high + room, largest);
    }
}

Scale Scale::covering(std::span<const double> values, bool is_signed) {
    double low = largest;
    double high = -largest;
    for (const double value : values) {
        if (!std::isfinite(value)) continue;
        low = std::min(low, value);
        high = std::max(high, value);
    }
    if (low > high) return {0, 0};
    if (!is_signed && (low >= 0 || high < 0)) return {low, high};
    const double reach = std::max(-low, high);
    return {-reach, reach};
}

double Scale::magnitude() const { return std::max(std::abs(low_), std::abs(high_)); }

double Scale::share(double value) const { return (value / 2 - low_ / 2) / half_width(); }

std::vector<Tick> Scale::ticks(double intervals) const {
    const RoundNumber round = round_up(half_width() / (std::max(intervals, 2.0) / 2));
    const double step = round.digit * std::pow(10.0, round.exponent);
    const int exponent = common_exponent(magnitude());
    const double shown_step = round.digit * std::pow(10.0, round.exponent - exponent);
    const int decimals = std::max(0, exponent - round.exponent);

    // An end that misses a round number only by rounding still gets its tick.
    constexpr double slack = 1e-6;
    const auto first = static_cast<std::int64_t>(std::ceil(low_ / step - slack));
    const auto last = static_cast<std::int64_t>(std::floor(high_ / step + slack));
    std::vector<Tick> ticks;
    for (std::int64_t i = first; i <= last; ++i) {
        const auto n = static_cast<double>(i);
        const std::string mantissa = fmt::format("{:.{}f}", n * shown_step, decimals);
        ticks.push_back(
            {.share = share(n * step), .label = i == 0 ? "0" : with_exponent(mantissa, exponent)});
    }
    return ticks;
}

LogScale::LogScale(double greatest)
    : decades_(std::max(1, static_cast<int>(std::ceil(std::log10(greatest))))) {}

double LogScale::share(double value) const {
    constexpr double room = 0.03;
    return std::lerp(room, 1 - room, std::log10(value) / decades_);
}

std::vector<Tick> LogScale::ticks() const {
    const bool is_short = decades_ <= 2;
    std::vector<Tick> ticks;
    for (int exponent = 0; exponent <= decades_; ++exponent) {
        const double power = std::pow(10.0, exponent);
        ticks.push_back(
            {share(power), is_short || exponent < 2 ? typeset(power) : power_of_ten(exponent)});
        if (!is_short || exponent == decades_) continue;
        for (const double value : {2 * power, 5 * power}) {
            ticks.push_back({share(value), typeset(value)});
        }
    }
    return ticks;
}

std::string typeset(double value) {
    const int exponent = common_exponent(std::abs(value));
    return with_exponent(fmt::format("{:.5g}", value / std::pow(10.0, exponent)), exponent);
}

}  // namespace whorl::view

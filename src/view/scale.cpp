#include "view/scale.h"

#include <fmt/format.h>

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

/// An end that misses a round number only by rounding still gets its tick.
constexpr double slack = 1e-6;

bool is_off_scale(const Tick& tick) { return !(std::abs(tick.share - 0.5) <= 0.5 + slack); }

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

void Reach::cover(std::span<const double> values) {
    for (const double value : values) {
        if (!std::isfinite(value)) continue;
        low = std::min(low, value);
        high = std::max(high, value);
        if (value > 0) least_positive = std::min(least_positive, value);
    }
}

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

Scale Scale::logarithmic(double low, double high) {
    const bool is_flat = high - low <= 4 * narrowest_relative_width * high;
    const double room = is_flat ? 0.5 : 0;
    Scale scale(0, 1);
    scale.low_ = std::log10(low) - room;
    scale.high_ = std::log10(high) + room;
    scale.is_logarithmic_ = true;
    return scale;
}

Scale Scale::covering(const Reach& reach, bool is_signed) {
    if (reach.low > reach.high) return {0, 0};
    if (!is_signed && (reach.low >= 0 || reach.high < 0)) return {reach.low, reach.high};
    const double farthest = std::max(-reach.low, reach.high);
    return {-farthest, farthest};
}

double Scale::magnitude() const { return std::max(std::abs(low_), std::abs(high_)); }

double Scale::share(double value) const {
    if (!std::isfinite(value)) return NAN;
    if (is_logarithmic_) value = std::log10(std::max(value, 0.0));
    return (value / 2 - low_ / 2) / half_width();
}

std::vector<Tick> Scale::ticks(double intervals) const {
    if (!is_logarithmic_) return even_ticks(*this, intervals);
    if (high_ - low_ > 0.99) return decade_ticks(intervals);
    std::vector<Tick> ticks =
        even_ticks({std::pow(10.0, low_), std::min(std::pow(10.0, high_), largest)}, intervals);
    std::erase_if(ticks, is_off_scale);
    return ticks;
}

std::vector<Tick> Scale::even_ticks(const Scale& values, double intervals) const {
    const RoundNumber round = round_up(values.half_width() / (std::max(intervals, 2.0) / 2));
    const double step = round.digit * std::pow(10.0, round.exponent);
    const int exponent = common_exponent(values.magnitude());
    const double shown_step = round.digit * std::pow(10.0, round.exponent - exponent);
    const int decimals = std::max(0, exponent - round.exponent);

    const auto first = static_cast<std::int64_t>(std::ceil(values.low_ / step - slack));
    const auto last = static_cast<std::int64_t>(std::floor(values.high_ / step + slack));
    std::vector<Tick> ticks;
    for (std::int64_t i = first; i <= last; ++i) {
        const auto n = static_cast<double>(i);
        const std::string mantissa = fmt::format("{:.{}f}", n * shown_step, decimals);
        ticks.push_back(
            {.share = share(n * step), .label = i == 0 ? "0" : with_exponent(mantissa, exponent)});
    }
    return ticks;
}

std::vector<Tick> Scale::decade_ticks(double intervals) const {
    const bool is_short = high_ - low_ < 2.5;
    const int stride = std::max(1, static_cast<int>(std::ceil((high_ - low_) / intervals)));
    std::vector<Tick> ticks;
    for (int exponent = static_cast<int>(std::floor(low_)); exponent <= high_ + slack; ++exponent) {
        const double power = std::pow(10.0, exponent);
        if (is_short) {
            for (const double value : {power, 2 * power, 5 * power}) {
                if (std::isfinite(value)) ticks.push_back({share(value), typeset(value)});
            }
        } else if (exponent % stride == 0) {
            ticks.push_back(
                {share(power), std::abs(exponent) < 2 ? typeset(power) : power_of_ten(exponent)});
        }
    }
    std::erase_if(ticks, is_off_scale);
    return ticks;
}

Scale counting_scale(double greatest) {
    const double decades = std::max(1.0, std::ceil(std::log10(greatest)));
    const double room = 0.032 * decades;
    return Scale::logarithmic(std::pow(10.0, -room), std::pow(10.0, decades + room));
}

std::string typeset(double value) {
    const int exponent = common_exponent(std::abs(value));
    return with_exponent(fmt::format("{:.5g}", value / std::pow(10.0, exponent)), exponent);
}

}  // namespace whorl::view

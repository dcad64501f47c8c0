#include "hydro/fortran.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <string_view>

namespace whorl::hydro {
namespace {

/// A finite magnitude, rounded: its digits d.ddd without the point, and the power of ten.
class Decimal {
public:
    Decimal(double magnitude, int digits) : count_(static_cast<std::size_t>(digits)) {
        const char* const end = std::to_chars(text_.data(), text_.data() + text_.size(), magnitude,
                                              std::chars_format::scientific, digits - 1)
                                    .ptr;
        const char* const sign = &text_[count_ + 2];
        std::from_chars(*sign == '+' ? sign + 1 : sign, end, exponent_);
        text_[1] = text_[0];
    }

    [[nodiscard]] std::string_view digits() const { return {&text_[1], count_}; }
    [[nodiscard]] int exponent() const { return exponent_; }

private:
    std::array<char, 32> text_{};
    std::size_t count_;
    int exponent_ = 0;
};

std::string right_aligned(std::string text, int width) {
    const auto size = static_cast<std::size_t>(width);
    text.insert(0, size - std::min(size, text.size()), ' ');
    return text;
}

std::string not_finite(double value, int width) {
    if (std::isnan(value)) return right_aligned("NaN", width);
    return right_aligned(value < 0 ? "-Infinity" : "Infinity", width);
}

}  // namespace

// A VTK dump calls this six times per cell, so it parses no format string.
std::string fortran_e(double value, int width, int digits) {
    if (!std::isfinite(value)) return not_finite(value, width);
    const Decimal decimal(std::abs(value), digits);
    const int exponent = value == 0 ? 0 : decimal.exponent() + 1;
    std::string text = value < 0 ? "-0." : "0.";
    text += decimal.digits();
    text += exponent < 0 ? "E-" : "E+";
    if (std::abs(exponent) < 10) text += '0';
    text += std::to_string(std::abs(exponent));
    return right_aligned(text, width);
}

std::string fortran_listed(double value) {
    constexpr int width = 26;
    constexpr int digits = 17;
    if (!std::isfinite(value)) return not_finite(value, width);
    const Decimal decimal(std::abs(value), digits);
    const int exponent = decimal.exponent();
    if (exponent >= -1 && exponent < digits) {
        return fmt::format("{:#21.{}f}     ", value, digits - 1 - exponent);
    }
    return right_aligned(fmt::format("{}{}.{}E{:+04}", value < 0 ? "-" : "", decimal.digits()[0],
                                     decimal.digits().substr(1), exponent),
                         width);
}

}  // namespace whorl::hydro

#pragma once

#include <array>
#include <string>
#include <string_view>

namespace whorl::grains {

/// Of a number with a bound.
struct Comparison {
    static constexpr std::array<std::string_view, 6> signs{"<", "<=", ">", ">=", "==", "!="};

    [[nodiscard]] bool holds(double value) const {
        if (sign == "!=") return value != bound;
        return (value == bound && sign.ends_with('=')) || (value < bound && sign[0] == '<') ||
               (value > bound && sign[0] == '>');
    }

    void keep(auto& archive) { archive("sign", sign)("bound", bound); }

    std::string sign;
    double bound = 0;
};

}  // namespace whorl::grains

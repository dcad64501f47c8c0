#pragma once

#include <cmath>
#include <span>
#include <string>
#include <vector>

namespace whorl::view {

struct Tick {
    double share = 0;  ///< of the way along the scale
    std::string label;
};

/// How far the finite ones of some values reach.
struct Reach {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    double least_positive = HUGE_VAL;

    void cover(std::span<const double> values);
};

/// The range of an axis or a colour bar.
class Scale {
public:
    /// A range so narrow that it could only show rounding errors is widened about its middle.
    Scale(double low, double high);

    /// Both ends are above zero. What is not lies below the low end.
    static Scale logarithmic(double low, double high);

    /// It is centred on zero if the values are signed by nature, or reach zero from below.
    static Scale covering(const Reach& reach, bool is_signed = false);

    [[nodiscard]] bool is_centred_on_zero() const { return !is_logarithmic_ && low_ == -high_; }
    /// Of a linear scale.
    [[nodiscard]] double low() const { return low_; }
    [[nodiscard]] double high() const { return high_; }

    /// 0 at the low end, 1 at the high end.
    [[nodiscard]] double share(double value) const;

    /// At multiples of 1, 2 or 5 times a power of ten, no closer than 1 / `intervals` of the scale.
    /// A logarithmic scale has them at powers of ten; a short one at their doubles and halves too.
    [[nodiscard]] std::vector<Tick> ticks(double intervals) const;

private:
    /// The whole width could overflow.
    [[nodiscard]] double half_width() const { return high_ / 2 - low_ / 2; }
    [[nodiscard]] double magnitude() const;

    [[nodiscard]] std::vector<Tick> even_ticks(const Scale& values, double intervals) const;
    [[nodiscard]] std::vector<Tick> decade_ticks(double intervals) const;

    double low_;  ///< of a logarithmic scale, the exponent
    double high_;
    bool is_logarithmic_ = false;
};

/// A logarithmic axis from 1 to a power of ten, with a little room at both ends.
Scale counting_scale(double greatest);

/// `value` to five digits, typeset like the labels of ticks.
std::string typeset(double value);

}  // namespace whorl::view

#pragma once

#include <span>
#include <string>
#include <vector>

namespace whorl::view {

struct Tick {
    double share = 0;  ///< of the way along the scale
    std::string label;
};

/// The range of an axis or a colour bar.
class Scale {
public:
    /// A range so narrow that it could only show rounding errors is widened about its middle.
    Scale(double low, double high);

    /// For the finite ones of `values`. It is centred on zero if they are signed by nature, or
    /// reach zero from below.
    static Scale covering(std::span<const double> values, bool is_signed = false);

    [[nodiscard]] bool is_centred_on_zero() const { return low_ == -high_; }

    /// 0 at the low end, 1 at the high end.
    [[nodiscard]] double share(double value) const;

    /// At multiples of 1, 2 or 5 times a power of ten, no closer than 1 / `intervals` of the scale.
    [[nodiscard]] std::vector<Tick> ticks(double intervals) const;

private:
    /// The whole width could overflow.
    [[nodiscard]] double half_width() const { return high_ / 2 - low_ / 2; }
    [[nodiscard]] double magnitude() const;

    double low_;
    double high_;
};

/// A logarithmic axis from 1 to a power of ten, with a little room at both ends.
class LogScale {
public:
    explicit LogScale(double greatest);

    [[nodiscard]] double share(double value) const;

    /// At the powers of ten; on a short scale at their doubles and halves too.
    [[nodiscard]] std::vector<Tick> ticks() const;

private:
    int decades_;
};

/// `value` to five digits, typeset like the labels of ticks.
std::string typeset(double value);

}  // namespace whorl::view

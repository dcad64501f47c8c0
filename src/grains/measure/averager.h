#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/archive.h"

namespace whorl::grains {

/// That an average may hold, with its window.
inline constexpr double most_averaged = 2e7;

/// Sums a table's samples over a period, and averages the results of periods.
class Averager {
public:
    void keep(Archive& archive) {
        archive("window", window)("sums", sums_)("totals", totals_)("past", past_);
        archive("periods", periods_);
    }

    /// Whether a result depends on earlier periods.
    [[nodiscard]] bool remembers() const { return window != 1; }
    /// Throws Fault if tables of this size are too large.
    void check_size(std::size_t size) const;

    /// Returns the sums of the period so far.
    const std::vector<double>& add(std::span<const double> sample, bool is_first);
    /// With the result of the period.
    void close_period(std::vector<double> result);

    /// Over the periods that count.
    [[nodiscard]] double total(std::size_t n) const { return n < totals_.size() ? totals_[n] : 0; }
    /// 0 before the first result.
    [[nodiscard]] double mean(std::size_t n) const {
        return periods_ > 0 ? total(n) / static_cast<double>(periods_) : 0;
    }

    std::int64_t window = 1;  ///< so many of the last periods count; 0 stands for all

private:
    std::vector<double> sums_, totals_;
    std::vector<std::vector<double>> past_;
    std::int64_t periods_ = 0;
};

}  // namespace whorl::grains

#include "grains/measure/averager.h"

#include <algorithm>
#include <utility>

#include "grains/fault.h"

namespace whorl::grains {
namespace {

/// An empty sum takes any size.
void add_table(std::vector<double>& sums, std::span<const double> table) {
    if (sums.empty()) sums.resize(table.size());
    if (sums.size() != table.size())
        fault("its inputs have changed their length; make the fix anew");
    for (std::size_t n = 0; n < table.size(); ++n) sums[n] += table[n];
}

}  // namespace

void Averager::check_size(std::size_t size) const {
    const double held =
        static_cast<double>(size) * static_cast<double>(std::max<std::int64_t>(window, 1));
    if (held <= most_averaged) return;
    fault("rows, values and window make {:.0f} numbers; an average may hold {:.0f} at most", held,
          most_averaged);
}

const std::vector<double>& Averager::add(std::span<const double> sample, bool is_first) {
    if (is_first) sums_.clear();
    add_table(sums_, sample);
    return sums_;
}

void Averager::close_period(std::vector<double> result) {
    sums_.clear();
    if (window == 0) {
        add_table(totals_, result);
        ++periods_;
        return;
    }
    // Summed anew, so that no rounding is left of a period that has dropped out.
    if (std::ssize(past_) == window) past_.erase(past_.begin());
    past_.push_back(std::move(result));
    totals_.clear();
    for (const std::vector<double>& one : past_) add_table(totals_, one);
    periods_ = std::ssize(past_);
}

}  // namespace whorl::grains

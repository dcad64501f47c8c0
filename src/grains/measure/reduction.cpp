#include "grains/measure/reduction.h"

#include "grains/fault.h"
#include "grains/model/region.h"

namespace whorl::grains {
namespace {

/// Of `values`, that in whose place `sign` times `leading` is greatest; of equals the first.
double at_extreme(std::span<const double> values, std::span<const double> leading, double sign,
                  Ranks& ranks) {
    if (values.size() != leading.size())
        fault("compute reduce: replace needs two inputs of the same particles or contacts");
    using Best = std::array<double, 2>;
    const auto better = [](const Best& a, const Best& b) { return b[0] > a[0] ? b : a; };
    Best best{-endless, -sign * endless};
    for (std::size_t n = 0; n < values.size(); ++n)
        best = better(best, {sign * leading[n], values[n]});
    return ranks.reduce(best, better)[1];
}

}  // namespace

std::vector<double> Reduction::of(std::span<const std::vector<double>> inputs, Ranks& ranks) const {
    const bool squares = mode == Mode::sumsq || mode == Mode::avesq;
    std::vector<double> results;
    for (const std::vector<double>& values : inputs) {
        if (is_extreme()) {
            const auto leader = leaders.find(results.size());
            results.push_back(at_extreme(values,
                                         leader == leaders.end() ? values : inputs[leader->second],
                                         mode == Mode::max ? 1 : -1, ranks));
            continue;
        }
        double sum = 0;
        ranks.relay(sum, [&] {
            for (const double value : values) sum += squares ? value * value : value;
        });
        const std::size_t count = is_extensive() ? 0 : ranks.sum(values.size());
        results.push_back(count > 0 ? sum / static_cast<double>(count) : sum);
    }
    return results;
}

}  // namespace whorl::grains

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "analysis/gauge.h"

namespace whorl::analysis {
namespace {

constexpr double most_shells = 1 << 24;

/// They are as wide as the longest wave's wavenumber.
std::pair<Binning, Axis> shells_of(const Mesh& mesh, const expr::Place& place) {
    const auto length = [](const Axis& axis) {
        return static_cast<double>(axis.cells) * axis.spacing;
    };
    const double longest = length(std::ranges::max(mesh, {}, length));
    Binning shells{};
    shells.rule = BY_WAVENUMBER;
    std::ranges::fill(shells.periods, 1);
    double squared = 0;
    for (std::size_t axis = 0; axis < mesh.size(); ++axis) {
        shells.periods[axis] = static_cast<int>(mesh[axis].cells);
        shells.waves[axis] = longest / length(mesh[axis]);
        const double highest = std::floor(shells.periods[axis] / 2.0) * shells.waves[axis];
        squared += highest * highest;
    }
    if (std::sqrt(squared) > most_shells)
        expr::refuse(place,
                     "the box's sides differ so much that a spectrum would have over 2^24 shells");
    shells.bins = static_cast<int>(std::floor(std::sqrt(squared) + 0.5)) + 1;
    const double width = 2 * std::numbers::pi / longest;
    return {shells, {shells.bins, -width / 2, width}};
}

}  // namespace

Binning value_bins(const Measure& measure, double least, double greatest) {
    const double room = least == greatest ? 0.5 * std::max(1.0, std::abs(least)) : 0;
    const auto [low, high] = measure.range.value_or(Measure::Range{least - room, greatest + room});
    Binning binning{};
    binning.rule = BY_VALUE;
    binning.bins = measure.bins;
    binning.low = std::isfinite(high - low) ? low : NAN;
    binning.high = high;
    return binning;
}

CellGauges::CellGauges(Lens& lens)
    : lens_(lens),
      binner_(lens.device, lens.ranks),
      values_(lens.device, 0),
      modes_(lens.device, 0),
      other_modes_(lens.device, 0) {}

Gauge CellGauges::gauge_for(const Measure& measure) {
    if (measure.kind == Measure::Kind::spectrum) return spectrum(measure);
    return measure.kind == Measure::Kind::profile ? profile(measure) : histogram(measure);
}

void CellGauges::evaluate(expr::Scalar formula) {
    const Patch& block = lens_.block;
    device::make_room(lens_.device, values_, block.size(), "the values of a formula");
    lens_.evaluator().store(formula.id, packed_in(values_.memory(), block));
}

std::vector<double> CellGauges::shell_sums(const Binning& shells, const Factor& a,
                                           const Factor& b) {
    evaluate(a.value);
    (*fourier_)(values_, modes_);
    const bool is_square = a.value.id == b.value.id;
    if (!is_square) {
        evaluate(b.value);
        (*fourier_)(values_, other_modes_);
    }
    const double cells_squared = std::pow(static_cast<double>(lens_.whole.size()), 2);
    const double bound = 2.5 * cells_squared * lens_.evaluator().number(a.bound.id) *
                         lens_.evaluator().number(b.bound.id);
    std::vector<double> sums =
        binner_(shells, fourier_->modes(), modes_, is_square ? modes_ : other_modes_, bound);
    for (double& sum : sums) sum /= cells_squared;
    return sums;
}

Gauge CellGauges::spectrum(const Measure& measure) {
    const Mesh& mesh = lens_.space().mesh;
    for (std::size_t axis = 0; axis < mesh.size(); ++axis) {
        if (!lens_.traits.is_periodic[axis])
            expr::refuse(
                measure.place,
                fmt::format("a spectrum needs a periodic box, and this one has walls along {}",
                            "xyz"[axis]));
    }
    std::array formulas{expr::Formula::of_number(1, measure.place), measure.formula,
                        measure.formula};
    const expr::Term& last = measure.formula.terms.back();
    if (const auto named = lens_.traits.spectra.find(last.name);
        named != lens_.traits.spectra.end() && last.kind == expr::Term::Kind::name) {
        std::ranges::transform(named->second, formulas.begin(), [&](const std::string& text) {
            return expr::parse(expr::Place::of_argument("the built-in " + last.name, text));
        });
    }
    const double factor = lens_.scope().number_of(formulas[0], "a factor");
    const expr::Value a = lens_.scope().value_of(formulas[1]);
    const expr::Value b = formulas[1].place().source == formulas[2].place().source
                              ? a
                              : lens_.scope().value_of(formulas[2], a.rank(), "the other factor");
    std::vector<std::pair<Factor, Factor>> products;
    for (int n = 0; n < std::ssize(a.parts); ++n) {
        if (!a[n].is_zero() && !b[n].is_zero())
            products.emplace_back(factor_of(a[n]), factor_of(b[n]));
    }
    if (!fourier_) fourier_.emplace(lens_.device, lens_.ranks, lens_.whole, lens_.block);
    return [this, factor, products, shells = shells_of(mesh, measure.place)] {
        Reading reading{{shells.second}, std::vector<double>(shells.first.bins)};
        for (const auto& [one, other] : products) {
            const std::vector<double> sums = shell_sums(shells.first, one, other);
            for (std::size_t n = 0; n < sums.size(); ++n) reading.values[n] += factor * sums[n];
        }
        return reading;
    };
}

Gauge CellGauges::profile(const Measure& measure) {
    const Factor f = factor_of(lens_.scope().value_of(measure.formula, 0, "what is averaged")[0]);
    Binning binning{};
    binning.rule = BY_PLACE;
    binning.bins = 1;
    Mesh bins;
    for (const int axis : measure.axes) {
        if (axis >= lens_.space().dimensions())
            expr::refuse(measure.place, fmt::format("the grid has no axis {}", "xyz"[axis]));
        bins.push_back(lens_.space().mesh[axis]);
        if (bins.back().cells * binning.bins > 1 << 24)
            expr::refuse(measure.place, "a profile may have 2^24 values");
        binning.leaps[axis] =
            std::exchange(binning.bins, binning.bins * static_cast<int>(bins.back().cells));
    }
    return [this, f, binning, bins] {
        evaluate(f.value);
        std::vector<double> means =
            binner_(binning, lens_.block, values_, values_, lens_.evaluator().number(f.bound.id));
        for (double& mean : means) mean /= static_cast<double>(lens_.whole.size()) / binning.bins;
        return Reading{bins, std::move(means)};
    };
}

Gauge CellGauges::histogram(const Measure& measure) {
    const expr::Scalar f =
        lens_.need(lens_.scope().value_of(measure.formula, 0, "what is counted")[0]);
    const auto extreme = [&](Operation operation) {
        return measure.range ? f.literal(0)
                             : lens_.need({f.graph, f.graph->reduction(operation, f.id)});
    };
    return [this, &measure, f, least = extreme(OP_LEAST), greatest = extreme(OP_GREATEST)] {
        evaluate(f);
        const Binning binning = value_bins(measure, lens_.evaluator().number(least.id),
                                           lens_.evaluator().number(greatest.id));
        return Reading{{axis_of(binning)}, binner_(binning, lens_.block, values_, values_, 1)};
    };
}

}  // namespace whorl::analysis

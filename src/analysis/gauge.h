// Spectra, profiles and histograms.
#pragma once

#include <functional>
#include <vector>

#include "analysis/bins.h"
#include "analysis/fourier.h"
#include "analysis/lens.h"
#include "analysis/request.h"

namespace whorl::analysis {

/// A value for each of some even bins, in the order of a field's.
struct Reading {
    Mesh bins;
    std::vector<double> values;
};

/// All ranks call it together, and the first gets the reading.
using Gauge = std::function<Reading()>;

/// The gauges of a grid, which share their memory. The lens is yet to be allocated, and is focused
/// before they are called.
class CellGauges {
public:
    explicit CellGauges(Lens& lens);

    /// Throws InputError if the measure does not suit the grid.
    Gauge gauge_for(const Measure& measure);
    /// Empty without a spectrum.
    [[nodiscard]] std::string_view fft_library() const {
        return fourier_ ? fourier_->library() : "";
    }

private:
    struct Factor {
        expr::Scalar value, bound;
    };

    Gauge spectrum(const Measure& measure);
    Gauge profile(const Measure& measure);
    Gauge histogram(const Measure& measure);
    Factor factor_of(expr::Scalar value) { return {lens_.need(value), lens_.bound_of(value)}; }
    /// Leaves its values in `values_`.
    void evaluate(expr::Scalar formula);
    std::vector<double> shell_sums(const Binning& shells, const Factor& a, const Factor& b);

    Lens& lens_;
    Binner binner_;
    std::optional<Fourier> fourier_;
    device::Buffer<double> values_, modes_, other_modes_;
};

Gauge particle_gauge(const Measure& measure, Simulation& simulation, device::Device& cpu,
                     Ranks& ranks);

/// The bins of a histogram whose values have these extremes.
Binning value_bins(const Measure& measure, double least, double greatest);
inline Axis axis_of(const Binning& binning) {
    return {binning.bins, binning.low, (binning.high - binning.low) / binning.bins};
}

}  // namespace whorl::analysis

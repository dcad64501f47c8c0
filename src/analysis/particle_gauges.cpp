#include <algorithm>
#include <cmath>

#include "analysis/gauge.h"
#include "analysis/sheet.h"

namespace whorl::analysis {
namespace {

Reading histogram_of(const Measure& measure, const std::vector<double>& values,
                     device::Device& cpu) {
    const auto [least, greatest] =
        values.empty() ? std::ranges::minmax_result<double>{} : std::ranges::minmax(values);
    const Binning binning = value_bins(measure, least, greatest);
    device::Buffer<double> buffer(cpu, values.size());
    buffer.write(values);
    return {
        {axis_of(binning)},
        Binner(cpu, Ranks::alone())(binning, {{}, {std::ssize(values), 1, 1}}, buffer, buffer, 1)};
}

/// The mean of the particles whose centres lie in each bin of the box, or NaN.
Reading profile_of(const Measure& measure, const std::vector<double>& values,
                   const Spheres& spheres, Sheet& sheet) {
    Reading reading;
    std::vector<std::size_t> bins(values.size());
    std::size_t count = 1;
    for (const int axis : measure.axes) {
        if (axis >= spheres.dimensions)
            expr::refuse(measure.place, "the particles' box has no such axis");
        const Axis along{measure.bins, spheres.low[axis],
                         (spheres.high[axis] - spheres.low[axis]) / measure.bins};
        reading.bins.push_back(along);
        const std::vector<double>& places =
            sheet.column(spheres.record("position").columns.at(axis));
        for (std::size_t row = 0; row < places.size(); ++row) {
            const double bin = std::fmin(std::fmax((places[row] - along.origin) / along.spacing, 0),
                                         measure.bins - 1);
            bins[row] += count * static_cast<std::size_t>(bin);
        }
        count *= measure.bins;
    }
    std::vector<double> members(count);
    reading.values.resize(count);
    for (std::size_t row = 0; row < values.size(); ++row) {
        reading.values[bins[row]] += values[row];
        ++members[bins[row]];
    }
    std::ranges::transform(reading.values, members, reading.values.begin(),
                           [](double sum, double n) { return n > 0 ? sum / n : NAN; });
    return reading;
}

}  // namespace

Gauge particle_gauge(const Measure& measure, Simulation& simulation, device::Device& cpu,
                     Ranks& ranks) {
    if (measure.kind == Measure::Kind::spectrum)
        expr::refuse(measure.place, "a spectrum needs a grid, and this run has particles");
    const auto gauge = [&measure, &simulation, &cpu, &ranks] {
        const Spheres spheres = simulation.spheres();
        Sheet sheet(cpu, spheres, {}, simulation.progress().time, ranks);
        const std::vector<double> values =
            sheet.values(sheet.scope().value_of(measure.formula, 0, "what is measured")[0]);
        return measure.kind == Measure::Kind::profile ? profile_of(measure, values, spheres, sheet)
                                                      : histogram_of(measure, values, cpu);
    };
    gauge();  // It finds the faults before the run starts.
    return gauge;
}

}  // namespace whorl::analysis

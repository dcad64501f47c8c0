#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/archive.h"
#include "core/file.h"
#include "core/simulation.h"
#include "device/profile.h"
#include "hydro/deck.h"
#include "hydro/verdict.h"

namespace whorl::hydro {

constexpr const char* report_name = "clover.out";

/// Sums over the domain after a step; the pressure is a mean.
struct Summary {
    void keep(Archive& archive) {
        archive("step", step)("time", time)("volume", volume)("mass", mass)("pressure", pressure);
        archive("internal_energy", internal_energy)("kinetic_energy", kinetic_energy);
    }

    std::int64_t step;
    double time, volume, mass, pressure, internal_energy, kinetic_energy;
};

/// Writes `clover.out` in CloverLeaf's layout, and prints the results among its lines.
class Report {
public:
    /// Begins with the banner and the echo of the deck. `deck` outlives the report.
    Report(const Deck& deck, std::string_view device, const Outlets& outlets);
    /// Goes on with the report of a run that is resumed.
    Report(const Deck& deck, const Outlets& outlets);

    /// The one for step 0 also marks the start of the calculation.
    void summary(const Summary& summary);
    /// CloverLeaf gives the last step's summary again if it was due anyway.
    void repeat_summary(const Summary& summary);
    /// `before` is the clock as the step began.
    void step(std::int64_t step, const Clock& before);
    void timing(std::int64_t step, double wall_seconds, double step_seconds);
    void verdict(const Verdict& verdict);
    /// `complete` is false for a run that was stopped.
    void ending(bool complete, double wall_seconds);
    /// `bandwidth` is the device's, in bytes per second, if it could be measured.
    void profile(std::span<const device::KernelTime> kernels, double wall_seconds,
                 std::optional<double> bandwidth);
    void failure(std::string_view message);

    void flush() { file_.flush(); }
    void close() { file_.close(); }

private:
    void result(std::string_view lines);

    const Problem& problem_;
    std::function<void(std::string_view)> print_;
    OutputFile file_;
};

}  // namespace whorl::hydro

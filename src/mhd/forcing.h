// The random waves of the helical forcing, drawn exactly as Astaroth draws them.
#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <vector>

#include "mhd/conf.h"
#include "mhd/schedule.h"
#include "mhd/solver.h"

namespace whorl::mhd {

/// Of the forcing's draws and of the initial noise.
constexpr std::uint32_t astaroth_seed = 312256655;

using WaveVector = std::array<int, 3>;

/// All those in the shell, in ascending order.
std::vector<WaveVector> wave_vectors(const Shell& shell);

/// Gives each step its wave. A batch may pause anywhere, so waves are first foreseen and then, for
/// the steps that were taken, passed.
class Stirrer {
public:
    /// Makes the draw that Astaroth makes before its loop.
    Stirrer(const Shell& shell, const Period& period);

    struct Outlook {
        std::vector<Wave> waves;
        double until = no_time;  ///< they hold for the steps that start before this time
    };

    /// For `steps` steps, of which the first is `step` and starts at `time`.
    [[nodiscard]] Outlook foresee(std::int64_t step, double time, int steps) const;
    void pass(std::int64_t step, double time, int steps);

    void keep(Archive& archive);

private:
    struct State {
        std::mt19937 generator{astaroth_seed};
        Timer timer;
        Wave wave;
        std::int64_t draws = 0;  ///< after the first
    };

    [[nodiscard]] Wave draw(std::mt19937& generator) const;
    void enter_step(State& state, std::int64_t step, double time) const;

    std::vector<WaveVector> vectors_;
    double helicity_;
    State state_;
};

}  // namespace whorl::mhd

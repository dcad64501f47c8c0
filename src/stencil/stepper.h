#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "core/archive.h"
#include "grid/routine.h"
#include "stencil/stage.h"

namespace whorl::stencil {

enum class Health {
    sound,
    not_finite,  ///< the last step left a NaN or an infinity in a field
    collapsed,   ///< the next dt is under COLLAPSE_FACTOR times the first
};

struct Moment {
    std::int64_t step = 0;
    double time = 0;
    double last_dt = 0, next_dt = 0, first_dt = 0;
    Health health = Health::sound;
};

inline constexpr double never = std::numeric_limits<double>::infinity();

/// The greatest of each measure, from those that groups have left.
std::vector<double> greatest_measures(std::span<const double> of_groups, int measures);

/// Of a step with these passes. Before each, the ghosts of so many slots travel, in one round after
/// another.
grid::Routine routine_of(const Box& box, const Load& load,
                         const std::vector<std::vector<int>>& passes);

/// A rank's two copies of the state, their ghosts and the clock: all that it takes to make steps
/// of stages. The kernel that closes a step and sets the clock is the solver's own.
class Stepper {
public:
    /// Launches a stage from `state` to `spare`, whose ghosts have been begun, and what it needs.
    using Pass = std::function<void(const StageWeights&)>;

    /// All fields are zero. Throws Error at once if they do not fit the device. Before a stage the
    /// ghosts of the first `evolved` slots are filled.
    Stepper(device::Device& device, const Box& box, const Load& load, int evolved,
            const grid::Partition& partition);

    /// Within `launch` of the next two.
    void launch_stages(const Pass& pass);
    void launch_survey(const Pass& pass);
    /// Those of all ranks, in a buffer that a kernel reads like the maxima of one group.
    const device::Buffer<double>& agree_on(const std::vector<double>& maxima);

    /// `launch` takes no step: it surveys the state, and closes.
    void start(const std::function<void()>& launch);
    /// `launch` is told the step's number in the batch. Waits for the steps, and returns how many
    /// were taken. None is, unless the health is sound.
    int advance(int steps, const std::function<void(int)>& launch);
    /// Between batches: fills the ghosts of the evolved slots, and lets kernels run until the next.
    void fill_ghosts(grid::Volume& volume);

    void land_on(double end_time) { reading_.end_time = end_time; }
    /// For a checkpoint. To read it takes the place of `start`.
    void keep(Archive& archive);
    [[nodiscard]] const Moment& now() const { return now_; }

    Ranks& ranks;
    grid::Volume state;
    grid::Volume spare;  ///< between steps, the input of the last stage
    Ghosts ghosts;
    device::Buffer<StepClock> clock;

private:
    void wind_clock();
    void note(const StepClock& reading);

    Slots evolved_;
    device::Buffer<double> agreed_;
    StepClock reading_{};
    Moment now_;
};

}  // namespace whorl::stencil

#pragma once

#include <optional>

#include "equations/state.h"

namespace whorl::equations {

/// Of a block, along the user's axes.
stencil::Load load_of(const Case& of_case, const Patch& block);

/// Along the user's axes.
grid::Routine standalone_routine(const Case& of_case);

/// The steps of a case that extends nothing. It writes no file.
class Solver {
public:
    /// All fields are zero. The case outlives it, and `partition` is along the user's axes.
    Solver(device::Device& device, const Case& of_case, const grid::Partition& partition);

    /// Before `start` or between batches. Compiles; after an Error the old shape holds.
    void reshape(const stencil::Shape& shape);
    /// Finds a first dt, of at most `longest_dt`, from the present state.
    void start(double longest_dt);
    /// For a checkpoint. To read it takes the place of `start`.
    void keep(Archive& archive);
    /// Waits for the steps. It stops early at the end's time, or if the health fails.
    void advance(int steps);

    [[nodiscard]] const stencil::Moment& now() const { return stepper_.now(); }
    [[nodiscard]] const Patch& block() const { return block_; }
    [[nodiscard]] State& state() { return state_; }
    [[nodiscard]] const State& state() const { return state_; }

private:
    void launch_stage(const StageWeights& weights);
    void close(bool step_taken);

    device::Device& device_;
    const Case& case_;
    Patch block_;
    stencil::Stepper stepper_;
    State state_;
    std::vector<std::byte> model_;
    device::Buffer<Storage> no_table_;
    device::Kernel<double, int, int, const double*, StepClock*> close_;
    std::optional<stencil::Stage> stage_;
    std::optional<device::Buffer<double>> maxima_;
    double longest_dt_ = stencil::never;
};

}  // namespace whorl::equations

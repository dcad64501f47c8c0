#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/editable.h"
#include "core/mesh.h"
#include "device/device.h"
#include "device/profile.h"
#include "grid/decomposition.h"
#include "hydro/problem.h"

namespace whorl::hydro {

struct StepTaken {
    Clock before;                  ///< the time before the step, its dt, and what set that
    std::optional<Totals> totals;  ///< after the step, if a summary is due
};

/// The state of a problem on a device, and the steps that advance it. It writes no file.
class Solver {
public:
    /// Paints the regions. Throws Error at once if the grid does not fit the device.
    Solver(device::Device& device, const Problem& problem, const grid::Partition& partition = {});
    ~Solver();

    /// The cells of this rank, to which `read`, `sample` and `write` keep.
    [[nodiscard]] Patch block() const;

    /// MASS (the density), ENERGY, XVEL, YVEL or, once started, VISCOSITY (q / density).
    [[nodiscard]] std::vector<double> read(int plane) const;
    /// Only these of the block's points.
    [[nodiscard]] std::vector<double> read(int plane, const Patch& points) const;
    [[nodiscard]] std::vector<float> sample(int plane, const Sampling& sampling);
    void write(int plane, std::span<const double> values);
    [[nodiscard]] Location location(int plane) const;

    /// Before `start` or between batches. Compiles; after an Error the old shape holds.
    void reshape(const TileShape& shape);

    /// Finds the first viscosity and dt, after the last `write`. `past` has the dt of each step
    /// that has led to this state.
    void start(std::span<const double> past = {});
    /// Takes up to `steps` steps, fewer if the clock stops or they exceed one batch.
    std::vector<StepTaken> advance(std::int64_t steps);

    /// The time reached and the next dt. No step is taken unless its status is RUNNING.
    [[nodiscard]] const Clock& clock() const;
    [[nodiscard]] Totals totals();
    /// Empty unless the problem asked for it.
    [[nodiscard]] const std::vector<device::KernelTime>& profile() const;

private:
    class Implementation;
    std::unique_ptr<Implementation> implementation_;
};

}  // namespace whorl::hydro

#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "core/archive.h"
#include "core/editable.h"
#include "core/mesh.h"
#include "device/device.h"
#include "grid/decomposition.h"
#include "mhd/problem.h"
#include "stencil/stepper.h"

namespace whorl::mhd {

/// One draw of the forcing: real * cos(angle) - imaginary * sin(angle), with angle = k.X + phase.
struct Wave {
    std::array<int, 3> k{};
    double phase = 0;
    std::array<double, 3> real{}, imaginary{};
};

struct Batch {
    int steps = 1;  ///< at most `Solver::longest_batch`
    /// No further step is taken once the time has reached this; the first always is.
    double pause_time = std::numeric_limits<double>::infinity();
    std::span<const Wave> waves;  ///< one for each step, if the problem has forcing
};

using stencil::Health;
using stencil::Moment;

struct Range {
    double min = 0, rms = 0, max = 0;
};

/// The entries of variables that the switches leave out are zero.
struct Statistics {
    Range speed, field_strength, alfven_speed;  ///< |u|, |B| and |B| / sqrt(rho)
    std::array<Range, variable_count> variables;
};

grid::Routine routine_of(const Problem& problem);

/// The state of a problem on a device, and the steps that advance it. It writes no file.
///
/// As in Astaroth, B and the shock viscosity are those of the last third stage's input, and zero
/// before the first step.
class Solver {
public:
    static constexpr int longest_batch = 1024;

    /// All fields are zero. Throws Error at once if the grid does not fit the device.
    Solver(device::Device& device, const Problem& problem, const grid::Partition& partition = {});
    ~Solver();

    /// The points of this rank, to which `read`, `sample` and `write` keep.
    [[nodiscard]] const Patch& block() const;

    /// Whole planes of constant z from `first_plane` on, without ghosts, x running fastest.
    void read(Variable variable, int first_plane, std::span<double> values);
    /// Likewise, for an evolved field. `start` must follow.
    void write(Variable variable, int first_plane, std::span<const double> values);
    /// Likewise, of the last third stage's input: an evolved field or the shock viscosity.
    void read_earlier(Variable variable, int first_plane, std::span<double> values);
    void write_earlier(Variable variable, int first_plane, std::span<const double> values);
    [[nodiscard]] std::vector<float> sample(Variable variable, const Sampling& sampling);
    /// That of a component of B holds until the next is asked for.
    [[nodiscard]] Location location(Variable variable);

    /// Before `start` or between batches. Compiles; after an Error the old shape holds.
    void reshape(const stencil::Shape& shape);

    /// Finds a first dt, from the present state.
    void start();
    /// The clock, for a checkpoint. To read it takes the place of `start`.
    void keep(Archive& archive);
    /// Waits for the steps, and returns how many were taken. None is, unless the health is sound.
    int advance(const Batch& batch);

    [[nodiscard]] const Moment& now() const;
    [[nodiscard]] Statistics statistics();

private:
    class Implementation;
    std::unique_ptr<Implementation> implementation_;
};

}  // namespace whorl::mhd

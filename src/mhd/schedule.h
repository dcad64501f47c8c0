// When the actions of Astaroth's loop fall due.
#pragma once

#include <cstdint>
#include <limits>

#include "core/archive.h"

namespace whorl::mhd {

constexpr std::int64_t no_step = std::numeric_limits<std::int64_t>::max();
constexpr double no_time = std::numeric_limits<double>::infinity();

/// Far enough below `no_step` that sums of a few do not overflow.
constexpr std::int64_t most_steps = 1'000'000'000'000'000;

/// A point in a run.
struct Epoch {
    void keep(Archive& archive) { archive("step", step)("time", time); }

    std::int64_t step = 0;
    double time = 0;
};

/// Every so many steps, and every so much time. A part that is not positive means never.
struct Period {
    std::int64_t steps = 0;
    double time = 0;

    [[nodiscard]] bool is_set() const { return steps > 0 || (time > 0 && time < no_time); }
    /// The first step after `step` that the part in steps picks.
    [[nodiscard]] std::int64_t step_after(std::int64_t step) const {
        return steps > 0 ? (step / steps + 1) * steps : no_step;
    }
};

class Timer {
public:
    explicit Timer(const Period& period = {}, double start_time = 0)
        : period_(period), mark_(start_time) {}

    /// Asked once for each step that may be due. As in Astaroth, an action that is due by its
    /// steps also puts off the next one by time.
    bool fires(std::int64_t step, double time) {
        const bool due = (period_.steps > 0 && step % period_.steps == 0) || time >= next_time();
        if (due) mark_ += period_.time;
        return due;
    }

    [[nodiscard]] double next_time() const {
        return period_.time > 0 ? mark_ + period_.time : no_time;
    }

    void keep(Archive& archive) { archive("mark", mark_); }

private:
    Period period_;
    double mark_;
};

}  // namespace whorl::mhd

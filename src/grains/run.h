#pragma once

#include <cstdint>

#include "core/stopwatch.h"
#include "grains/script/session.h"

namespace whorl::grains {

/// Sets the world's span of steps, and the step of each pour's next batch.
void begin_span(World& world, const RunOrder& order);

/// One `run` command: its steps, its insertions, its meters and its output.
class Run {
public:
    /// Lists the pairs and writes the output of the first step.
    Run(Session& session, const RunOrder& order, Series& series);
    /// Goes on with one whose engine has been resumed.
    Run(Session& session, Series& series);

    void keep(Archive& archive);

    /// Goes no further than the next dump. Throws Error if a particle is lost or breaks down.
    void advance(std::int64_t steps);
    void write_dumps(bool opens_run = false);
    [[nodiscard]] std::int64_t steps_left() const { return world_.run.last - world_.step; }
    /// Sets up anew, as a second `run` would. After a Fault it has the old particles.
    void go_on_with(Particles particles);
    /// Of the present step, in place of the series' last.
    void repeat_row();
    /// Also before the last step.
    void close();

    [[nodiscard]] const Position& where() const { return where_; }
    /// Particle-steps so far.
    [[nodiscard]] double work() const { return work_; }

private:
    void set_up();
    [[nodiscard]] std::int64_t steps_to_next_event() const;
    /// A script may act on them, so all ranks take the first one's.
    [[nodiscard]] double seconds() const { return earlier_seconds_ + watch_.seconds(); }
    void print_memory();
    void check_particles();
    void pour(Fix& fix);
    /// Between the move of a step and its forces.
    void act_midway();
    void measure();
    void write_row(bool with_heading = false);

    Session& session_;
    World& world_;
    Engine& engine_;
    Series& series_;
    Position where_;
    Stopwatch watch_;
    double earlier_seconds_ = 0;  ///< before it was resumed
    double work_ = 0;
};

}  // namespace whorl::grains

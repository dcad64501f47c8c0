#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "run/array_view.h"
#include "run/loans.h"
#include "run/loop.h"
#include "run/rig.h"

namespace whorl::runner {

/// A run that a program steps, reads and changes. For one thread at a time. All failures throw
/// Error.
class SteppedRun {
public:
    /// Starts it. The options ask for no saves, checkpoints or view.
    explicit SteppedRun(RunOptions options);
    SteppedRun(const SteppedRun&) = delete;
    SteppedRun& operator=(const SteppedRun&) = delete;

    /// One batch of up to so many. A failure ends the run, and is thrown by every later call.
    void advance(std::int64_t steps);
    /// Closes its reports. The state can still be read.
    void end();

    [[nodiscard]] bool has_ended() const { return !course_; }
    [[nodiscard]] Progress progress() const { return rig_->simulation->progress(); }
    [[nodiscard]] const std::string& kind() const { return rig_->kind; }
    [[nodiscard]] const std::string& device() const {
        return rig_->device->properties().description;
    }
    /// As `--json` prints it; until the end with the status `running`.
    [[nodiscard]] std::string json() const;

    [[nodiscard]] bool has_particles() const { return rig_->simulation->has_spheres(); }
    /// Of the fields, or of the particles' records.
    [[nodiscard]] std::vector<std::string> names();
    [[nodiscard]] std::vector<std::int64_t> shape_of(const std::string& name);
    /// A copy on the host, of doubles or 64-bit integers.
    [[nodiscard]] ArrayView read(const std::string& name);
    /// The arrays hold doubles on the host, in C order.
    void assign(const std::map<std::string, ArrayView>& arrays);
    /// The device's own array.
    [[nodiscard]] ArrayView share(const std::string& name);

    /// Writes the `saves` of `style`, with its options for pictures.
    void save(const RunOptions& style);

private:
    void note_result();
    [[nodiscard]] Spheres spheres();

    Stopwatch elapsed_;
    RunOptions options_;
    Input input_;
    std::shared_ptr<Rig> rig_;
    Loans loans_;
    std::unique_ptr<Course> course_;
    RunResult result_;
};

}  // namespace whorl::runner

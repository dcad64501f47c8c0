#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/configuration.h"
#include "core/editable.h"
#include "core/error.h"
#include "core/file.h"
#include "core/links.h"
#include "core/mesh.h"
#include "core/patch.h"
#include "core/spheres.h"
#include "core/traits.h"

namespace whorl {

class Resumable;

using OpenFile = std::function<OutputFile(const std::filesystem::path&, OutputFile::Mode)>;

/// Where a simulation reports. On all ranks but the first they lead nowhere.
struct Outlets {
    std::filesystem::path folder;                 ///< for the peer's own files; it exists
    std::function<void(std::string_view)> print;  ///< results in the peer's layout, whole lines
    Warn warn;
    /// Findings for which the peer's layout has no place, likewise.
    std::function<void(std::string_view)> inform = [](std::string_view) {};
    /// For every file that grows during the run. A resumed run finds it cut back to the checkpoint.
    OpenFile open = [](const std::filesystem::path& path, OutputFile::Mode mode) {
        return OutputFile(path, mode);
    };
};

/// The one status besides `ok` that is an answer, not a failure.
inline constexpr std::string_view unstable_status = "unstable";

struct Progress {
    std::int64_t step = 0;
    double time = 0;
    double dt = 0;        ///< of the last step
    double fraction = 0;  ///< of the whole run, from 0 to 1
    bool finished = false;
};

/// How much one step does, for rates such as "ns per cell-step".
struct Workload {
    double count = 0;
    std::string unit;
};

/// What a live page asks of a run.
class Watchable {
public:
    virtual ~Watchable() = default;

    [[nodiscard]] virtual Mesh mesh() const = 0;
    /// The arrays that make up the state. Pictures show the first unless told otherwise.
    [[nodiscard]] virtual std::vector<Field> fields() const = 0;
    [[nodiscard]] virtual std::vector<float> sample(const Field& field,
                                                    const Sampling& sampling) = 0;
    /// What a network has in place of a mesh and fields.
    [[nodiscard]] virtual std::optional<LinkLoads> link_loads() const { return std::nullopt; }
    /// Likewise a solver of particles, whose fields only name what a picture may be coloured by.
    [[nodiscard]] virtual bool has_spheres() const { return false; }
    [[nodiscard]] virtual Sprites sprites(const SpriteRequest& request) = 0;
    /// Of a solver that keeps to the clock while it is watched: how long a step lasts. Else 0.
    [[nodiscard]] virtual double watched_step_seconds() const { return 0; }

    [[nodiscard]] virtual Progress progress() const = 0;
    /// The solver's own keys of the JSON result.
    [[nodiscard]] virtual nlohmann::ordered_json results() const = 0;
};

/// All that the run loop knows of a solver. Making one writes no file. The loop then calls `load`
/// if it has another initial state than the input's, `start`, `advance` and `dump_if_due` until the
/// run has finished or is stopped, `wind_up` in the first case, and `finish`.
///
/// Of a run on several ranks each has one. They are all called together, except for the const
/// functions, `read` and `sample`. What they tell is of the whole run unless it says otherwise.
class Simulation : public Watchable {
public:
    /// The cells of this rank. `read` and `sample` see them as a mesh of their own.
    [[nodiscard]] virtual Patch block() const { return whole_of(mesh()); }
    [[nodiscard]] virtual std::vector<double> read(const Field& field, const Slab& slab) = 0;
    /// For a screen. By default it is picked from `read`; a solver does better on its device.
    [[nodiscard]] std::vector<float> sample(const Field& field, const Sampling& sampling) override;
    /// Where a field lies on the device, until the simulation is next touched. Without a memory it
    /// has to be `read`.
    [[nodiscard]] virtual Location locate(const Field& /*field*/) { return {}; }
    [[nodiscard]] virtual Traits traits() const { return {}; }
    /// This rank's part. Those of the ranks follow each other.
    [[nodiscard]] virtual Spheres spheres() { return {}; }
    /// Like `sample`, of this rank's spheres, and by default picked from `spheres`.
    [[nodiscard]] Sprites sprites(const SpriteRequest& request) override;
    /// Those that the input names, to read or to write in `folder`. No save may replace them.
    [[nodiscard]] virtual std::vector<std::filesystem::path> named_files(
        const std::filesystem::path& /*folder*/) const {
        return {};
    }
    /// Takes the state from `--initial`. Throws InputError, naming it, if it cannot be right.
    virtual void load(const std::filesystem::path& initial) = 0;

    /// Null if it has no checkpoints.
    [[nodiscard]] virtual Resumable* resumable() { return nullptr; }
    /// Null if it has no arrays.
    [[nodiscard]] virtual Editable* editable() { return nullptr; }

    virtual void start(const Outlets& outlets) = 0;
    /// Takes at least one step and at most `steps`, and waits for them. Throws Error if the state
    /// has broken down; `progress` and `results` then tell how far the run came.
    virtual void advance(std::int64_t steps) = 0;
    /// Writes the peer's own copies of the state. Like a save, this is not timed with the steps.
    virtual void dump_if_due() {}
    /// What follows the last step and may change the state. It comes after the last checkpoint,
    /// which can thus be extended, and before the last saves.
    virtual void wind_up() {}
    /// Before the last saves, however the run ends.
    virtual void settle() {}
    /// Writes the closing reports. Returns `ok`, or a word for how the answer fell short.
    virtual std::string finish() = 0;

    /// For a solver with a tunable kernel, before `start` or between batches. After an Error the
    /// old configuration holds.
    virtual void configure(const Configuration& /*configuration*/) {}

    [[nodiscard]] virtual Workload workload() const = 0;
};

}  // namespace whorl

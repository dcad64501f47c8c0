#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grains/measure/measurements.h"
#include "grains/model/bed.h"
#include "grains/model/fix.h"
#include "grains/model/lattice.h"
#include "grains/output/dump.h"
#include "grains/output/thermo.h"

namespace whorl::grains {

/// Those in which force, mass, length and time need no factors.
struct Units {
    std::string_view name;
    double boltzmann, dt, skin;
};
inline constexpr auto all_units = std::to_array<Units>({{"lj", 1, 0.005, 0.3},
                                                        {"si", 1.3806504e-23, 1e-8, 0.001},
                                                        {"cgs", 1.3806504e-16, 1e-8, 0.1},
                                                        {"micro", 1.3806504e-8, 2, 0.1},
                                                        {"nano", 0.013806504, 0.00045, 0.1}});

/// Of the run that is going on, or of the last.
struct RunSpan {
    void keep(Archive& archive) {
        archive("first", first)("last", last)("start", start)("stop", stop)("seconds", seconds);
        archive("row_step", row_step)("row_seconds", row_seconds);
    }

    std::int64_t first = 0, last = 0;
    std::int64_t start = 0, stop = 0;  ///< of the several runs that `ramp` spans
    double seconds = 0;
    /// At the last row of thermo output.
    std::int64_t row_step = 0;
    double row_seconds = 0;
};

/// What a restart file has for a wall that is made again under its ID.
struct WallLegacy {
    void keep(Archive& archive) {
        archive("style", style)("slot", slot)("placements", placements)("drives", drives);
    }

    std::string style;
    std::optional<int> slot{};              ///< of its history
    std::map<int, Placement> placements{};  ///< of a mesh's molecules
    std::map<int, Drive> drives{};          ///< whose time 0 is that of the file
};

/// All that a script sets up, and that `clear` forgets.
struct World {
    World(Engine* engine, Ranks& ranks) : bed(engine, ranks) {}

    /// All but the bed.
    void keep(Archive& archive);
    /// The part of that which a restart file has.
    void keep_lasting(Archive& archive);

    [[nodiscard]] bool is_reduced() const { return units.name == "lj"; }
    [[nodiscard]] bool has_granular_pairs() const {
        return pairs.styles.contains(std::string(granular_style));
    }
    [[nodiscard]] bool has_box() const { return types > 0; }
    [[nodiscard]] double time_at(std::int64_t at) const {
        return marked_time + static_cast<double>(at - marked_step) * dt;
    }
    /// Before the step or dt is set.
    void mark_time() {
        marked_time = time_at(step);
        marked_step = step;
    }

    Units units = all_units.front();
    bool has_spheres = false;
    int types = 0;
    Box box;  ///< see Session::box
    Lattice lattice;
    std::map<std::string, Region> regions;
    std::map<std::string, Groups> groups{{"all", GROUP_ALL}};
    Bed bed;

    Pairs pairs;
    std::vector<Exclusion> exclusions;
    double skin = units.skin;  ///< only says when a particle is lost
    std::vector<Fix> fixes;
    /// The springs of the last run that the next one takes over.
    bool keeps_pairs = false;
    std::uint32_t kept_walls = 0;
    /// From `read_restart` to the next run, by the fixes' IDs.
    std::map<std::string, WallLegacy> legacies;

    double dt = units.dt;
    std::int64_t step = 0, marked_step = 0;
    double marked_time = 0;
    RunSpan run;

    std::map<std::string, Compute> computes{{"thermo_temp", {}}};
    Measurements measurements;
    Thermo thermo;
    std::int64_t thermo_every = 0;
    std::vector<Dump> dumps;
};

}  // namespace whorl::grains

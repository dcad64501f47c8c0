#pragma once

#include <map>
#include <optional>
#include <span>

#include "grains/engine/by_id.h"
#include "grains/engine/engine.h"
#include "grains/model/region.h"

namespace whorl::grains {

/// What the checks before a run need to know of the particles, as they were made or last changed.
struct Census {
    struct Class {
        void keep(Archive& archive) {
            archive("least_radius", least_radius)("least_mass", least_mass);
        }

        double least_radius = 0, least_mass = 0;
    };

    void add(const Particle& particle);
    void merge(const Census& more);
    void keep(Archive& archive) {
        archive("classes", classes)("sizes", sizes)("top_speed", top_speed);
    }

    std::map<Groups, Class> classes;  ///< by the set of a particle's groups
    neighbors::Sizes sizes;
    double top_speed = 0;
};

/// The particles. Commands work on a copy on the host and runs on the engine's, and each copy is
/// brought up to date only when it is needed. Each rank has a range of the ids, and all ranks make
/// the same calls.
class Bed {
public:
    /// Without an engine it can only be set up.
    Bed(Engine* engine, Ranks& ranks) : engine_(engine), ranks_(&ranks) {}

    [[nodiscard]] Ranks& ranks() const { return *ranks_; }

    [[nodiscard]] const Particles& view();
    /// Keep them in the order of their ids.
    [[nodiscard]] Particles& edit();
    /// Gives them the next ids.
    void add(Particles more);
    /// They have their ids, and may be any rank's. Returns an id that two particles then have, or
    /// 0.
    [[nodiscard]] std::uint32_t merge(Particles more);
    [[nodiscard]] std::uint32_t last_id() { return last_id_of(view(), *ranks_); }
    /// Every rank gets it.
    [[nodiscard]] std::optional<Particle> find(double id);

    /// To read from.
    [[nodiscard]] Engine& engine();
    /// To open or advance a run.
    [[nodiscard]] Engine& hand_over();
    void insert_in_run(std::span<const Particle> particles);
    /// In a run: those of a group as they are in the middle of the present step, without a copy of
    /// the others. Their ranges of the ids are not those of `view`.
    [[nodiscard]] Particles midway(Groups group);
    [[nodiscard]] Particles midway(const Region& region, Groups group);
    /// Some of those, with other groups. One that is in none is removed.
    void regroup_in_run(Particles particles);
    /// Lets the census reckon with any particle of `parent` being in `group`.
    void foresee_joining(Groups group, Groups parent);
    /// In a rehearsal, which has no particles from then on.
    void skip_run();

    /// Only then are its contacts known. A rehearsal has none.
    [[nodiscard]] bool is_as_run_left_it() const { return is_as_run_left_it_; }
    [[nodiscard]] std::span<const Touch> pair_touches();
    [[nodiscard]] std::span<const Touch> wall_touches();

    [[nodiscard]] double count(Groups group);
    /// Of the centres. Empty without any.
    [[nodiscard]] Extent extent();
    [[nodiscard]] const Census& census();

    /// In a run, after which the engine has the particles.
    void keep(Archive& archive);

private:
    Engine* engine_;
    Ranks* ranks_;
    std::optional<Particles> host_{std::in_place};
    std::optional<std::vector<Touch>> pair_touches_, wall_touches_;
    bool engine_is_current_ = false, is_as_run_left_it_ = false;
    std::optional<Census> census_;
};

/// Throws Fault or Error unless there may be so many particles, and the host can hold them.
void check_room_for(double particles);

}  // namespace whorl::grains

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "core/archive.h"
#include "core/resumable.h"
#include "grains/engine/borders.h"
#include "grains/engine/contacts.h"
#include "grains/engine/editing.h"
#include "grains/engine/margin.h"
#include "grains/engine/scenery.h"
#include "grains/engine/sprites.h"
#include "grains/engine/stepper.h"
#include "grains/engine/totals.h"

namespace whorl::grains {

/// A grain that has left the box, or whose state is no longer finite.
struct Mishap {
    void keep(Archive& archive) { archive("step", step)("id", id)("position", position); }

    std::int64_t step = 0;
    std::uint32_t id = 0;
    Triple position{};
};

/// What the ranks hold after a rebuild of the lists.
struct Listing {
    void keep(Archive& archive) {
        archive("grains", grains)("entries", entries)("least_bytes", least_bytes);
        archive("most_bytes", most_bytes)("all_bytes", all_bytes);
    }

    std::size_t grains = 0, entries = 0;
    std::size_t least_bytes = 0, most_bytes = 0, all_bytes = 0;  ///< without room to grow
};

/// The name of the rows of `Engine::history` in a file.
inline constexpr const char* history_table = "springs";

/// Moves grains on a device. No result depends on the device, the threads, the ranks, the shape of
/// a launch, the lists or the batches of steps. All ranks make the same calls, except for the const
/// ones, and what they are told is of all grains unless it says otherwise.
///
/// A step's forces are found only at the start of the next. So all that reads the state evaluates
/// them without keeping anything, and a run is closed only when something is about to change.
class Engine {
public:
    explicit Engine(device::Device& device, const grid::Partition& partition = {});

    void configure(const StepShape& shape);

    /// It closes the run. The particles are those of `read`, changed at will; a grain that is not
    /// among them is gone. New ones are given their slots.
    void write(Particles& particles);
    /// Of the next run, so that `write` can give new particles to the ranks that will have them.
    void foresee(const Periods& periods) { coming_periods_ = periods; }
    /// Closes the last run too.
    void open_run(Rules rules);

    /// Returns how many were taken: fewer after a breakdown, or a loss if the rules halt on one.
    std::int64_t advance(std::int64_t steps);
    /// In the middle of the present step: they take part in its forces and its second kick. All
    /// ranks give all of them.
    void insert(std::span<const Particle> particles);
    /// The grains of a group within `bounds`, in the middle of the present step: they have moved,
    /// their velocities are half a step behind, and they have no forces. This rank's range of them.
    [[nodiscard]] Particles read_midway(const Territory& bounds, Groups group);
    /// Gives some that were just read their groups, before the present step's forces. A grain that
    /// is left in no group is gone.
    void regroup(Particles particles);

    /// This rank's range of the ids.
    [[nodiscard]] Particles read();
    /// This rank's centres and radii in no order, with NaN for the radius of an absent grain.
    [[nodiscard]] std::vector<Quad> places() const { return store_.plane(PLACE_PLANE); }
    [[nodiscard]] std::uint32_t largest_id() { return ranks_.greatest(store_.largest_id()); }
    /// At the last rebuild, with those that have been added since.
    [[nodiscard]] std::size_t population() const { return population_; }
    [[nodiscard]] Totals totals(Groups group);
    /// The contacts of the present step, for the ids that `read` gives this rank, in their order.
    /// Each pair is there from both sides. There are none once the run is closed.
    [[nodiscard]] std::vector<Touch> pair_touches() { return touches(&TouchLister::of_pairs); }
    [[nodiscard]] std::vector<Touch> wall_touches() { return touches(&TouchLister::of_walls); }
    /// This rank's, in a run.
    [[nodiscard]] Sprites sprites(const SpriteRequest& request);

    /// Looks for a breakdown in the present step, which `advance` would find only in the next.
    void check_forces();
    /// The first of the run.
    [[nodiscard]] const std::optional<Mishap>& loss() const { return loss_; }
    [[nodiscard]] const std::optional<Mishap>& breakdown() const { return breakdown_; }

    /// Of the run.
    [[nodiscard]] std::int64_t rebuilds() const { return rebuilds_; }
    [[nodiscard]] const std::vector<ContactLaw>& pair_laws() const { return rules_.pair_laws; }
    [[nodiscard]] std::size_t listed_pairs() const { return listing_.entries / 2; }
    /// Those that touched in the last step taken, under a law with springs.
    [[nodiscard]] std::size_t touching_pairs();
    [[nodiscard]] const Listing& listing() const { return listing_; }
    /// What this rank has allocated.
    [[nodiscard]] std::size_t bytes() const {
        return store_.bytes() + contacts_.bytes() + scenery_.bytes();
    }
    [[nodiscard]] Store& store() { return store_; }

    /// In a run: all but what `read` tells.
    void remember(Memento& memento);
    /// In place of `write` and `open_run`, with what `read` told.
    void resume(const Recall& recall, Particles particles, Rules rules);

    /// Closes the run, and gives the history that `rules` would take over, as rows.
    [[nodiscard]] Rows history(const Rules& rules);
    [[nodiscard]] const WallRooms& wall_rooms() const { return contacts_.rooms(); }
    /// After `write`: as if a run under `rules` had left that history.
    void adopt(const Recall& recall, Rules rules);

    /// For the tuner, in a run that has just opened: does a step into `store().next`, and stays
    /// put.
    void try_step(const Stepper& stepper);

private:
    enum class Phase { closed, opening, stepping };

    void set_rules(Rules rules);
    void keep_all_springs();
    void close_run();
    void keep(Archive& archive);
    [[nodiscard]] std::size_t needed_bytes() const;
    void rebuild();
    [[nodiscard]] Margin next_margin();
    /// `springs` are by ids, and `slots` has their own grains.
    void relist(std::vector<KeptSpring> springs = {}, SlotMap slots = {});
    [[nodiscard]] Particles by_id(Particles own);
    void launch_step(Stepping step);
    [[nodiscard]] Mishap find_lost(std::int64_t step, std::uint32_t id);
    [[nodiscard]] Mishap find_broken(const Particles& particles, std::int64_t step);
    void renew_lists();
    [[nodiscard]] Stepping stepping() const;
    template <class Kernel, class... More>
    void launch(const Stepper& stepper, const Kernel& kernel, Stepping step, More&&... more);
    void note_fixes();
    void clear_beats(int steps);
    void send_fixes(int steps);
    int take_burst(int steps);
    void inspect(int report);
    [[nodiscard]] std::vector<Touch> touches(TouchLister::Kernel TouchLister::*kernel);
    void forget_reports();

    Ranks& ranks_;
    Store store_;
    Contacts contacts_;
    std::optional<Borders> borders_;
    Scenery scenery_;
    StepShape shape_;
    int features_ = PLAIN_FEATURES;
    Stepper stepper_;
    std::optional<TouchLister> lister_;
    Totaller totaller_;
    std::optional<SpritePicker> sprite_picker_;
    std::optional<Editor> editor_;
    device::Buffer<Beat> beats_;
    device::Buffer<ForceFix> fixes_;
    device::Buffer<Pose> poses_;
    device::Buffer<Touch> touches_;

    neighbors::Sizes sizes_;
    std::size_t population_ = 0;
    Listing listing_;
    std::vector<Quad> sampled_places_;  ///< for the last margin
    Periods coming_periods_{};
    Rules rules_;
    Phase phase_ = Phase::closed;
    std::int64_t step_ = 0;
    std::vector<ForceFix> present_fixes_;
    std::vector<Pose> present_poses_;
    Margin margin_;
    Beat last_beat_{};
    bool has_unlisted_ = false;
    std::int64_t rebuilds_ = 0;
    std::optional<Mishap> loss_, breakdown_;

    std::optional<int> report_;  ///< what `store_.next` holds
    std::map<Groups, Totals> totals_;
};

}  // namespace whorl::grains

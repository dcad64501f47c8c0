#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "grains/engine/contacts.h"
#include "grains/engine/sprites.h"
#include "grains/engine/stepper.h"
#include "grains/engine/totals.h"

namespace whorl::grains {

/// A grain that has left the box, or whose state is no longer finite.
struct Mishap {
    std::int64_t step = 0;
    std::uint32_t id = 0;
    Triple position{};
};

/// Moves grains on a device. No result depends on the device, the threads, the shape of a launch,
/// the lists or the batches of steps.
///
/// A step's forces are found only at the start of the next. So all that reads the state evaluates
/// them without keeping anything, and a run is closed only when something is about to change.
class Engine {
public:
    explicit Engine(device::Device& device);

    void configure(const StepShape& shape) { stepper_ = Stepper(store_.device, shape); }

    /// See `Store::write`. It closes the run. The particles are those of `read`, changed at will.
    void write(Particles& particles);
    /// Closes the last run too.
    void open_run(Rules rules);

    /// Returns how many were taken: fewer after a breakdown, or a loss if the rules halt on one.
    std::int64_t advance(std::int64_t steps);
    /// In the middle of the present step: they take part in its forces and its second kick.
    void insert(std::span<const Particle> particles);

    [[nodiscard]] Particles read();
    /// Centres and radii in no order, with NaN for the radius of an absent grain.
    [[nodiscard]] std::vector<Quad> places() const { return store_.plane(PLACE_PLANE); }
    [[nodiscard]] std::uint32_t largest_id() const { return store_.largest_id(); }
    [[nodiscard]] Totals totals(Groups group);
    /// In a run.
    [[nodiscard]] Sprites sprites(const SpriteRequest& request);

    /// Looks for a breakdown in the present step, which `advance` would find only in the next.
    void check_forces();
    /// The first of the run.
    [[nodiscard]] const std::optional<Mishap>& loss() const { return loss_; }
    [[nodiscard]] const std::optional<Mishap>& breakdown() const { return breakdown_; }

    /// Of the run.
    [[nodiscard]] std::int64_t rebuilds() const { return rebuilds_; }
    [[nodiscard]] std::size_t listed_pairs() const { return contacts_.lists.length() / 2; }
    /// Those that touched in the last step taken, under a law with springs.
    [[nodiscard]] std::size_t touching_pairs() { return contacts_.count_springs(store_, {}); }
    [[nodiscard]] std::size_t bytes() const { return store_.bytes() + contacts_.bytes(); }
    [[nodiscard]] Store& store() { return store_; }

    /// For the tuner, in a run that has just opened: does a step into `store().next`, and stays
    /// put.
    void try_step(const Stepper& stepper);

private:
    enum class Phase { closed, opening, stepping };

    void close_run();
    void rebuild();
    void renew_lists();
    [[nodiscard]] Stepping stepping() const;
    template <class Kernel, class... More>
    void launch(const Stepper& stepper, const Kernel& kernel, Stepping step, More... more);
    void send_beats(int steps);
    void send_fixes(int steps);
    int take_burst(int steps);
    void inspect(int report);
    void forget_reports();

    Store store_;
    Contacts contacts_;
    Stepper stepper_;
    Totaller totaller_;
    std::optional<SpritePicker> sprite_picker_;
    device::Buffer<Beat> beats_;
    device::Buffer<ForceFix> fixes_;

    Rules rules_;
    Phase phase_ = Phase::closed;
    std::int64_t step_ = 0;
    std::vector<ForceFix> present_fixes_;
    Margin margin_;
    Beat last_beat_{};
    bool has_unlisted_ = false;
    std::int64_t rebuilds_ = 0;
    std::optional<Mishap> loss_, breakdown_;

    std::optional<int> report_;  ///< what `store_.next` holds
    std::map<Groups, Totals> totals_;
};

}  // namespace whorl::grains

// Brings the first rank as much of a state as a picture needs, and no more.
#pragma once

#include <functional>
#include <vector>

#include "core/json.h"
#include "core/ranks.h"
#include "core/simulation.h"
#include "io/snapshot.h"
#include "view/style.h"

namespace whorl::runner {

/// This rank's part, as a state of its own. It holds until the simulation is next touched.
io::Snapshot own_state(Simulation& simulation);

/// All ranks call it. The first gets a state that can be drawn in this style.
io::Snapshot state_for_picture(Simulation& simulation, const view::Style& style, Ranks& ranks);

/// The whole run, as the first rank shows it on a page. The others `serve` it meanwhile.
class Gathered final : public Watchable {
public:
    /// All ranks call `save` together.
    Gathered(Simulation& simulation, Ranks& ranks, std::function<void()> save)
        : simulation_(simulation), ranks_(ranks), save_(std::move(save)) {}

    /// Returns when the first rank calls `release`.
    void serve();
    void release();
    void save();

    std::vector<float> sample(const Field& field, const Sampling& sampling) override;
    Sprites sprites(const SpriteRequest& request) override;

    [[nodiscard]] Mesh mesh() const override { return simulation_.mesh(); }
    [[nodiscard]] std::vector<Field> fields() const override { return simulation_.fields(); }
    [[nodiscard]] std::optional<LinkLoads> link_loads() const override {
        return simulation_.link_loads();
    }
    [[nodiscard]] bool has_spheres() const override { return simulation_.has_spheres(); }
    [[nodiscard]] double watched_step_seconds() const override {
        return simulation_.watched_step_seconds();
    }
    [[nodiscard]] Progress progress() const override { return simulation_.progress(); }
    [[nodiscard]] Json results() const override { return simulation_.results(); }

private:
    struct Order;

    Order announce(const Order& order);
    [[nodiscard]] std::size_t index_of(const std::string& field) const;
    std::vector<float> gather_sample(const Order& order);
    Sprites gather_sprites(const Order& order);

    Simulation& simulation_;
    Ranks& ranks_;
    std::function<void()> save_;
};

}  // namespace whorl::runner

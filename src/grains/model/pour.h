#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/ranks.h"
#include "grains/model/random.h"
#include "grains/model/region.h"

namespace whorl::grains {

struct Between {
    void keep(auto& archive) { archive("low", low)("high", high); }

    double low = 0, high = 0;

    [[nodiscard]] double at(double share) const { return low + share * (high - low); }
};

/// What `fix pour` says.
struct PourPlan {
    enum class Sizes { one, range, poly };
    struct Species {
        void keep(auto& archive) { archive("radius", radius)("share", share); }

        double radius, share;
    };

    void keep(auto& archive) {
        archive("count", count)("type", type)("groups", groups)("seed", seed)("region", region);
        archive("sizes", sizes)("radius", radius)("species", species)("density", density);
        archive("volume_fraction", volume_fraction)("tries", tries)("rate", rate)("vx", vx);
        archive("vy", vy)("vertical_speed", vertical_speed)("continues_ids", continues_ids);
    }

    std::int64_t count = 0;
    int type = 1;
    Groups groups = GROUP_ALL;
    std::int64_t seed = 1;
    Region region;
    Sizes sizes = Sizes::one;
    Between radius{0.5, 0.5};
    std::vector<Species> species;
    Between density{1, 1};
    double volume_fraction = 0.25;
    std::int64_t tries = 50;
    double rate = 0;  ///< at which the region rises
    Between vx, vy;
    double vertical_speed = 0;  ///< at the top of the region
    bool continues_ids = false;
};

/// Drops batches of particles into a region, each when the last has fallen out of it.
class Pour {
public:
    Pour() = default;
    /// The first batch comes in the step after `step`. `gravity` is a magnitude.
    Pour(PourPlan plan, int dimensions, double gravity, double dt, std::int64_t step,
         std::uint32_t last_id);

    [[nodiscard]] const PourPlan& plan() const { return plan_; }
    [[nodiscard]] double gravity() const { return gravity_; }
    [[nodiscard]] std::int64_t batch_size() const { return batch_size_; }
    [[nodiscard]] std::int64_t interval() const { return interval_; }
    [[nodiscard]] std::int64_t remaining() const { return plan_.count - poured_; }
    /// None after the last batch.
    [[nodiscard]] std::optional<std::int64_t> next_step() const;

    /// A run begins with a batch, however recent the last one is.
    void open_run(std::int64_t step) { next_step_ = step + 1; }
    /// The next batch, as far as it finds room among the `places` of all ranks.
    Particles take_batch(std::span<const Quad> places, const Periods& periods, double dt,
                         std::uint32_t last_id, Ranks& ranks);
    /// For a rehearsal: as if every batch up to this step had found room.
    void skip_to(std::int64_t step);

    void keep(auto& archive) {
        archive("plan", plan_)("up", up_)("gravity", gravity_)("random", random_);
        archive("batch_size", batch_size_)("interval", interval_)("first_step", first_step_);
        archive("next_step", next_step_)("poured", poured_)("last_id", last_id_);
    }

private:
    double draw_radius();
    Triple draw_position(double height);

    PourPlan plan_;
    int up_ = 2;  ///< the vertical axis
    double gravity_ = 0;
    ParkMiller random_{1};
    std::int64_t batch_size_ = 0, interval_ = 0;
    std::int64_t first_step_ = 0, next_step_ = 0;
    std::int64_t poured_ = 0;
    std::uint32_t last_id_ = 0;
};

}  // namespace whorl::grains

#include "grains/model/pour.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "grains/fault.h"

namespace whorl::grains {
namespace {

/// The spheres that a new one within some bounds could hit. It grows by one sphere at a time, in
/// between random draws, which a list on the device cannot.
class Crowd {
public:
    Crowd(const Extent& bounds, double largest_radius, const Periods& periods)
        : bounds_(bounds), reach_(largest_radius), periods_(periods), width_(4 * largest_radius) {
        for (int axis = 0; axis < 3; ++axis) {
            width_ = std::max(width_, (bounds.high[axis] - bounds.low[axis]) / 1e6);
        }
    }

    void add(const Triple& centre, double radius) {
        for_each_image(centre, radius, [&](const Quad& image) { add_image(image); });
    }

    /// Of a sphere, those that a new one could hit.
    template <class Use>
    void for_each_image(const Triple& centre, double radius, const Use& use) const {
        std::array<std::array<double, 3>, 3> images{};
        std::array<int, 3> counts{};
        for (int axis = 0; axis < 3; ++axis) {
            const double period = periods_.length[axis];
            for (const double shift : {0.0, -period, period}) {
                const double x = centre[axis] + shift;
                if (x + radius + reach_ >= bounds_.low[axis] &&
                    x - radius - reach_ <= bounds_.high[axis]) {
                    images[axis][counts[axis]++] = x;
                }
                if (period == 0) break;
            }
        }
        for (int n = 0; n < counts[0] * counts[1] * counts[2]; ++n) {
            use(Quad{images[0][n % counts[0]], images[1][n / counts[0] % counts[1]],
                     images[2][n / counts[0] / counts[1]], radius});
        }
    }

    /// With the spheres of all ranks.
    void fill(std::span<const Quad> places, Ranks& ranks) {
        std::vector<Quad> images;
        for (const Quad& place : places)
            for_each_image(xyz(place), place.w,
                           [&](const Quad& image) { images.push_back(image); });
        for (const Quad& image : ranks.pool(std::move(images))) add_image(image);
    }

    [[nodiscard]] bool has_room(const Triple& centre, double radius) const {
        const auto is_hit = [&](std::size_t n) {
            const double reach = radius + spheres_[n].w;
            return squared_norm(difference(centre, xyz(spheres_[n]))) <= reach * reach;
        };
        const auto cell = cells_.find(key_of(cell_of(centre, 0)));
        return std::ranges::none_of(boulders_, is_hit) &&
               (cell == cells_.end() || std::ranges::none_of(cell->second, is_hit));
    }

private:
    using Cell = std::array<std::uint64_t, 3>;

    [[nodiscard]] Cell cell_of(const Triple& centre, double shift) const {
        Cell cell{};
        for (int axis = 0; axis < 3; ++axis) {
            const double x =
                std::clamp(centre[axis] + shift, bounds_.low[axis], bounds_.high[axis]);
            cell[axis] = static_cast<std::uint64_t>((x - bounds_.low[axis]) / width_);
        }
        return cell;
    }

    static std::uint64_t key_of(const Cell& cell) {
        return cell[0] | cell[1] << 21 | cell[2] << 42;
    }

    /// Into every cell from which it can be hit, so that a test looks into only one.
    void add_image(const Quad& sphere) {
        const std::size_t number = spheres_.size();
        spheres_.push_back(sphere);
        if (sphere.w > 8 * width_) return boulders_.push_back(number);
        const double reach = 1.001 * (sphere.w + reach_);
        const Cell first = cell_of(xyz(sphere), -reach);
        const Cell last = cell_of(xyz(sphere), reach);
        for (std::uint64_t k = first[2]; k <= last[2]; ++k) {
            for (std::uint64_t j = first[1]; j <= last[1]; ++j) {
                for (std::uint64_t i = first[0]; i <= last[0]; ++i) {
                    cells_[key_of({i, j, k})].push_back(number);
                }
            }
        }
    }

    Extent bounds_;
    double reach_;
    Periods periods_;
    double width_;
    std::vector<Quad> spheres_;
    std::vector<std::size_t> boulders_;  ///< they would fill too many cells
    std::unordered_map<std::uint64_t, std::vector<std::size_t>> cells_;
};

/// In 3D a block counts as at least 1 wide along y.
double volume_of(const Region& region, int dimensions) {
    const Triple size = difference(region.bounds.high, region.bounds.low);
    if (dimensions == 2) return size[0] * size[1];
    if (region.shape == Region::Shape::block) return size[0] * std::max(size[1], 1.0) * size[2];
    return std::numbers::pi * (size[0] / 2) * (size[0] / 2) * size[2];
}

/// Of a mix, the mean; of a range, the largest.
double volume_of_one(const PourPlan& plan, int dimensions) {
    const auto volume = [&](double r) {
        return dimensions == 2 ? std::numbers::pi * r * r : sphere_volume(r);
    };
    if (plan.sizes != PourPlan::Sizes::poly) return volume(plan.radius.high);
    double mean = 0;
    for (const auto& [radius, share] : plan.species) mean += volume(radius) * share;
    return mean;
}

}  // namespace

Pour::Pour(PourPlan plan, int dimensions, double gravity, double dt, std::int64_t step,
           std::uint32_t last_id)
    : plan_(std::move(plan)),
      up_(dimensions - 1),
      gravity_(gravity),
      random_(plan_.seed, 30),
      first_step_(step + 1),
      next_step_(step + 1),
      last_id_(last_id) {
    const double height = plan_.region.bounds.high[up_] - plan_.region.bounds.low[up_];
    const double rising = plan_.vertical_speed - plan_.rate;
    const double fall = (rising + std::sqrt(rising * rising + 2 * gravity * height)) / gravity;
    interval_ = static_cast<std::int64_t>(std::clamp(fall / dt + 0.5, 0.0, 1e18));
    const double fitting = plan_.volume_fraction * volume_of(plan_.region, dimensions) /
                           volume_of_one(plan_, dimensions);
    batch_size_ = static_cast<std::int64_t>(std::min<double>(fitting, largest_id));
    if (batch_size_ == 0) {
        fault(
            "fix pour: {:.3g} particles fit the region at a volume fraction of {}; at least 1 must",
            fitting, plan_.volume_fraction);
    }
    if (interval_ == 0) {
        fault("fix pour: particles fall through the region in less than a step; make it taller");
    }
}

std::optional<std::int64_t> Pour::next_step() const {
    return remaining() > 0 ? std::optional(next_step_) : std::nullopt;
}

void Pour::skip_to(std::int64_t step) {
    if (step < next_step_) return;
    const std::int64_t batches = (step - next_step_) / interval_ + 1;
    poured_ += std::min(remaining(), std::min(batches, plan_.count) * batch_size_);
    next_step_ += batches * interval_;
}

double Pour::draw_radius() {
    if (plan_.sizes == PourPlan::Sizes::one) return plan_.radius.high;
    const double drawn = random_.uniform();
    if (plan_.sizes == PourPlan::Sizes::range) return plan_.radius.at(drawn);
    double sum = 0;
    for (const auto& [radius, share] : plan_.species) {
        if ((sum += share) >= drawn) return radius;
    }
    return plan_.species.back().radius;
}

Triple Pour::draw_position(double height) {
    const auto& [low, high] = plan_.region.bounds;
    if (plan_.region.shape == Region::Shape::block) {
        const double x = Between{low[0], high[0]}.at(random_.uniform());
        if (up_ == 1) return {x, height, 0};
        return {x, Between{low[1], high[1]}.at(random_.uniform()), height};
    }
    for (;;) {
        const double a = random_.uniform() - 0.5;
        const double b = random_.uniform() - 0.5;
        if (a * a + b * b >= 0.25) continue;
        return {(low[0] + high[0]) / 2 + a * (high[0] - low[0]),
                (low[1] + high[1]) / 2 + b * (high[1] - low[1]), height};
    }
}

Particles Pour::take_batch(std::span<const Quad> places, const Periods& periods, double dt,
                           std::uint32_t last_id, Ranks& ranks) {
    Extent bounds = plan_.region.bounds;
    const double risen = static_cast<double>(next_step_ - first_step_) * dt * plan_.rate;
    const double bottom = bounds.low[up_] += risen;
    const double top = bounds.high[up_] += risen;
    if (up_ == 1) bounds.low[2] = bounds.high[2] = 0;
    Crowd crowd(bounds, plan_.radius.high, periods);
    crowd.fill(places, ranks);
    if (!plan_.continues_ids) last_id_ = last_id;

    Particles batch;
    const std::int64_t wanted = std::min(batch_size_, remaining());
    if (last_id_ + wanted > largest_id) fault("fix pour: an id may be {} at most", largest_id);
    for (std::int64_t tries = wanted * plan_.tries; std::ssize(batch) < wanted;) {
        const double depth = random_.uniform();
        const double height = top - depth * depth * (top - bottom);
        Particle particle{.type = plan_.type, .groups = plan_.groups, .radius = draw_radius()};
        bool has_room = false;
        for (; !has_room && tries > 0; --tries) {
            particle.position = draw_position(height);
            has_room = crowd.has_room(particle.position, particle.radius);
        }
        if (!has_room) break;
        crowd.add(particle.position, particle.radius);

        particle.id = ++last_id_;
        particle.velocity[0] = plan_.vx.at(random_.uniform());
        if (up_ == 2) particle.velocity[1] = plan_.vy.at(random_.uniform());
        particle.velocity[up_] =
            -std::sqrt(plan_.vertical_speed * plan_.vertical_speed + 2 * gravity_ * (top - height));
        particle.set_density(plan_.density.at(random_.uniform()));
        batch.push_back(particle);
    }
    poured_ += std::ssize(batch);
    next_step_ += interval_;
    return batch;
}

}  // namespace whorl::grains

#include "balls/scatter.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <span>

#include "device/capacity.h"

namespace whorl::balls {
namespace {

/// Balls are thrown into one tile after another, which stays in the cache.
constexpr double balls_per_tile = 1000;
constexpr int most_tries = 20000;
/// Among few, one in the middle can leave no room for the rest, so all are thrown again.
constexpr std::int64_t few_balls = 16;
constexpr int most_throws = 50;

/// The standard fixes the engine's numbers, but not those of its distributions.
double uniform(std::mt19937_64& random, double low, double high) {
    return low + (high - low) * 0x1p-53 * static_cast<double>(random() >> 11);
}

/// The balls that have found a place, chained by cells.
class Placed {
public:
    Placed(std::span<const Disc> discs, double largest_radius, const Physics& physics)
        : discs_(discs),
          is_periodic_(physics.is_periodic),
          side_(
              std::max(1, static_cast<int>(std::min(1 / largest_radius, std::sqrt(discs.size()))))),
          last_(static_cast<std::size_t>(side_) * side_, -1),
          earlier_(discs.size()) {}

    [[nodiscard]] bool has_room_for(const Disc& disc) const {
        if (crosses_wall(disc.x, disc.radius, 0) || crosses_wall(disc.y, disc.radius, 1))
            return false;
        for (int near = 0; near < 9; ++near) {
            for (int n = last_[cell_of(disc, near % 3 - 1, near / 3 - 1)]; n >= 0;
                 n = earlier_[n]) {
                const double dx = apart(disc.x - discs_[n].x, 0);
                const double dy = apart(disc.y - discs_[n].y, 1);
                const double reach = disc.radius + discs_[n].radius;
                if (dx * dx + dy * dy <= reach * reach) return false;
            }
        }
        return true;
    }

    void add(int n) { earlier_[n] = std::exchange(last_[cell_of(discs_[n], 0, 0)], n); }

private:
    [[nodiscard]] bool crosses_wall(double x, double radius, int axis) const {
        return !is_periodic_[axis] && std::abs(x) + radius > 1;
    }

    [[nodiscard]] double apart(double offset, int axis) const {
        return is_periodic_[axis] ? std::min(std::abs(offset), 2 - std::abs(offset)) : offset;
    }

    [[nodiscard]] int cell_of(const Disc& disc, int dx, int dy) const {
        const auto along = [&](double x, int step) {
            const int cell = std::min(static_cast<int>((x + 1) / 2 * side_), side_ - 1) + step;
            if (cell < 0) return side_ - 1;
            return cell < side_ ? cell : 0;
        };
        return along(disc.y, dy) * side_ + along(disc.x, dx);
    }

    std::span<const Disc> discs_;
    std::array<bool, 2> is_periodic_;
    int side_;
    std::vector<int> last_, earlier_;
};

/// Returns whether all have found a place.
bool throw_in(std::span<Disc> discs, Radii radii, const Physics& physics, std::mt19937_64& random) {
    const std::int64_t count = std::ssize(discs);
    const int side =
        std::max(1, static_cast<int>(std::sqrt(static_cast<double>(count) / balls_per_tile)));
    const int tiles = side * side;
    Placed placed(discs, radii.high, physics);
    for (int tile = 0; tile < tiles; ++tile) {
        const auto first = static_cast<int>(count * tile / tiles);
        const auto end = static_cast<int>(count * (tile + 1) / tiles);
        // The small ones find the gaps that the large ones leave.
        std::stable_sort(discs.begin() + first, discs.begin() + end,
                         [](const Disc& a, const Disc& b) { return a.radius > b.radius; });
        const auto within = [&](int place) {
            return 2 * (place + uniform(random, 0, 1)) / side - 1;
        };
        for (int n = first; n < end; ++n) {
            int tries = 0;
            do {
                if (++tries > most_tries) return false;
                discs[n].x = within(tile % side);
                discs[n].y = within(tile / side);
            } while (!placed.has_room_for(discs[n]));
            placed.add(n);
        }
    }
    return true;
}

[[noreturn]] void refuse_crowd(std::int64_t count, Radii radii) {
    throw InputError(fmt::format(
        "balls: {} of these radii do not fit: they would cover {:.0f}% of the box, and "
        "thrown in at random they jam at about half; use fewer balls or a smaller --radius",
        count, 100 * covered_share(count, radii)));
}

}  // namespace

double covered_share(std::int64_t count, Radii radii) {
    const double mean_square =
        (radii.low * radii.low + radii.low * radii.high + radii.high * radii.high) / 3;
    return static_cast<double>(count) * std::numbers::pi * mean_square / 4;
}

std::vector<Disc> scatter(std::int64_t count, Radii radii, double speed, const Physics& physics,
                          std::uint64_t seed) {
    if (covered_share(count, radii) > 0.8) refuse_crowd(count, radii);
    device::require_host_room(200.0 * static_cast<double>(count), fmt::format("{} balls", count));
    std::mt19937_64 random(seed);
    std::vector<Disc> discs(count);
    for (Disc& disc : discs) {
        disc.radius = uniform(random, radii.low, radii.high);
        disc.vx = uniform(random, -speed, speed);
        disc.vy = uniform(random, -speed, speed);
    }
    for (int tries = count <= few_balls ? most_throws : 1; tries > 0; --tries) {
        if (throw_in(discs, radii, physics, random)) return discs;
    }
    refuse_crowd(count, radii);
}

std::vector<std::uint32_t> random_colours(std::size_t count, std::uint64_t seed) {
    std::mt19937_64 random(~seed);
    std::vector<std::uint32_t> colours(count);
    for (std::uint32_t& colour : colours) {
        const double hue = uniform(random, 0, 6);
        const double brightest = uniform(random, 200, 250);
        for (const double phase : {5, 3, 1}) {
            const double turn = hue + phase < 6 ? hue + phase : hue + phase - 6;
            const double dimming = std::clamp(std::min(turn, 4 - turn), 0.0, 1.0);
            colour = colour << 8 | static_cast<std::uint32_t>(brightest * (1 - 0.75 * dimming));
        }
    }
    return colours;
}

}  // namespace whorl::balls

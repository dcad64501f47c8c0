#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <numbers>
#include <optional>
#include <span>
#include <vector>

#include "core/error.h"
#include "core/input.h"
#include "core/json.h"

namespace whorl::balls {

inline constexpr double frame_seconds = 1.0 / 60;
inline constexpr double mass_per_cubed_radius = 1500 * 4 * std::numbers::pi / 3;
/// An id must be exact as a float.
inline constexpr std::int64_t most_balls = std::int64_t{1} << 24;
inline constexpr double least_radius = 1e-6;
/// A larger ball could rebound from one wall into the other within a substep, and be lost.
inline constexpr double greatest_radius = 0.9;

struct Disc {
    double radius = 0, x = 0, y = 0, vx = 0, vy = 0;
};

struct Radii {
    double low = 0, high = 0;

    void keep(auto& archive) { archive("low", low)("high", high); }
};

enum class Model { impulses, frames };

/// In a box from -1 to 1.
struct Physics {
    Model model = Model::impulses;
    double gravity = 0;
    double restitution = 1;
    std::array<bool, 2> is_periodic{};
};

struct Setup {
    Physics physics;
    std::shared_ptr<const std::vector<Disc>> discs;
    std::uint64_t seed = 1;
    // As the options give them.
    std::optional<std::int64_t> count{};
    std::optional<Radii> radii{};
    std::optional<std::int64_t> frames;  ///< none for a run without an end
    Precision precision = Precision::float64;
};

/// Throws InputError if the balls are too many for the model, or too large for a periodic box.
void check_sizes(std::span<const Disc> discs, const Physics& physics);

/// The overrides are the options of `whorl balls` without their dashes, and `count`.
Setup read_setup(const Input& input, const Warn& warn);

/// What a run must share with this one to go on from its checkpoint. It is the same with and
/// without `--initial`, since a checkpoint has the balls.
Json identity_of(const Setup& setup);

/// About how long one core would take, or keep up with the clock.
double core_seconds(const Setup& setup);

}  // namespace whorl::balls

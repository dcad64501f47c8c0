#include "balls/setup.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "balls/initial.h"
#include "balls/scatter.h"
#include "core/precision.h"
#include "core/setting.h"

namespace whorl::balls {
namespace {

// The original program's.
constexpr double usual_gravity = 9.81;
constexpr double usual_speed = 5;
constexpr Radii usual_radii{0.05, 0.15};

/// From as many balls as would cover more of the box, they shrink.
constexpr double fullest = 0.3;
/// The original's rule tests all pairs.
constexpr std::size_t most_in_frames = 16384;

constexpr std::array<std::string_view, 2> model_names{"impulses", "frames"};
constexpr std::array<std::string_view, 3> side_names{"x", "y", "all"};

struct PlainSpelling {
    static auto real(std::string_view text) { return parse_real(trimmed(text)); }
    static auto integer(std::string_view text) { return parse_integer(trimmed(text)); }
};
using Option = BasicSetting<PlainSpelling>;
using Options = std::map<std::string, Option>;

Options options_of(const Input& input) {
    constexpr std::array<std::string_view, 7> keys{"count",  "seed",     "gravity",    "model",
                                                   "radius", "periodic", "restitution"};
    Options options;
    for (const auto& [key, value] : input.overrides) {
        if (std::ranges::count(keys, key) == 0) {
            throw InputError(fmt::format("{}: no such option of balls{}; use {}", key,
                                         suggestion(key, keys), alternatives(keys)));
        }
        options[key] = {key == "count" ? "N" : "--" + key, value, {input.name}};
    }
    return options;
}

Radii radii_of(const Option& option) {
    constexpr Interval allowed{least_radius, greatest_radius, "R or LOW:HIGH, from 1e-6 to 0.9"};
    const std::vector<std::string_view> ends = split(option.value, ':');
    const Radii radii{parse_real(ends.front()).value_or(0), parse_real(ends.back()).value_or(0)};
    if (ends.size() > 2 || !allowed.holds(radii.low) || !allowed.holds(radii.high) ||
        radii.low > radii.high) {
        option.refuse(allowed.allowed);
    }
    return radii;
}

Physics physics_of(const Options& options) {
    Physics physics;
    if (options.contains("model")) {
        physics.model = static_cast<Model>(options.at("model").choice(model_names));
    }
    if (options.contains("restitution")) {
        physics.restitution = options.at("restitution").real({0, 1, "from 0 to 1"});
    }
    if (options.contains("periodic")) {
        const std::size_t side = options.at("periodic").choice(side_names);
        physics.is_periodic = {side != 1, side != 0};
    }
    if (physics.model == Model::frames &&
        (physics.restitution < 1 || options.contains("periodic"))) {
        throw InputError("--model frames: the original's rule has no --restitution or --periodic");
    }
    return physics;
}

/// What a scene of the usual sizes is shrunk by.
double scale_of(Radii radii) {
    return (radii.low + radii.high) / (usual_radii.low + usual_radii.high);
}

Radii radii_for(std::int64_t count) {
    const double scale = std::min(1.0, std::sqrt(fullest / covered_share(count, usual_radii)));
    return {scale * usual_radii.low, scale * usual_radii.high};
}

}  // namespace

void check_sizes(std::span<const Disc> discs, const Physics& physics) {
    if (physics.model == Model::frames && discs.size() > most_in_frames) {
        throw InputError(fmt::format("--model frames: it tests all pairs, and takes up to {} balls",
                                     most_in_frames));
    }
    const double largest = std::ranges::max(discs, {}, &Disc::radius).radius;
    if (largest > 0.45 && (physics.is_periodic[0] || physics.is_periodic[1])) {
        throw InputError(
            fmt::format("--periodic: a ball has the radius {:g}; none may exceed 0.45, "
                        "or it could touch another on two sides",
                        largest));
    }
}

Setup read_setup(const Input& input, const Warn& warn) {
    const Options options = options_of(input);
    Setup setup{.physics = physics_of(options),
                .discs = {},
                .frames = input.steps,
                .precision = input.precision};
    if (options.contains("seed")) setup.seed = options.at("seed").integer(0);

    double scale = 1;
    if (input.initial.empty()) {
        if (options.contains("count")) setup.count = options.at("count").integer(1, most_balls);
        if (options.contains("radius")) setup.radii = radii_of(options.at("radius"));
        const std::int64_t count = setup.count.value_or(3);
        const Radii radii = setup.radii.value_or(radii_for(count));
        scale = scale_of(radii);
        setup.discs = std::make_shared<std::vector<Disc>>(
            scatter(count, radii, scale * usual_speed, setup.physics, setup.seed));
    } else if (options.contains("count") || options.contains("radius")) {
        throw InputError("--initial: the file has the balls; leave out N and --radius");
    } else {
        setup.discs =
            std::make_shared<std::vector<Disc>>(read_discs(input.initial, setup.physics, warn));
    }
    // So scaled, the balls rise as high whatever their number. With no floor they would only fall.
    if (!setup.physics.is_periodic[1]) setup.physics.gravity = usual_gravity * scale * scale;
    if (options.contains("gravity")) {
        setup.physics.gravity = options.at("gravity").real({-1e6, 1e6, "from -1e6 to 1e6"});
    }
    check_sizes(*setup.discs, setup.physics);
    return setup;
}

Json identity_of(const Setup& setup) {
    const Physics& physics = setup.physics;
    Json identity{{"kind", "balls"}};
    if (setup.count) identity["N"] = *setup.count;
    if (setup.radii)
        identity["--radius"] = fmt::format("{}:{}", setup.radii->low, setup.radii->high);
    if (const auto [in_x, in_y] = physics.is_periodic; in_x || in_y)
        identity["--periodic"] = side_names[in_x && in_y ? 2 : static_cast<std::size_t>(in_y)];
    identity.update({{"--seed", setup.seed},
                     {"--model", model_names[static_cast<std::size_t>(physics.model)]},
                     {"--restitution", physics.restitution},
                     {"--gravity", physics.gravity},
                     {"--precision", precision_name(setup.precision)}});
    return identity;
}

double core_seconds(const Setup& setup) {
    constexpr double per_ball_and_frame = 1.5e-6;
    const double frame = per_ball_and_frame * static_cast<double>(setup.discs->size());
    // A GPU's frame takes a millisecond, however few the balls.
    if (frame < 5e-3) return 0;
    return frame * static_cast<double>(setup.frames.value_or(36000));
}

}  // namespace whorl::balls

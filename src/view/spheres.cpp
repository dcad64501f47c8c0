#include "view/spheres.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "view/figure.h"

namespace whorl::view {
namespace {

using Place = std::array<double, 3>;

constexpr int stage_side = 960;
constexpr int least_stage_side = 240;
/// Along each axis of a pixel, for smooth edges.
constexpr int samples = 2;

io::Rgb unpacked_colour(double packed) {
    const auto level = [bits = static_cast<std::uint32_t>(packed)](int shift) {
        return static_cast<std::uint8_t>(bits >> shift);
    };
    return {level(16), level(8), level(0)};
}

/// From space to the picture: right, up, and towards the viewer.
class Camera {
public:
    /// It keeps the lengths of space until it is fitted.
    explicit Camera(const Spheres& spheres) : spheres_(spheres) {
        if (spheres.dimensions != 3) return;
        const double turn = 0.5;
        const double tilt = 0.4;
        axes_ = {
            {{std::cos(turn), std::sin(turn), 0},
             {-std::sin(turn) * std::sin(tilt), std::cos(turn) * std::sin(tilt), std::cos(tilt)},
             {std::sin(turn) * std::cos(tilt), -std::cos(turn) * std::cos(tilt), std::sin(tilt)}}};
    }

    /// From now on lengths are in pixels.
    void fit(const Framing& framing) {
        const auto& [least, most] = framing.scene;
        const double longer = std::max(most[0] - least[0], most[1] - least[1]);
        scale_ = longer > 0 ? (stage_side - 2 * gap) / longer : 1;
        for (int axis = 0; axis < 2; ++axis) {
            const double length = most[axis] * scale_ - least[axis] * scale_;
            size[axis] = std::clamp(Box::rounded(length) + 2 * gap, least_stage_side, stage_side);
            shift_[axis] = (size[axis] - length) / 2 - least[axis] * scale_;
        }
    }

    Place operator()(const Place& x) const {
        Place seen = shift_;
        for (int axis = 0; axis < 3; ++axis) {
            for (int n = 0; n < 3; ++n) seen[axis] += scale_ * axes_[axis][n] * x[n];
        }
        return seen;
    }

    /// As it is seen. Bit k of `n` chooses the upper face along axis k.
    [[nodiscard]] Place corner(int n) const {
        Place x{};
        for (int axis = 0; axis < 3; ++axis)
            x[axis] = (n >> axis & 1) == 0 ? spheres_.low[axis] : spheres_.high[axis];
        return (*this)(x);
    }

    /// Leaves out those whose place or size is not finite.
    template <class Use>
    void for_each_sphere(const Use& use) const {
        const Spheres::Record& position = spheres_.record("position");
        const Spheres::Record& radii = spheres_.record("radius");
        for (std::size_t row = 0; row < spheres_.count; ++row) {
            Place x{};
            for (std::size_t n = 0; n < position.columns.size(); ++n) x[n] = position.at(row, n);
            const double radius = std::abs(radii.at(row, 0));
            if (std::isfinite(x[0] + x[1] + x[2] + radius)) use(row, (*this)(x), scale_ * radius);
        }
    }

    std::array<int, 2> size{};

private:
    const Spheres& spheres_;
    std::array<Place, 3> axes_{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    double scale_ = 1;
    Place shift_{};
};

/// Discs smaller than a pixel. None hides another, so each tints the pixels around it by its area.
class Dust {
public:
    Dust(int width, int height, std::size_t count)
        : width_(width),
          height_(height),
          tints_(static_cast<std::size_t>(width) * height),
          least_area_(std::min(0.75, 0.02 * width * height / (static_cast<double>(count) + 1))) {}

    void add(const Place& centre, double radius, io::Rgb colour) {
        const double area = std::max(std::numbers::pi * radius * radius, least_area_);
        const double x = centre[0] - 0.5;
        const double y = centre[1] - 0.5;
        if (!(x >= 0 && x < width_ - 1 && y >= 0 && y < height_ - 1)) return;
        for (int n = 0; n < 4; ++n) {
            const int i = static_cast<int>(x) + n % 2;
            const int j = static_cast<int>(y) + n / 2;
            const double share = area * (1 - std::abs(x - i)) * (1 - std::abs(y - j));
            Tint& tint = tints_[static_cast<std::size_t>(j) * width_ + i];
            tint = {tint.cover + share, tint.red + share * colour.red,
                    tint.green + share * colour.green, tint.blue + share * colour.blue};
        }
    }

    /// From the lower left corner.
    [[nodiscard]] io::Rgb over(io::Rgb ground, int x, int y) const {
        const Tint& tint = tints_[static_cast<std::size_t>(y) * width_ + x];
        const double bare = std::max(0.0, 1 - tint.cover);
        const auto mix = [&](double sum, std::uint8_t under) {
            return static_cast<std::uint8_t>(
                Box::rounded((sum + bare * under) / (tint.cover + bare)));
        };
        return {mix(tint.red, ground.red), mix(tint.green, ground.green),
                mix(tint.blue, ground.blue)};
    }

private:
    /// Sums, weighted by area.
    struct Tint {
        double cover = 0, red = 0, green = 0, blue = 0;
    };

    int width_, height_;
    std::vector<Tint> tints_;
    /// Keeps a few specks visible, and leaves a crowd its true density.
    double least_area_;
};

/// What is nearest to the viewer in each sample of each pixel.
class Stage {
public:
    Stage(int width, int height)
        : width_(samples * width),
          height_(samples * height),
          depths_(static_cast<std::size_t>(width_) * height_, -HUGE_VAL),
          colours_(width_, height_, paper) {}

    /// In pixels. One too small for any sample still takes one.
    void add(const Place& centre, double radius, io::Rgb colour, bool is_shaded) {
        const double x = samples * centre[0] - 0.5;
        const double y = samples * centre[1] - 0.5;
        const double r = std::max(samples * radius, 0.71);
        for (int j = std::max(0, Box::rounded(y - r));
             j <= std::min(height_ - 1, Box::rounded(y + r)); ++j) {
            for (int i = std::max(0, Box::rounded(x - r));
                 i <= std::min(width_ - 1, Box::rounded(x + r)); ++i) {
                Place normal{(i - x) / r, (j - y) / r, 0};
                normal[2] = std::sqrt(1 - normal[0] * normal[0] - normal[1] * normal[1]);
                const double depth = centre[2] + radius * normal[2];
                double& nearest = depths_[static_cast<std::size_t>(j) * width_ + i];
                if (!(depth > nearest)) continue;
                nearest = depth;
                colours_.at(i, j) = is_shaded && r > 1.5 ? shaded(colour, normal) : colour;
            }
        }
    }

    void add_edge(const Place& from, const Place& to) {
        const int steps = samples * Box::rounded(std::hypot(to[0] - from[0], to[1] - from[1])) + 1;
        for (int n = 0; n <= steps; ++n) {
            Place point{};
            for (int axis = 0; axis < 3; ++axis)
                point[axis] = std::lerp(from[axis], to[axis], 1.0 * n / steps);
            add(point, 0.55, faint_ink, false);
        }
    }

    /// From the lower left corner.
    [[nodiscard]] io::Rgb pixel(int x, int y) const {
        const auto mean = [&](std::uint8_t io::Rgb::*channel) {
            int sum = 0;
            for (int n = 0; n < samples * samples; ++n) {
                sum += colours_.at(samples * x + n % samples, samples * y + n / samples).*channel;
            }
            return static_cast<std::uint8_t>(sum / (samples * samples));
        };
        return {mean(&io::Rgb::red), mean(&io::Rgb::green), mean(&io::Rgb::blue)};
    }

private:
    /// Lit from the upper left. Where it faces the light it has the colour of the bar.
    static io::Rgb shaded(io::Rgb colour, const Place& normal) {
        const double lit = std::max(0.0, -0.38 * normal[0] + 0.47 * normal[1] + 0.7966 * normal[2]);
        const double gleam = 0.35 * std::pow(lit, 60);
        const auto channel = [&](std::uint8_t value) {
            return static_cast<std::uint8_t>(std::lerp(value * (0.45 + 0.55 * lit), 255.0, gleam));
        };
        return {channel(colour.red), channel(colour.green), channel(colour.blue)};
    }

    int width_, height_;
    std::vector<double> depths_;
    io::Image colours_;
};

std::string sphere_caption(const io::Snapshot& snapshot) {
    const Spheres& spheres = *snapshot.spheres;
    std::string caption =
        fmt::format("step {}  ·  time {}  ·  {} particle{}  ·  box ", snapshot.step,
                    typeset(snapshot.time), spheres.count, spheres.count == 1 ? "" : "s");
    for (int axis = 0; axis < spheres.dimensions; ++axis) {
        caption += (axis == 0 ? "" : " × ") + typeset(spheres.high[axis] - spheres.low[axis]);
    }
    if (snapshot.thinning > 1) caption += fmt::format("  ·  one in {}", snapshot.thinning);
    return caption;
}

/// Widens `framing`, and returns the values that colour the spheres.
std::vector<double> survey(const io::Snapshot& snapshot, const Style& style, Framing& framing) {
    const Camera camera(*snapshot.spheres);
    const auto cover = [&scene = framing.scene](std::size_t /*row*/, const Place& seen,
                                                double radius) {
        for (int axis = 0; axis < 2; ++axis) {
            scene.least[axis] = std::min(scene.least[axis], seen[axis] - radius);
            scene.most[axis] = std::max(scene.most[axis], seen[axis] + radius);
        }
    };
    for (int n = 0; n < 8; ++n) cover(0, camera.corner(n), 0);
    camera.for_each_sphere(cover);

    const auto quantity = quantity_of(*snapshot.spheres, style.field.name);
    std::vector<double> values(snapshot.spheres->count);
    for (std::size_t row = 0; row < values.size(); ++row) values[row] = quantity(row);
    framing.cover(style.field.name == own_colour ? std::span<const double>() : values,
                  sphere_caption(snapshot));
    return values;
}

}  // namespace

void frame_spheres(const io::Snapshot& snapshot, const Style& style, Framing& framing) {
    survey(snapshot, style, framing);
}

io::Image draw_spheres(const io::Snapshot& snapshot, const Style& style, Framing framing) {
    const Spheres& spheres = *snapshot.spheres;
    const std::vector<double> values = survey(snapshot, style, framing);
    const Scale scale = style.scale_for(framing.values);
    const ColourMap map = map_for(scale);
    const bool shows_structures = style.field.name == structure_field;
    const bool has_bar = style.field.name != own_colour && !shows_structures;

    Camera camera(spheres);
    camera.fit(framing);
    const Box plot{margin, above_plot, camera.size[0], camera.size[1]};
    Stage stage(plot.width, plot.height);
    Dust dust(plot.width, plot.height, spheres.count);
    camera.for_each_sphere([&](std::size_t row, const Place& centre, double radius) {
        const auto own = shows_structures ? structure_colour : unpacked_colour;
        const io::Rgb colour = has_bar ? map(scale.share(values[row])) : own(values[row]);
        if (spheres.dimensions == 2 && radius < 0.6) return dust.add(centre, radius, colour);
        stage.add(centre, radius, colour, true);
    });
    for (int n = 0; n < 1 << spheres.dimensions; ++n) {
        for (int bit = 1; bit < 1 << spheres.dimensions; bit *= 2) {
            if ((n & bit) == 0) stage.add_edge(camera.corner(n), camera.corner(n | bit));
        }
    }

    const ColourBar bar({plot.right() + margin, plot.top, 0, plot.height}, scale);
    const int right = has_bar ? bar.right() : plot.right() + margin;
    io::Image image =
        sheet(std::max(right, plot.left + framing.caption_width + margin), plot.bottom() + margin);
    draw_heading(image, plot, has_bar || shows_structures ? style.title() : spheres.species,
                 sphere_caption(snapshot));
    paint(image, plot, [&](int x, int y) { return dust.over(stage.pixel(x, y), x, y); });
    if (has_bar) bar.draw(image, map);
    return image;
}

}  // namespace whorl::view

#include "view/spheres.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "view/figure.h"

namespace whorl::view {
namespace {

using Place = std::array<double, 3>;

constexpr int stage_side = 960;
constexpr int least_stage_side = 240;
/// Along each axis of a pixel, for smooth edges.
constexpr int samples = 2;

std::vector<double> values_of(const Spheres& spheres, const std::string& name) {
    std::vector<double> values(spheres.count);
    for (const Spheres::Record& record : spheres.records) {
        const auto column = std::ranges::find(record.columns, name);
        for (std::size_t row = 0; row < spheres.count; ++row) {
            if (column != record.columns.end()) {
                values[row] = record.at(row, column - record.columns.begin());
            } else if (record.name == name) {
                values[row] = std::hypot(record.at(row, 0), record.at(row, 1), record.at(row, 2));
            }
        }
    }
    return values;
}

/// From space to pixels: right, up, and towards the viewer.
class Camera {
public:
    explicit Camera(const Spheres& spheres) : low_(spheres.low), high_(spheres.high) {
        if (spheres.dimensions == 3) {
            const double turn = 0.5;
            const double tilt = 0.4;
            axes_ = {{{std::cos(turn), std::sin(turn), 0},
                      {-std::sin(turn) * std::sin(tilt), std::cos(turn) * std::sin(tilt),
                       std::cos(tilt)},
                      {std::sin(turn) * std::cos(tilt), -std::cos(turn) * std::cos(tilt),
                       std::sin(tilt)}}};
        }
        Place least{HUGE_VAL, HUGE_VAL, HUGE_VAL};
        Place most{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
        const auto cover = [&](const Place& seen, double radius) {
            for (int axis = 0; axis < 2; ++axis) {
                least[axis] = std::min(least[axis], seen[axis] - radius);
                most[axis] = std::max(most[axis], seen[axis] + radius);
            }
        };
        for (int n = 0; n < 8; ++n) cover((*this)(corner(n)), 0);
        for_each_sphere(spheres, [&](std::size_t /*row*/, const Place& seen, double radius) {
            cover(seen, radius);
        });

        const double longer = std::max(most[0] - least[0], most[1] - least[1]);
        scale_ = longer > 0 ? (stage_side - 2 * gap) / longer : 1;
        for (int axis = 0; axis < 2; ++axis) {
            const double length = (most[axis] - least[axis]) * scale_;
            size[axis] = std::max(least_stage_side, Box::rounded(length) + 2 * gap);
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

    /// Bit k of `n` chooses the upper face along axis k.
    [[nodiscard]] Place corner(int n) const {
        Place x{};
        for (int axis = 0; axis < 3; ++axis)
            x[axis] = (n >> axis & 1) == 0 ? low_[axis] : high_[axis];
        return x;
    }

    template <class Use>
    void for_each_sphere(const Spheres& spheres, const Use& use) const {
        const auto& position = spheres.record("position").at;
        const auto& radius = spheres.record("radius").at;
        for (std::size_t row = 0; row < spheres.count; ++row) {
            use(row, (*this)({position(row, 0), position(row, 1), position(row, 2)}),
                scale_ * radius(row, 0));
        }
    }

    std::array<int, 2> size{};

private:
    Place low_, high_;
    std::array<Place, 3> axes_{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    double scale_ = 1;
    Place shift_{};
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
    return caption;
}

}  // namespace

io::Image draw_spheres(const io::Snapshot& snapshot, const Field& field) {
    const Spheres& spheres = *snapshot.spheres;
    const std::vector<double> values = values_of(spheres, field.name);
    const Scale scale = Scale::covering(values, field.is_signed);
    const ColourMap map =
        scale.is_centred_on_zero() ? ColourMap::diverging() : ColourMap::sequential();

    const Camera camera(spheres);
    Stage stage(camera.size[0], camera.size[1]);
    camera.for_each_sphere(spheres, [&](std::size_t row, const Place& centre, double radius) {
        stage.add(centre, radius, map(scale.share(values[row])), true);
    });
    for (int n = 0; n < 1 << spheres.dimensions; ++n) {
        for (int bit = 1; bit < 1 << spheres.dimensions; bit *= 2) {
            if ((n & bit) == 0)
                stage.add_edge(camera(camera.corner(n)), camera(camera.corner(n | bit)));
        }
    }

    const Box plot{margin, above_plot, camera.size[0], camera.size[1]};
    const ColourBar bar({plot.right() + margin, plot.top, 0, plot.height}, scale);
    const std::string caption = sphere_caption(snapshot);
    io::Image image = sheet(std::max(bar.right(), plot.left + label.width(caption) + margin),
                            plot.bottom() + margin);
    draw_heading(image, plot, field.name, caption);
    paint(image, plot, [&](int x, int y) { return stage.pixel(x, y); });
    bar.draw(image, map);
    return image;
}

}  // namespace whorl::view

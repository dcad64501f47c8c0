#include "mhd/initial.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <utility>

#include "core/precision.h"
#include "device/cpu/team.h"
#include "io/field_file.h"
#include "io/regrid.h"
#include "mhd/forcing.h"
#include "mhd/mesh_folder.h"
#include "mhd/names.h"
#include "mhd/noise.h"
#include "stencil/inquest.h"

namespace whorl::mhd {
namespace {

namespace fs = std::filesystem;

/// (i, j, k), counted from 0.
using Cell = std::array<int, 3>;
using Values = std::array<double, evolved_count>;

/// Astaroth deals its noise to cubes of this side, one after another.
constexpr int cube = 4;

double square(double x) { return x * x; }

Values explosion(const Conf& conf, const Cell& cell) {
    std::array<double, 3> p{};
    for (std::size_t a = 0; a < 3; ++a) {
        const double h = conf.problem.spacing[a];
        p[a] = cell[a] * h - conf.problem.points[a] * h / 2 + 1e-6;
    }
    const double radius = std::hypot(p[0], p[1], p[2]);
    const double speed = conf.start.speed * std::exp(-square(radius - 0.8) / 0.08);
    const double rate = radius > 0 ? speed / radius : 0;
    return {conf.start.lnrho, rate * p[0], rate * p[1], rate * p[2], 1, 1, 1, 1};
}

Values haatouken(const Conf& conf, const Cell& cell) {
    std::array<double, 3> p{};
    for (std::size_t a = 0; a < 3; ++a) {
        p[a] = (cell[a] - (conf.problem.points[a] - 1) / 2.0) * conf.problem.spacing[a];
    }
    const double radius = std::hypot(p[0], p[1], p[2]);
    if (radius <= 2 * conf.problem.spacing[0]) return {};
    const double theta = std::atan2(p[2], p[0]);
    const double phi = std::atan2(p[1], p[0]);
    const double off_shell = (radius - conf.start.shell_radius) / conf.start.shell_width;
    const double off_axis = (square(theta) + square(phi)) / square(std::numbers::pi / 8);
    const double speed =
        conf.start.speed * std::exp(-(square(off_shell) + off_axis) / 2) * std::cos(theta);
    return {0, speed * std::cos(phi), speed * std::sin(phi), speed};
}

/// A slab of every evolved field, as far as a rank has it. The rows of cubes that reach into it
/// are numbered in Astaroth's order.
class Canvas {
public:
    Canvas(const Conf& conf, const Patch& own)
        : conf_(conf), own_(own), points_(conf.problem.points), variables_(conf.evolved()) {}

    void move_to(const Slab& slab) {
        part_ = common_part(own_, own_.across(slab));
        for (const Variable variable : variables_) fields_[index_of(variable)].resize(part_.size());
    }

    [[nodiscard]] int rows() const {
        return part_.size() == 0 ? 0 : cubes_along(1) * cubes_along(2);
    }

    void paint(int first_row, int end_row) {
        const auto paint_with = [&](const auto& formula) {
            for (int row = first_row; row < end_row; ++row) paint_row(row, formula);
        };
        switch (conf_.start.kind) {
            case Start::Kind::randomize: return paint_noise(first_row, end_row);
            case Start::Kind::explosion:
                return paint_with(std::bind_front(explosion, std::cref(conf_)));
            case Start::Kind::haatouken:
                return paint_with(std::bind_front(haatouken, std::cref(conf_)));
            case Start::Kind::constant:
                return paint_with(
                    [](const Cell& /*cell*/) { return Values{1, 1, 1, 1, 1, 1, 1, 1}; });
        }
    }

    void hand_to(const SlabSink& sink) const {
        for (const Variable variable : variables_) {
            sink(variable, {part_.low[2] - own_.low[2], part_.length(2)},
                 fields_[index_of(variable)]);
        }
    }

private:
    /// Astaroth draws for B too, and then overwrites it.
    static constexpr int unused_draws = 3;

    [[nodiscard]] int first_cube(std::size_t axis) const {
        return static_cast<int>(part_.low[axis] / cube);
    }

    [[nodiscard]] int cubes_along(std::size_t axis) const {
        return static_cast<int>((part_.high[axis] + cube - 1) / cube) - first_cube(axis);
    }

    [[nodiscard]] std::uint64_t draws_per_cell() const { return variables_.size() + unused_draws; }

    [[nodiscard]] Values draw(Noise& noise) const {
        Values values{};
        for (const Variable variable : variables_) {
            values[index_of(variable)] = 1e-5 * (noise.next() * 0x1p-30 - 1);
        }
        for (int k = 0; k < unused_draws; ++k) noise.next();
        return values;
    }

    [[nodiscard]] Cell corner_of(int row) const {
        return {0, (first_cube(1) + row % cubes_along(1)) * cube,
                (first_cube(2) + row / cubes_along(1)) * cube};
    }

    [[nodiscard]] int cube_end(const Cell& corner, std::size_t axis) const {
        return std::min(corner[axis] + cube, points_[axis]);
    }

    [[nodiscard]] std::uint64_t cells_before(int row) const {
        const Cell corner = corner_of(row);
        const std::uint64_t depth = cube_end(corner, 2) - corner[2];
        return corner[2] * conf_.points_per_plane() + depth * corner[1] * points_[0];
    }

    template <class Formula>
    void paint_row(int row, const Formula& formula) {
        for (Cell corner = corner_of(row); corner[0] < points_[0]; corner[0] += cube) {
            for (int k = corner[2]; k < cube_end(corner, 2); ++k) {
                for (int j = corner[1]; j < cube_end(corner, 1); ++j) {
                    for (int i = corner[0]; i < cube_end(corner, 0); ++i) {
                        store({i, j, k}, formula(Cell{i, j, k}));
                    }
                }
            }
        }
    }

    void paint_noise(int first_row, int end_row) {
        std::optional<Noise> noise;
        const bool skips_rows = part_.length(1) < points_[1];
        for (int row = first_row; row < end_row; ++row) {
            if (!noise || (skips_rows && row % cubes_along(1) == 0))
                noise.emplace(astaroth_seed, cells_before(row) * draws_per_cell());
            paint_row(row, [&](const Cell& /*cell*/) { return draw(*noise); });
        }
    }

    void store(const Patch::Corner& point, const Values& values) {
        if (!part_.holds(point)) return;
        const std::size_t place = part_.index_of(point);
        for (const Variable variable : variables_) {
            fields_[index_of(variable)][place] = values[index_of(variable)];
        }
    }

    const Conf& conf_;
    Patch own_, part_;
    Cell points_;
    std::vector<Variable> variables_;
    std::array<std::vector<double>, evolved_count> fields_;
};

/// A field as its file holds it.
struct Source {
    io::Shape shape;
    io::Regridded::Read read;
};

Source hdf5_source(const fs::path& file, Variable variable) {
    const std::string name = field_name(variable);
    const io::Shape shape = io::stored_shape(file, name);
    if (shape.size() != 3 || std::ranges::min(shape) < 1) {
        throw InputError(fmt::format("{}: {} has the shape ({}); it must be (nz, ny, nx)",
                                     file.string(), name, fmt::join(shape, ", ")));
    }
    return {shape, [=](const Slab& slab) { return io::read_field(file, name, shape, slab); }};
}

std::array<double, 3> box_of(const Conf& conf) {
    std::array<double, 3> lengths = conf.problem.spacing;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        lengths[axis] *= io::intervals_of(conf.problem.points[axis], conf.is_periodic(axis));
    }
    return lengths;
}

Source checked(Source source, const fs::path& path, Variable variable, Precision precision) {
    source.read = [=](const Slab& slab) {
        std::vector<double> values = source.read(slab);
        stencil::require_finite(path, field_name(variable), precision, source.shape, slab, values);
        return values;
    };
    return source;
}

}  // namespace

void make_state(const Conf& conf, const Patch& own, int threads, const SlabSink& sink) {
    device::cpu::Team team(threads);
    Canvas canvas(conf, own);
    for (const Slab& slab : io::slabs_of(conf.shape(), cube)) {
        canvas.move_to(slab);
        const std::int64_t rows = canvas.rows();
        if (rows == 0) continue;
        const int shares = std::min(canvas.rows(), threads);
        const auto start_of = [&](int share) { return static_cast<int>(rows * share / shares); };
        team.run(shares, [&](int share) { canvas.paint(start_of(share), start_of(share + 1)); });
        canvas.hand_to(sink);
    }
}

void load_state(const Conf& conf, const Patch& own, const fs::path& path, const Warn& warn,
                const SlabSink& sink) {
    const Precision precision = conf.problem.precision;
    std::optional<MeshFolder> folder;
    if (is_mesh_folder(path)) folder.emplace(path, conf);
    if (folder && folder->precision() != precision) {
        warn(fmt::format("{}: the snapshot is converted from {} to {} precision", path.string(),
                         precision_name(folder->precision()), precision_name(precision)));
    }

    io::Shape last_shape = conf.shape();
    for (const Variable variable : conf.evolved()) {
        const Source source = checked(
            folder ? Source{folder->shape(), folder->field(variable)} : hdf5_source(path, variable),
            path, variable, precision);
        if (std::exchange(last_shape, source.shape) != source.shape && last_shape != conf.shape()) {
            warn(
                fmt::format("{}: resampled from {} to {} points, which span the conf's box of "
                            "{:.6g}; if the old box had another size, B changes with it",
                            path.string(), size_name(source.shape), size_name(conf.shape()),
                            fmt::join(box_of(conf), " x ")));
        }
        io::Regridded field(source.read, source.shape, conf.shape(),
                            {conf.is_periodic(2), conf.is_periodic(1), conf.is_periodic(0)});
        for (const Slab& slab : io::slabs_of({own.length(2), conf.shape()[1], conf.shape()[2]})) {
            const Slab planes{own.low[2] + slab.first, slab.planes};
            std::vector<double> values(own.across(planes).size());
            paste<double>(field.read(planes), conf.problem.whole().across(planes), values,
                          own.across(planes));
            sink(variable, slab, values);
        }
    }
}

}  // namespace whorl::mhd

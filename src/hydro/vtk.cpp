#include "hydro/vtk.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>

#include "core/file.h"
#include "hydro/fortran.h"
#include "hydro/ranges.h"

namespace whorl::hydro {
namespace {

using Values = std::vector<double>;

void write_value(OutputFile& file, double value) { file.write(fortran_e(value, 12, 4) + '\n'); }

void write_coordinates(OutputFile& file, char name, const Axis& axis) {
    file.write(fmt::format("{}_COORDINATES {:5} double\n", name, axis.cells + 1));
    for (std::int64_t node = 0; node <= axis.cells; ++node) {
        write_value(file, axis.origin + axis.spacing * static_cast<double>(node));
    }
}

void write_array(OutputFile& file, std::string_view name, const Patch& all,
                 const std::function<Values(const Patch&)>& read) {
    file.write(fmt::format("{} 1 {:20} double\n", name, all.size()));
    const std::int64_t rows = (1 << 20) / all.length(0) + 1;
    for (std::int64_t y = 0; y < all.high[1]; y += rows) {
        for (const double value : read(common_part(all, {{0, y, 0}, {all.high[0], y + rows, 1}})))
            write_value(file, value);
    }
}

/// CloverLeaf writes tiny viscosities and velocities as 0.
Values without_noise(Values values) {
    std::ranges::replace_if(
        values, [](double value) { return std::abs(value) <= 1e-8; }, 0.0);
    return values;
}

void write_cell_arrays(OutputFile& file, const Patch& cells, const ReadPlane& read) {
    const auto with_density = [&](int plane, const Patch& part, auto combine) {
        Values values = read(MASS, part);
        std::ranges::transform(values, read(plane, part), values.begin(), combine);
        return values;
    };
    file.write(fmt::format("CELL_DATA {:20}\nFIELD FieldData 4\n", cells.size()));
    write_array(file, "density", cells, std::bind_front(read, MASS));
    write_array(file, "energy", cells, std::bind_front(read, ENERGY));
    write_array(file, "pressure", cells,
                [&](const Patch& part) { return with_density(ENERGY, part, pressure_of); });
    write_array(file, "viscosity", cells, [&](const Patch& part) {
        return without_noise(with_density(VISCOSITY, part, std::multiplies{}));
    });
}

void write_grid(OutputFile& file, const Mesh& mesh, const ReadPlane& read) {
    const Patch nodes = points_of(whole_of(mesh), Centering::node, mesh);
    file.write("# vtk DataFile Version 3.0\nvtk output\nASCII\nDATASET RECTILINEAR_GRID\n");
    file.write(fmt::format("DIMENSIONS{:12}{:12} 1\n", nodes.high[0], nodes.high[1]));
    write_coordinates(file, 'X', mesh[0]);
    write_coordinates(file, 'Y', mesh[1]);
    file.write("Z_COORDINATES 1 double\n0\n");
    write_cell_arrays(file, whole_of(mesh), read);
    file.write(fmt::format("POINT_DATA {:20}\nFIELD FieldData 2\n", nodes.size()));
    write_array(file, "x_vel", nodes,
                [&](const Patch& part) { return without_noise(read(XVEL, part)); });
    write_array(file, "y_vel", nodes,
                [&](const Patch& part) { return without_noise(read(YVEL, part)); });
}

}  // namespace

VtkDumps::VtkDumps(std::filesystem::path folder, Mesh mesh, const Ranks& ranks)
    : folder_(std::move(folder)), mesh_(std::move(mesh)), ranks_(&ranks) {}

void VtkDumps::dump(std::int64_t step, const ReadPlane& read) {
    // The first two numbers are CloverLeaf's rank and tile.
    const std::string name = fmt::format("clover.00000.00001.{:05}.vtk", step);
    if (std::exchange(last_step_, step) != step) {
        write_together(*ranks_, folder_ / name,
                       [&](OutputFile& file) { write_grid(file, mesh_, read); });
    }
    list_ += name + "\n";
    if (ranks_->is_first()) write_whole(folder_ / "clover.visit", list_);
}

}  // namespace whorl::hydro

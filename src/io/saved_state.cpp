#include "io/saved_state.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <numeric>
#include <string>
#include <vector>

#include "core/archive.h"
#include "core/error.h"
#include "device/capacity.h"
#include "io/field_file.h"
#include "io/hdf5.h"
#include "io/openpmd.h"
#include "io/openpmd_file.h"
#include "io/pieces.h"

namespace whorl::io {
namespace {

using hdf5::Failure;
using hdf5::Handle;
using hdf5::real_attribute;

Handle open_member(hid_t group, const std::string& name) {
    if (!hdf5::has_member(group, name)) throw Failure(fmt::format("{} is missing", name));
    return Handle(H5Oopen(group, name.c_str(), H5P_DEFAULT));
}

/// The solver's own come first, in its order. A file may lack some of them, and have others.
std::vector<Field> listed_fields(hid_t group, const std::vector<std::string>& present) {
    std::vector<std::string> names = hdf5::text_attribute(group, fields_attribute);
    names.insert(names.end(), present.begin(), present.end());
    const std::vector<std::string> signed_names = hdf5::text_attribute(group, signed_attribute);
    std::vector<Field> fields;
    for (const std::string& name : names) {
        if (std::ranges::count(present, name) == 0 ||
            std::ranges::count(fields, name, &Field::name) > 0)
            continue;
        fields.push_back({.name = name, .is_signed = std::ranges::count(signed_names, name) > 0});
    }
    if (fields.empty()) throw Failure("it has no fields, as in a network's checkpoint");
    return fields;
}

/// Also finds where the field's values lie.
Mesh mesh_of(hid_t meshes, Field& field) try {
    const Handle dataset = open_member(meshes, field.name);
    const Shape shape = hdf5::extents_of(dataset);
    if (shape.empty() || shape.size() > 3) throw Failure("it must have 1, 2 or 3 dimensions");
    const bool on_nodes = real_attribute(dataset, "position", shape.size()).front() == 0;
    field.centering = on_nodes ? Centering::node : Centering::cell;
    const std::vector<double> origin = real_attribute(dataset, "gridGlobalOffset", shape.size());
    const std::vector<double> spacing = real_attribute(dataset, "gridSpacing", shape.size());
    Mesh mesh;
    for (std::size_t n = shape.size(); n-- > 0;) {
        const std::int64_t cells = shape[n] - (on_nodes ? 1 : 0);
        if (cells < 1) throw Failure("it has no cells");
        if (spacing[n] <= 0 ||
            !std::isfinite(origin[n] + spacing[n] * static_cast<double>(cells))) {
            throw Failure(fmt::format("its gridSpacing cannot be {}", spacing[n]));
        }
        mesh.push_back({cells, origin[n], spacing[n]});
    }
    return mesh;
} catch (const Failure& failure) {
    throw Failure(fmt::format("{}: {}", field.name, failure.what()));
}

void describe_grid(const std::filesystem::path& path, hid_t meshes, Snapshot& snapshot) {
    snapshot.fields = listed_fields(meshes, hdf5::members(meshes));
    snapshot.mesh = mesh_of(meshes, snapshot.fields.front());
    for (Field& field : snapshot.fields) {
        if (mesh_of(meshes, field) == snapshot.mesh) continue;
        throw Failure(fmt::format("{} and {} lie on different grids", snapshot.fields.front().name,
                                  field.name));
    }
    const auto read = [path, mesh = snapshot.mesh](const Field& field, const Slab& slab, int axis) {
        const Shape shape = shape_of(mesh, field.centering);
        double count = std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies<>());
        if (shape.size() == 3) count *= static_cast<double>(slab.planes) / shape[2 - axis];
        device::require_host_room(count * sizeof(double), field.name);
        return read_field(path, field.name, shape, slab, axis);
    };
    snapshot.read = [read](const Field& field, const Slab& slab) { return read(field, slab, 2); };
    snapshot.cut = [read](const Field& field, const Slice& slice) {
        return read(field, {slice.index, 1}, slice.axis);
    };
}

/// The datasets of a record's components, within the species.
std::vector<std::string> components_of(hid_t species, const std::string& name) {
    const Handle record = open_member(species, name);
    if (H5Iget_type(record) == H5I_DATASET) return {name};
    if (name == own_colour) return {name + "/red", name + "/green", name + "/blue"};
    if (!hdf5::has_member(record, "z")) return {name + "/x", name + "/y"};
    return {name + "/x", name + "/y", name + "/z"};
}

Spheres::Record record_of(const std::filesystem::path& path, hid_t species, const Spheres& spheres,
                          const std::string& name) {
    Spheres::Record record{.name = name, .columns = {}, .at = {}};
    const std::vector<std::string> datasets = components_of(species, name);
    if (name == own_colour && datasets.size() != 3)
        throw Failure(name + " must have red, green and blue");
    for (const std::string& place : datasets) {
        const Handle dataset = open_member(species, place);
        if (hdf5::extents_of(dataset) != Shape{static_cast<std::int64_t>(spheres.count)}) {
            throw Failure(fmt::format("{} and radius differ in length", place));
        }
        if (const Handle type(H5Dget_type(dataset)); H5Tget_class(type) == H5T_INTEGER) {
            using enum Spheres::Record::Type;
            record.type = H5Tget_sign(type) == H5T_SGN_NONE ? identifier : integer;
        }
        const std::vector<std::string> column = hdf5::text_attribute(dataset, column_attribute);
        record.columns.push_back(column.empty() ? place : column.front());
    }
    const auto columns = std::make_shared<std::vector<std::vector<double>>>(datasets.size());
    record.at = [=, group = spheres.species](std::size_t row, std::size_t component) {
        std::vector<double>& column = (*columns)[component];
        if (column.empty()) column = read_particle_dataset(path, group, datasets[component]);
        if (row >= column.size())
            throw InputError(path.string() + ": it has changed while it was read");
        return column[row];
    };
    return record;
}

void describe_particles(const std::filesystem::path& path, hid_t particles, Snapshot& snapshot) {
    const std::vector<std::string> all_species = hdf5::members(particles);
    if (all_species.size() != 1) throw Failure("it must have one species of particles");
    Spheres& spheres = snapshot.spheres.emplace();
    spheres.species = all_species.front();
    const Handle species = open_member(particles, spheres.species);
    std::ranges::copy(real_attribute(species, box_low_attribute, 3), spheres.low.begin());
    std::ranges::copy(real_attribute(species, box_high_attribute, 3), spheres.high.begin());
    if (hdf5::has_attribute(species, dimensions_attribute)) {
        spheres.dimensions = real_attribute(species, dimensions_attribute, 1).front() == 2 ? 2 : 3;
    }
    if (!hdf5::has_member(species, "position")) throw Failure("position is missing");
    const Shape count = hdf5::extents_of(open_member(species, "radius"));
    if (count.size() != 1) throw Failure("radius must have one dimension");
    spheres.count = count.front();

    std::vector<std::string> quantities;
    for (const std::string& name : hdf5::members(species)) {
        if (name == "positionOffset") continue;
        const Spheres::Record& record =
            spheres.records.emplace_back(record_of(path, species, spheres, name));
        quantities.push_back(name);
        if (name != own_colour)
            quantities.insert(quantities.end(), record.columns.begin(), record.columns.end());
    }
    snapshot.fields = listed_fields(species, quantities);
}

Traits traits_in(hid_t file) try {
    Traits traits;
    for (const std::string& text : hdf5::text_attribute(file, traits_attribute))
        Archive::read(Json::parse(text), [&](Archive& archive) { traits.keep(archive); });
    if (traits.order < 2 || traits.order > 8 || traits.order % 2 != 0)
        throw Failure(fmt::format("its order cannot be {}", traits.order));
    return traits;
} catch (const Json::exception&) {
    throw Failure(fmt::format("its {} are damaged", traits_attribute));
}

}  // namespace

Snapshot open_saved_state(const std::filesystem::path& path) try {
    require_undamaged(path);
    const hdf5::Guard guard;
    const Handle file = open_readable(path);
    const std::optional<std::int64_t> number = last_step(file);
    if (!number || !hdf5::has_attribute(file, format_attribute)) {
        throw Failure("it is HDF5, but not from Whorl's --save");
    }
    const Handle step = open_member(open_member(file, "data"), std::to_string(*number));
    Snapshot snapshot;
    snapshot.traits = traits_in(file);
    snapshot.step = *number;
    snapshot.time = real_attribute(step, "time", 1).front();
    snapshot.dt = real_attribute(step, "dt", 1).front();
    if (hdf5::has_member(step, "particles")) {
        describe_particles(path, open_member(step, "particles"), snapshot);
    } else {
        describe_grid(path, open_member(step, "meshes"), snapshot);
    }
    return snapshot;
} catch (const Failure& failure) {
    throw InputError(
        fmt::format("{}: cannot read a saved state: {}", path.string(), failure.what()));
}

}  // namespace whorl::io

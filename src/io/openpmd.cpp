#include "io/openpmd.h"

#include <fmt/core.h>

#include <array>
#include <vector>

#include "core/error.h"
#include "core/file.h"
#include "io/hdf5.h"

namespace whorl::io {
namespace {

using hdf5::Handle;
using hdf5::set_attribute;

void describe_file(hid_t file, const Provenance& provenance) {
    const bool in_series = !provenance.series.empty();
    set_attribute(file, "openPMD", "1.1.0");
    set_attribute(file, "openPMDextension", 0U);
    set_attribute(file, "basePath", "/data/%T/");
    set_attribute(file, "iterationEncoding", in_series ? "fileBased" : "groupBased");
    set_attribute(file, "iterationFormat", in_series ? provenance.series : "/data/%T/");
    set_attribute(file, "software", "Whorl");
    set_attribute(file, "softwareVersion", provenance.whorl_version);

    std::string overrides;
    for (const auto& [key, value] : provenance.input.overrides) {
        overrides += fmt::format("{}={}\n", key, value);
    }
    set_attribute(file, format_attribute, format_version);
    set_attribute(file, "whorlInput", provenance.input.text);
    set_attribute(file, "whorlOverrides", overrides);
}

/// Inputs state no units, so all values count as pure numbers.
void describe_record(hid_t record) {
    set_attribute(record, "timeOffset", 0.0);
    set_attribute(record, "unitDimension", std::array<double, 7>{});
}

void describe_field(hid_t dataset, const Mesh& mesh, Centering centering) {
    std::vector<std::string> labels;
    std::vector<double> spacing;
    std::vector<double> origin;
    for (std::size_t axis = mesh.size(); axis-- > 0;) {
        labels.emplace_back(1, "xyz"[axis]);
        spacing.push_back(mesh[axis].spacing);
        origin.push_back(mesh[axis].origin);
    }
    set_attribute(dataset, "geometry", "cartesian");
    set_attribute(dataset, "dataOrder", "C");
    set_attribute(dataset, "axisLabels", labels);
    set_attribute(dataset, "gridSpacing", spacing);
    set_attribute(dataset, "gridGlobalOffset", origin);
    set_attribute(dataset, "position",
                  std::vector<double>(mesh.size(), centering == Centering::cell ? 0.5 : 0.0));
    set_attribute(dataset, "gridUnitSI", 1.0);
    set_attribute(dataset, "unitSI", 1.0);
    describe_record(dataset);
}

void list_fields(hid_t group, const std::vector<Field>& fields) {
    std::vector<std::string> names;
    std::vector<std::string> signed_names;
    for (const Field& field : fields) {
        names.push_back(field.name);
        if (field.is_signed) signed_names.push_back(field.name);
    }
    if (!names.empty()) set_attribute(group, fields_attribute, names);
    if (!signed_names.empty()) set_attribute(group, signed_attribute, signed_names);
}

void write_record(hid_t species, const Spheres::Record& record, std::size_t count) {
    using enum Spheres::Record::Type;
    const hid_t whole = record.type == identifier ? H5T_STD_U64LE : H5T_STD_I64LE;
    const bool is_vector = record.columns.size() > 1;
    if (is_vector) describe_record(hdf5::create_group(species, record.name));
    std::vector<double> values(count);
    for (std::size_t component = 0; component < record.columns.size(); ++component) {
        Handle dataset = hdf5::create_dataset(species, record.path(component),
                                              Shape{static_cast<std::int64_t>(count)},
                                              record.type == real ? H5T_IEEE_F64LE : whole);
        if (!is_vector) describe_record(dataset);
        set_attribute(dataset, "unitSI", 1.0);
        set_attribute(dataset, column_attribute, record.columns[component]);
        for (std::size_t row = 0; row < count; ++row) values[row] = record.at(row, component);
        if (count > 0) hdf5::write_slab(dataset, {}, values);
        dataset.close();
    }
}

void write_spheres(hid_t step, const Spheres& spheres, const std::vector<Field>& fields) {
    const Handle species =
        hdf5::create_group(hdf5::create_group(step, "particles"), spheres.species);
    set_attribute(species, box_low_attribute, spheres.low);
    set_attribute(species, box_high_attribute, spheres.high);
    set_attribute(species, dimensions_attribute, static_cast<std::uint32_t>(spheres.dimensions));
    list_fields(species, fields);
    for (const Spheres::Record& record : spheres.records)
        write_record(species, record, spheres.count);

    // The standard asks for this record. Its components are constants.
    const Handle offset = hdf5::create_group(species, "positionOffset");
    describe_record(offset);
    for (std::size_t axis = 0; axis < spheres.record("position").columns.size(); ++axis) {
        const Handle component = hdf5::create_group(offset, {"xyz"[axis]});
        set_attribute(component, "value", 0.0);
        set_attribute(component, "shape", std::array{std::uint64_t{spheres.count}});
        set_attribute(component, "unitSI", 1.0);
    }
}

void write_step(hid_t file, const Snapshot& snapshot) {
    const Handle data = hdf5::create_group(file, "data");
    const Handle step = hdf5::create_group(data, std::to_string(snapshot.step));
    set_attribute(step, "time", snapshot.time);
    set_attribute(step, "dt", snapshot.dt);
    set_attribute(step, "timeUnitSI", 1.0);

    if (snapshot.spheres) {
        set_attribute(file, "particlesPath", "particles/");
        return write_spheres(step, *snapshot.spheres, snapshot.fields);
    }
    set_attribute(file, "meshesPath", "meshes/");
    const Handle meshes = hdf5::create_group(step, "meshes");
    list_fields(meshes, snapshot.fields);
    for (const Field& field : snapshot.fields) {
        const Shape shape = shape_of(snapshot.mesh, field.centering);
        Handle dataset = hdf5::create_dataset(meshes, field.name, shape);
        describe_field(dataset, snapshot.mesh, field.centering);
        for (const Slab& slab : slabs_of(shape)) {
            hdf5::write_slab(dataset, slab, snapshot.read(field, slab));
        }
        dataset.close();
    }
}

}  // namespace

std::string meshes_path(std::int64_t step) { return fmt::format("/data/{}/meshes/", step); }

std::string species_path(std::int64_t step, const std::string& species) {
    return fmt::format("/data/{}/particles/{}/", step, species);
}

void write_openpmd(const std::filesystem::path& path, const Snapshot& snapshot,
                   const Provenance& provenance) try {
    const hdf5::Guard guard;
    write_whole(path, [&](const std::filesystem::path& temporary) {
        Handle file = hdf5::create_file(temporary);
        describe_file(file, provenance);
        write_step(file, snapshot);
        file.close();
    });
} catch (const hdf5::Failure& failure) {
    throw Error("write_failed", fmt::format("{}: cannot write: {}", path.string(), failure.what()));
}

}  // namespace whorl::io

#include "io/openpmd.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <vector>

#include "core/archive.h"
#include "core/error.h"
#include "core/file.h"
#include "io/hdf5.h"
#include "io/seal.h"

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

/// Makes datasets that hold their values, or that point to those of the pieces.
class Datasets {
public:
    explicit Datasets(std::span<const Piece> pieces) : pieces_(pieces) {}

    [[nodiscard]] bool hold_values() const { return pieces_.empty(); }

    [[nodiscard]] Handle of_field(hid_t parent, const Field& field, const Mesh& mesh) const {
        std::vector<hdf5::Part> parts;
        parts.reserve(pieces_.size());
        for (const Piece& piece : pieces_)
            parts.push_back({piece.name, points_of(piece.cells, field.centering, mesh)});
        return make(parent, field.name, shape_of(mesh, field.centering), H5T_IEEE_F64LE, parts);
    }

    /// `shape` has the rows first, and each piece has `rows_in` it of them.
    template <class RowsIn>
    [[nodiscard]] Handle of_rows(hid_t parent, const std::string& name, Shape shape, hid_t type,
                                 const RowsIn& rows_in) const {
        const std::size_t axis = shape.size() - 1;
        Patch place;
        place.high[0] = shape.back();
        place.high[axis] = 0;
        std::vector<hdf5::Part> parts;
        for (const Piece& piece : pieces_) {
            place.low[axis] = place.high[axis];
            shape.front() = place.high[axis] += rows_in(piece);
            parts.push_back({piece.name, place});
        }
        return make(parent, name, shape, type, parts);
    }

private:
    [[nodiscard]] Handle make(hid_t parent, const std::string& name, const Shape& shape, hid_t type,
                              std::span<const hdf5::Part> parts) const {
        return hold_values() ? hdf5::create_dataset(parent, name, shape, type)
                             : hdf5::create_virtual_dataset(parent, name, shape, type, parts);
    }

    std::span<const Piece> pieces_;
};

void write_record(hid_t species, const Spheres::Record& record, std::size_t count,
                  const Datasets& datasets) {
    using enum Spheres::Record::Type;
    const hid_t whole = record.type == identifier ? H5T_STD_U64LE : H5T_STD_I64LE;
    const bool is_vector = record.columns.size() > 1;
    if (is_vector) describe_record(hdf5::create_group(species, record.name));
    std::vector<double> values(datasets.hold_values() ? count : 0);
    for (std::size_t component = 0; component < record.columns.size(); ++component) {
        Handle dataset = datasets.of_rows(
            species, record.path(component), {static_cast<std::int64_t>(count)},
            record.type == real ? H5T_IEEE_F64LE : whole, std::mem_fn(&Piece::spheres));
        if (!is_vector) describe_record(dataset);
        set_attribute(dataset, "unitSI", 1.0);
        set_attribute(dataset, column_attribute, record.columns[component]);
        for (std::size_t row = 0; row < values.size(); ++row)
            values[row] = record.at(row, component);
        if (!values.empty()) hdf5::write_slab(dataset, {}, values);
        dataset.close();
    }
}

void write_spheres(hid_t step, const Spheres& spheres, const std::vector<Field>& fields,
                   const Datasets& datasets) {
    const Handle species =
        hdf5::create_group(hdf5::create_group(step, "particles"), spheres.species);
    set_attribute(species, box_low_attribute, spheres.low);
    set_attribute(species, box_high_attribute, spheres.high);
    set_attribute(species, dimensions_attribute, static_cast<std::uint32_t>(spheres.dimensions));
    list_fields(species, fields);
    for (const Spheres::Record& record : spheres.records)
        write_record(species, record, spheres.count, datasets);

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

void write_step(hid_t file, const Snapshot& snapshot, const Datasets& datasets) {
    const Handle data = hdf5::create_group(file, "data");
    const Handle step = hdf5::create_group(data, std::to_string(snapshot.step));
    set_attribute(step, "time", snapshot.time);
    set_attribute(step, "dt", snapshot.dt);
    set_attribute(step, "timeUnitSI", 1.0);

    if (snapshot.spheres) {
        set_attribute(file, "particlesPath", "particles/");
        return write_spheres(step, *snapshot.spheres, snapshot.fields, datasets);
    }
    set_attribute(file, "meshesPath", "meshes/");
    const Handle meshes = hdf5::create_group(step, "meshes");
    list_fields(meshes, snapshot.fields);
    for (const Field& field : snapshot.fields) {
        Handle dataset = datasets.of_field(meshes, field, snapshot.mesh);
        describe_field(dataset, snapshot.mesh, field.centering);
        for (const Slab& slab : slabs_of(shape_of(snapshot.mesh, field.centering))) {
            if (datasets.hold_values()) hdf5::write_slab(dataset, slab, snapshot.read(field, slab));
        }
        dataset.close();
    }
}

void write_memento(hid_t file, const Memento& memento, const Datasets& datasets) {
    set_attribute(file, checkpoint_format_attribute, checkpoint_format_version);
    const Handle group = hdf5::create_group(file, checkpoint_group);
    const std::vector<std::uint8_t> bytes = Json::to_cbor(memento.notes);
    Handle notes = hdf5::create_dataset(file, notes_path, Shape{std::ssize(bytes)}, H5T_STD_U8LE);
    hdf5::checked(H5Dwrite(notes, H5T_NATIVE_UINT8, H5S_ALL, H5S_ALL, H5P_DEFAULT, bytes.data()));
    notes.close();
    for (const auto& table : memento.tables) {
        const Rows& rows = table.second;
        Handle dataset =
            datasets.of_rows(group, table.first, {rows.count(), rows.width}, H5T_IEEE_F64LE,
                             [&](const Piece& piece) { return piece.rows.at(table.first); });
        if (datasets.hold_values() && rows.count() > 0) hdf5::write_slab(dataset, {}, rows.values);
        dataset.close();
    }
}

void write_file(const std::filesystem::path& path, const Snapshot& snapshot,
                const Provenance& provenance, std::span<const Piece> pieces) {
    const hdf5::Guard guard;
    Handle file = hdf5::create_file(path, provenance.is_sealed ? seal_bytes : 0);
    describe_file(file, provenance);
    set_attribute(
        file, traits_attribute,
        to_text(Archive::write([&](Archive& archive) { Traits(snapshot.traits).keep(archive); })));
    std::vector<std::string> names(pieces.size());
    std::ranges::transform(pieces, names.begin(), &Piece::name);
    if (!names.empty()) set_attribute(file, pieces_attribute, names);
    write_step(file, snapshot, Datasets(pieces));
    if (snapshot.memento) write_memento(file, *snapshot.memento, Datasets(pieces));
    file.close();
}

}  // namespace

std::string meshes_path(std::int64_t step) { return fmt::format("/data/{}/meshes/", step); }

std::string species_path(std::int64_t step, const std::string& species) {
    return fmt::format("/data/{}/particles/{}/", step, species);
}

std::uint32_t write_openpmd(const std::filesystem::path& path, const Snapshot& snapshot,
                            const Provenance& provenance, std::span<const Piece> pieces) try {
    std::uint32_t checksum = 0;
    write_whole(path, [&](const std::filesystem::path& temporary) {
        write_file(temporary, snapshot, provenance, pieces);
        if (!provenance.is_sealed) return;
        checksum = seal(temporary);
        sync_to_disk(temporary);
    });
    return checksum;
} catch (const hdf5::Failure& failure) {
    throw Error("write_failed", fmt::format("{}: cannot write: {}", path.string(), failure.what()));
}

}  // namespace whorl::io

#include "io/field_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

#include "core/error.h"
#include "device/capacity.h"
#include "io/hdf5.h"
#include "io/openpmd.h"
#include "io/openpmd_file.h"

namespace whorl::io {
namespace {

using hdf5::Failure;
using hdf5::Handle;
using hdf5::members;

std::string place_of_fields(hid_t file) {
    const std::optional<std::int64_t> step = last_step(file);
    return step ? meshes_path(*step) : "/";
}

Handle open_dataset(hid_t file, const std::string& name) {
    const std::string place = place_of_fields(file);
    const Handle group(H5Gopen2(file, place.c_str(), H5P_DEFAULT));
    const std::vector<std::string> names = members(group);
    if (std::ranges::find(names, name) == names.end()) {
        throw Failure(
            fmt::format("there is no such dataset; {} holds [{}]", place, fmt::join(names, ", ")));
    }
    Handle dataset(H5Oopen(group, name.c_str(), H5P_DEFAULT));
    if (H5Iget_type(dataset) != H5I_DATASET) throw Failure("it is a group, not a dataset");
    return dataset;
}

void check_dataset(hid_t dataset, const Shape& shape) {
    const H5T_class_t type = H5Tget_class(Handle(H5Dget_type(dataset)));
    if (type != H5T_FLOAT && type != H5T_INTEGER) {
        throw Failure("it holds neither real numbers nor integers");
    }
    if (const Shape stored = hdf5::extents_of(dataset); stored != shape) {
        throw Failure(fmt::format("its shape is ({}); this grid needs ({}), x last",
                                  fmt::join(stored, ", "), fmt::join(shape, ", ")));
    }
    hdf5::require_filters(dataset);
}

template <class Use>
auto with_file(const std::filesystem::path& path, const std::string& name, const Use& use) try {
    const hdf5::Guard guard;
    return use(open_readable(path));
} catch (const Failure& failure) {
    throw InputError(fmt::format("{}: cannot read {}: {}", path.string(), name, failure.what()));
}

}  // namespace

bool has_field(const std::filesystem::path& path, const std::string& name) {
    return with_file(path, name, [&](hid_t file) {
        return hdf5::has_member(Handle(H5Gopen2(file, place_of_fields(file).c_str(), H5P_DEFAULT)),
                                name);
    });
}

Shape stored_shape(const std::filesystem::path& path, const std::string& name) {
    return with_file(path, name,
                     [&](hid_t file) { return hdf5::extents_of(open_dataset(file, name)); });
}

std::vector<double> read_field(const std::filesystem::path& path, const std::string& name,
                               const Shape& shape, const Slab& slab, int axis) {
    return with_file(path, name, [&](hid_t file) {
        const Handle dataset = open_dataset(file, name);
        check_dataset(dataset, shape);
        return hdf5::read_slab(dataset, slab, axis);
    });
}

std::vector<double> read_field(const std::filesystem::path& path, const std::string& name,
                               const Shape& shape, const Patch& points) {
    return with_file(path, name, [&](hid_t file) {
        const Handle dataset = open_dataset(file, name);
        check_dataset(dataset, shape);
        return hdf5::read_patch(dataset, points);
    });
}

std::vector<double> read_particle_dataset(const std::filesystem::path& path,
                                          const std::string& species, const std::string& name,
                                          const Ranks& ranks) {
    return with_file(path, name, [&](hid_t file) {
        const std::string place = species_path(last_step(file).value_or(0), species);
        if (H5Lexists(file, (place + name).c_str(), H5P_DEFAULT) <= 0) {
            throw Failure(fmt::format("there is no such dataset in {}; --save writes one", place));
        }
        const Handle dataset(H5Dopen2(file, (place + name).c_str(), H5P_DEFAULT));
        const Shape shape = hdf5::extents_of(dataset);
        if (shape.size() != 1) throw Failure("it must have one dimension");
        const Patch share{{ranks.share_start(shape[0], ranks.rank()), 0, 0},
                          {ranks.share_start(shape[0], ranks.rank() + 1), 1, 1}};
        device::require_host_room(static_cast<double>(share.size()) * sizeof(double), name);
        check_dataset(dataset, shape);
        return hdf5::read_patch(dataset, share);
    });
}

}  // namespace whorl::io

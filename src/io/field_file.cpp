#include "io/field_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "core/error.h"
#include "core/text.h"
#include "device/capacity.h"
#include "io/hdf5.h"
#include "io/openpmd.h"

namespace whorl::io {
namespace {

using hdf5::checked;
using hdf5::Failure;
using hdf5::Handle;

std::vector<std::string> members(hid_t group) {
    H5G_info_t info{};
    checked(H5Gget_info(group, &info));
    std::vector<std::string> names(info.nlinks);
    for (hsize_t i = 0; i < info.nlinks; ++i) {
        const auto get_name = [&](char* to, std::size_t size) {
            return checked(H5Lget_name_by_idx(group, ".", H5_INDEX_NAME, H5_ITER_INC, i, to, size,
                                              H5P_DEFAULT));
        };
        names[i].resize(get_name(nullptr, 0));
        get_name(names[i].data(), names[i].size() + 1);
    }
    return names;
}

void check_format(hid_t file) {
    if (checked(H5Aexists(file, format_attribute)) == 0) return;
    const Handle attribute(H5Aopen(file, format_attribute, H5P_DEFAULT));
    if (checked(H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute)))) != 1) {
        throw Failure(fmt::format("{} is not one number", format_attribute));
    }
    std::uint32_t version = 0;
    checked(H5Aread(attribute, H5T_NATIVE_UINT32, &version));
    if (version > format_version) {
        throw Failure(fmt::format("it has format {}, from a newer Whorl; this one reads up to {}",
                                  version, format_version));
    }
}

std::optional<std::int64_t> last_step(hid_t file) {
    if (checked(H5Lexists(file, "data", H5P_DEFAULT)) == 0) return std::nullopt;
    const Handle data(H5Oopen(file, "data", H5P_DEFAULT));
    if (H5Iget_type(data) != H5I_GROUP) return std::nullopt;
    std::optional<std::int64_t> last;
    for (const std::string& name : members(data)) last = std::max(last, parse_integer(name));
    return last;
}

Handle open_dataset(hid_t file, const std::string& name) {
    const std::optional<std::int64_t> step = last_step(file);
    const std::string place = step ? meshes_path(*step) : "/";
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

std::vector<double> read_dataset(hid_t dataset, const Shape& shape, const Slab& slab) {
    const H5T_class_t type = H5Tget_class(Handle(H5Dget_type(dataset)));
    if (type != H5T_FLOAT && type != H5T_INTEGER) {
        throw Failure("it holds neither real numbers nor integers");
    }
    if (const Shape stored = hdf5::extents_of(dataset); stored != shape) {
        throw Failure(fmt::format("its shape is ({}); this grid needs ({}), x last",
                                  fmt::join(stored, ", "), fmt::join(shape, ", ")));
    }
    hdf5::require_filters(dataset);
    return hdf5::read_slab(dataset, slab);
}

template <class Use>
auto with_file(const std::filesystem::path& path, const std::string& name, const Use& use) try {
    const hdf5::Guard guard;
    const Handle file = hdf5::open_file(path);
    check_format(file);
    return use(file);
} catch (const Failure& failure) {
    throw InputError(fmt::format("{}: cannot read {}: {}", path.string(), name, failure.what()));
}

}  // namespace

Shape stored_shape(const std::filesystem::path& path, const std::string& name) {
    return with_file(path, name,
                     [&](hid_t file) { return hdf5::extents_of(open_dataset(file, name)); });
}

std::vector<double> read_field(const std::filesystem::path& path, const std::string& name,
                               const Shape& shape, const Slab& slab) {
    return with_file(path, name, [&](hid_t file) {
        return read_dataset(open_dataset(file, name), shape, slab);
    });
}

std::vector<double> read_particle_dataset(const std::filesystem::path& path,
                                          const std::string& species, const std::string& name) {
    return with_file(path, name, [&](hid_t file) {
        const std::string place = species_path(last_step(file).value_or(0), species);
        if (H5Lexists(file, (place + name).c_str(), H5P_DEFAULT) <= 0) {
            throw Failure(fmt::format("there is no such dataset in {}; --save writes one", place));
        }
        const Handle dataset(H5Dopen2(file, (place + name).c_str(), H5P_DEFAULT));
        const Shape shape = hdf5::extents_of(dataset);
        if (shape.size() != 1) throw Failure("it must have one dimension");
        device::require_host_room(static_cast<double>(shape[0]) * sizeof(double), name);
        return read_dataset(dataset, shape, {});
    });
}

}  // namespace whorl::io

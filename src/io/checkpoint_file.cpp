#include "io/checkpoint_file.h"

#include <fmt/format.h>

#include <utility>

#include "io/openpmd.h"
#include "io/openpmd_file.h"

namespace whorl::io {
namespace {

template <class Use>
auto with_checkpoint_dataset(const std::filesystem::path& path, const std::string& name,
                             const Use& use) try {
    const hdf5::Guard guard;
    const hdf5::Handle file = open_readable(path);
    if (!hdf5::has_attribute(file, checkpoint_format_attribute))
        throw hdf5::Failure("it is only a saved state; --initial takes that");
    require_format(file, checkpoint_format_attribute, checkpoint_format_version);
    return use(hdf5::Handle(H5Dopen2(file, name.c_str(), H5P_DEFAULT)));
} catch (const hdf5::Failure& failure) {
    throw InputError(
        fmt::format("{}: cannot read the checkpoint: {}", path.string(), failure.what()));
}

std::vector<double> checkpoint_part(const std::filesystem::path& path, const std::string& name,
                                    const Patch& part) {
    return with_checkpoint_dataset(path, name,
                                   [&](hid_t dataset) { return hdf5::read_patch(dataset, part); });
}

}  // namespace

CheckpointFile::CheckpointFile(std::filesystem::path path) : path_(std::move(path)) {
    notes_ = with_checkpoint_dataset(path_, notes_path, [](hid_t dataset) {
        std::vector<std::uint8_t> bytes(hdf5::extents_of(dataset).at(0));
        hdf5::checked(
            H5Dread(dataset, H5T_NATIVE_UINT8, H5S_ALL, H5S_ALL, H5P_DEFAULT, bytes.data()));
        return Json::from_cbor(bytes);
    });
}

std::vector<double> CheckpointFile::field(const std::string& name, const Patch& points) const {
    return checkpoint_part(path_, meshes_path(notes_.at("step")) + name, points);
}

Shape CheckpointFile::table_shape(const std::string& table) const {
    return with_checkpoint_dataset(path_, table_path(table), hdf5::extents_of);
}

std::int64_t CheckpointFile::row_count(const std::string& table) const {
    return table_shape(table).at(0);
}

Rows CheckpointFile::rows(const std::string& table, std::int64_t first, std::int64_t count) const {
    const std::int64_t width = table_shape(table).at(1);
    const Patch part{{0, first, 0}, {width, first + count, 1}};
    return {width, checkpoint_part(path_, table_path(table), part)};
}

}  // namespace whorl::io

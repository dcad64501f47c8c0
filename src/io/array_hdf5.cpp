// One dataset of an HDF5 file as an array.
#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "core/text.h"
#include "io/array_formats.h"
#include "io/array_storage.h"
#include "io/hdf5.h"
#include "io/pieces.h"
#include "whorl/error.h"

namespace whorl::io {
namespace {

using hdf5::checked;
using hdf5::Failure;
using hdf5::Handle;

Handle open_source(Source& source) {
    if (!source.size())
        return hdf5::open_image(source.name() + "/in memory", content_of(source).bytes);
    require_undamaged(source.name());
    return hdf5::open_file(source.name());
}

bool is_dataset(hid_t file, const char* path) {
    const hid_t object = H5Oopen(file, path, H5P_DEFAULT);
    return object >= 0 && H5Iget_type(Handle(object)) == H5I_DATASET;
}

/// From the root, without the first slash. A soft link is only a second name, and is left out.
std::vector<std::string> dataset_paths(hid_t file) {
    std::vector<std::string> paths;
    const auto keep = [](hid_t root, const char* path, const H5L_info_t* link, void* kept) {
        if (link->type != H5L_TYPE_SOFT && is_dataset(root, path)) {
            static_cast<std::vector<std::string>*>(kept)->emplace_back(path);
        }
        return herr_t{H5_ITER_CONT};
    };
    checked(H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, keep, &paths));
    return paths;
}

std::string choose_dataset(hid_t file, const std::string& wanted) {
    if (!wanted.empty() && is_dataset(file, wanted.c_str())) return wanted;
    const std::vector<std::string> paths = dataset_paths(file);
    if (paths.empty()) throw Failure("it holds no dataset");
    if (wanted.empty() && paths.size() == 1) return paths.front();

    constexpr std::size_t most_shown = 20;
    std::vector<std::string_view> known(paths.begin(), paths.end());
    const std::string_view bare = std::string_view(wanted).substr(wanted.starts_with('/') ? 1 : 0);
    const auto in_a_group = std::ranges::find_if(
        paths, [&](const std::string& path) { return path.ends_with(fmt::format("/{}", bare)); });
    const std::string hint = suggestion(in_a_group == paths.end() ? bare : *in_a_group, known);
    const std::string others = fmt::format("one of {} others", known.size() - most_shown);
    if (known.size() > most_shown + 1) {
        known.resize(most_shown);
        known.emplace_back(others);
    }
    throw Failure(fmt::format("{}; choose {} with --dataset",
                              wanted.empty() ? "it holds several datasets"
                                             : fmt::format("it has no dataset {}{}", wanted, hint),
                              alternatives(known)));
}

/// The nearest type that an Element can describe.
Handle memory_type(hid_t stored) {
    const H5T_class_t kind = H5Tget_class(stored);
    const std::size_t bytes = H5Tget_size(stored);
    if (kind == H5T_FLOAT)
        return Handle(H5Tcopy(bytes <= 4 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE));
    if ((kind != H5T_INTEGER && kind != H5T_ENUM && kind != H5T_BITFIELD) || bytes > 8) {
        throw Failure("it holds neither booleans, real numbers nor integers of up to 64 bits");
    }
    return Handle(H5Tget_native_type(stored, H5T_DIR_ASCEND));
}

Element element_of(hid_t type) {
    using enum Element::Kind;
    const auto bytes = static_cast<int>(H5Tget_size(type));
    const H5T_class_t kind = H5Tget_class(type);
    if (kind == H5T_FLOAT) return {real, bytes};
    if (kind == H5T_BITFIELD) return {unsigned_integer, bytes};
    // h5py stores booleans as an enumeration.
    if (kind == H5T_ENUM && bytes == 1 && H5Tget_nmembers(type) == 2 &&
        H5Tget_member_index(type, "FALSE") >= 0 && H5Tget_member_index(type, "TRUE") >= 0) {
        return {boolean, 1};
    }
    return {checked(H5Tget_sign(type)) == H5T_SGN_NONE ? unsigned_integer : signed_integer, bytes};
}

Array read_whole_dataset(hid_t dataset, Array array) {
    if (H5Sget_simple_extent_type(Handle(H5Dget_space(dataset))) == H5S_NULL) {
        throw Failure("it has no shape and no values");
    }
    const Handle type = memory_type(Handle(H5Dget_type(dataset)));
    array.element = element_of(type);
    array.shape = hdf5::extents_of(dataset);
    hdf5::require_filters(dataset);
    const Storage storage = storage_for(array);
    checked(H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, storage.bytes.data()));
    if (array.element.kind == Element::Kind::boolean) make_zero_or_one(storage.bytes);
    return holding(array, storage);
}

}  // namespace

Array read_hdf5(Source& source, const std::string& dataset) {
    Array array;
    array.name = source.name();
    std::string_view doing = "cannot read it as HDF5: ";
    try {
        const hdf5::Guard guard;
        const Handle file = open_source(source);
        doing = "";
        const std::string path = choose_dataset(file, dataset);
        array.name += ":" + path;
        doing = "cannot read: ";
        return read_whole_dataset(Handle(H5Dopen2(file, path.c_str(), H5P_DEFAULT)), array);
    } catch (const Failure& failure) {
        refuse(array, fmt::format("{}{}", doing, failure.what()));
    }
}

}  // namespace whorl::io

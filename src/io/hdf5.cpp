#include "io/hdf5.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <system_error>
#include <vector>

namespace whorl::io::hdf5 {
namespace {

Handle file_access() {
    Handle list(H5Pcreate(H5P_FILE_ACCESS));
    // Files appear by rename and need no lock, which many cluster file systems would refuse.
    checked(H5Pset_file_locking(list, false, true));
    return list;
}

/// Without time stamps the same state gives the same bytes.
Handle timeless(hid_t list_class) {
    Handle list(H5Pcreate(list_class));
    checked(H5Pset_obj_track_times(list, false));
    return list;
}

Handle scalar_space() { return Handle(H5Screate(H5S_SCALAR)); }

Handle array_space(const std::vector<hsize_t>& shape) {
    return Handle(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
}

/// Where a patch lies in its dataset, and its shape by itself. Equal shapes keep HDF5 fast.
struct PatchSpaces {
    Handle in_file, alone;
};

PatchSpaces patch_spaces(std::span<const std::int64_t> shape, const Patch& patch) {
    std::vector<hsize_t> start;
    std::vector<hsize_t> counts;
    for (std::size_t axis = shape.size(); axis-- > 0;) {
        start.push_back(patch.low.at(axis));
        counts.push_back(patch.length(axis));
    }
    Handle in_file = array_space({shape.begin(), shape.end()});
    checked(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), nullptr, counts.data(),
                                nullptr));
    return {std::move(in_file), array_space(counts)};
}

PatchSpaces slab_spaces(hid_t dataset, const Slab& slab, int axis = 2) {
    const std::vector<std::int64_t> shape = extents_of(dataset);
    if (shape.size() != 3)
        return {Handle(H5Dget_space(dataset)), array_space({shape.begin(), shape.end()})};
    Patch patch{.high = {shape[2], shape[1], shape[0]}};
    patch.low[axis] = slab.first;
    patch.high[axis] = slab.first + slab.planes;
    return patch_spaces(shape, patch);
}

std::vector<double> read_spaces(hid_t dataset, const PatchSpaces& spaces) {
    std::vector<double> values(checked(H5Sget_simple_extent_npoints(spaces.alone)));
    checked(H5Dread(dataset, H5T_NATIVE_DOUBLE, spaces.alone, spaces.in_file, H5P_DEFAULT,
                    values.data()));
    return values;
}

/// In the name of a part, HDF5 takes % for a pattern.
std::string without_patterns(std::string_view name) {
    std::string plain;
    for (const char letter : name) plain.append(letter == '%' ? 2 : 1, letter);
    return plain;
}

std::string path_of(hid_t object) {
    std::string path(checked(H5Iget_name(object, nullptr, 0)), '\0');
    checked(H5Iget_name(object, path.data(), path.size() + 1));
    return path;
}

std::recursive_mutex& library_mutex() {
    static std::recursive_mutex mutex;
    return mutex;
}

std::size_t length_of(hid_t attribute) {
    return checked(H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))));
}

void write_attribute(hid_t object, const char* name, hid_t type, hid_t space, const void* data) {
    Handle attribute(H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT));
    checked(H5Awrite(attribute, type, data));
    attribute.close();
}

/// As strings of one fixed length, which is the only kind that openPMD allows.
void write_texts(hid_t object, const char* name, hid_t space, std::span<const std::string> texts) {
    std::size_t width = 1;
    for (const std::string& text : texts) width = std::max(width, text.size() + 1);
    std::string padded(texts.size() * width, '\0');
    for (std::size_t i = 0; i < texts.size(); ++i) texts[i].copy(&padded[i * width], width);

    const Handle type(H5Tcopy(H5T_C_S1));
    checked(H5Tset_size(type, width));
    write_attribute(object, name, type, space, padded.data());
}

}  // namespace

void fail() {
    const std::error_code system_cause(errno, std::generic_category());
    H5E_error2_t deepest{};
    const auto keep_first = [](unsigned /*depth*/, const H5E_error2_t* entry, void* kept) {
        *static_cast<H5E_error2_t*>(kept) = *entry;
        return herr_t{H5_ITER_STOP};
    };
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, &deepest);

    const bool in_system_call = deepest.maj_num == H5E_IO || deepest.min_num == H5E_CANTOPENFILE;
    if (in_system_call && system_cause) throw Failure(system_cause.message());
    std::array<char, 128> message{};
    H5Eget_msg(deepest.min_num, nullptr, message.data(), message.size());
    throw Failure(message.data());
}

Guard::Guard() : lock_(library_mutex()) {
    // At exit HDF5 would close again a file that failed to close, as on a full disk, and crash.
    // Only a call before all others has this effect, so the status of a later one means nothing.
    H5dont_atexit();
    checked(H5Eget_auto2(H5E_DEFAULT, &printer_, &context_));
    checked(H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr));
}

Guard::~Guard() { H5Eset_auto2(H5E_DEFAULT, printer_, context_); }

Handle::~Handle() {
    if (id_ != H5I_INVALID_HID) H5Idec_ref(id_);
}

void Handle::close() { checked(H5Idec_ref(std::exchange(id_, H5I_INVALID_HID))); }

Handle create_file(const std::filesystem::path& path, std::size_t user_bytes) {
    const Handle access = file_access();
    // The format of HDF5 1.8 is the oldest with checksums and with attributes over 64 KiB.
    // Only virtual datasets take that of 1.10.
    checked(H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V110));
    const Handle creation = timeless(H5P_FILE_CREATE);
    checked(H5Pset_userblock(creation, user_bytes));
    return Handle(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, creation, access));
}

Handle open_file(const std::filesystem::path& path) {
    return Handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY, file_access()));
}

Handle open_image(const std::string& name, std::span<std::byte> bytes) {
    const Handle access = file_access();
    checked(H5Pset_fapl_core(access, bytes.size(), false));
    checked(H5Pset_file_image(access, bytes.data(), bytes.size()));
    return Handle(H5Fopen(name.c_str(), H5F_ACC_RDONLY, access));
}

Handle create_group(hid_t parent, const std::string& name) {
    return Handle(
        H5Gcreate2(parent, name.c_str(), H5P_DEFAULT, timeless(H5P_GROUP_CREATE), H5P_DEFAULT));
}

Handle create_dataset(hid_t parent, const std::string& name, std::span<const std::int64_t> shape,
                      hid_t type) {
    return Handle(H5Dcreate2(parent, name.c_str(), type, array_space({shape.begin(), shape.end()}),
                             H5P_DEFAULT, timeless(H5P_DATASET_CREATE), H5P_DEFAULT));
}

Handle create_virtual_dataset(hid_t parent, const std::string& name,
                              std::span<const std::int64_t> shape, hid_t type,
                              std::span<const Part> parts) {
    const Handle creation = timeless(H5P_DATASET_CREATE);
    if (const double missing = NAN; H5Tget_class(type) == H5T_FLOAT)
        checked(H5Pset_fill_value(creation, H5T_NATIVE_DOUBLE, &missing));
    const std::string source = without_patterns(path_of(parent) + '/' + name);
    for (const auto& [file, place] : parts) {
        if (place.size() == 0) continue;
        const PatchSpaces spaces = patch_spaces(shape, place);
        checked(H5Pset_virtual(creation, spaces.in_file, without_patterns(file).c_str(),
                               source.c_str(), spaces.alone));
    }
    return Handle(H5Dcreate2(parent, name.c_str(), type, array_space({shape.begin(), shape.end()}),
                             H5P_DEFAULT, creation, H5P_DEFAULT));
}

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

bool has_member(hid_t group, const std::string& name) {
    return checked(H5Lexists(group, name.c_str(), H5P_DEFAULT)) > 0;
}

std::vector<std::int64_t> extents_of(hid_t dataset) {
    const Handle space(H5Dget_space(dataset));
    std::vector<hsize_t> extents(checked(H5Sget_simple_extent_ndims(space)));
    checked(H5Sget_simple_extent_dims(space, extents.data(), nullptr));
    return {extents.begin(), extents.end()};
}

void require_filters(hid_t dataset) {
    if (checked(H5Pall_filters_avail(Handle(H5Dget_create_plist(dataset)))) == 0) {
        throw Failure("this HDF5 library lacks the filter that compressed it; gzip always works");
    }
}

std::vector<double> read_slab(hid_t dataset, const Slab& slab, int axis) {
    return read_spaces(dataset, slab_spaces(dataset, slab, axis));
}

std::vector<double> read_patch(hid_t dataset, const Patch& patch) {
    if (patch.size() == 0) return {};
    return read_spaces(dataset, patch_spaces(extents_of(dataset), patch));
}

void write_slab(hid_t dataset, const Slab& slab, std::span<const double> values) {
    const PatchSpaces spaces = slab_spaces(dataset, slab);
    checked(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, spaces.alone, spaces.in_file, H5P_DEFAULT,
                     values.data()));
}

bool has_attribute(hid_t object, const char* name) { return checked(H5Aexists(object, name)) > 0; }

std::vector<double> real_attribute(hid_t object, const char* name, std::size_t count) {
    if (!has_attribute(object, name))
        throw Failure(fmt::format("the attribute {} is missing", name));
    const Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
    std::vector<double> values(count);
    if (length_of(attribute) != count || H5Aread(attribute, H5T_NATIVE_DOUBLE, values.data()) < 0 ||
        !std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
        throw Failure(count == 1 ? fmt::format("{} is not one number", name)
                                 : fmt::format("{} is not {} finite numbers", name, count));
    }
    return values;
}

std::vector<std::string> text_attribute(hid_t object, const char* name) {
    if (!has_attribute(object, name)) return {};
    const Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
    const Handle type(H5Aget_type(attribute));
    if (H5Tget_class(type) != H5T_STRING || H5Tis_variable_str(type) != 0) {
        throw Failure(fmt::format("{} is not text of a fixed length", name));
    }
    const std::size_t width = H5Tget_size(type);
    std::string padded(length_of(attribute) * width, '\0');
    checked(H5Aread(attribute, type, padded.data()));
    std::vector<std::string> texts;
    for (std::size_t start = 0; start < padded.size(); start += width) {
        const std::string text = padded.substr(start, width);
        texts.push_back(text.substr(0, text.find('\0')));
    }
    return texts;
}

void set_attribute(hid_t object, const char* name, std::uint32_t value) {
    write_attribute(object, name, H5T_NATIVE_UINT32, scalar_space(), &value);
}

void set_attribute(hid_t object, const char* name, std::span<const std::uint64_t> values) {
    write_attribute(object, name, H5T_NATIVE_UINT64, array_space({values.size()}), values.data());
}

void set_attribute(hid_t object, const char* name, double value) {
    write_attribute(object, name, H5T_NATIVE_DOUBLE, scalar_space(), &value);
}

void set_attribute(hid_t object, const char* name, std::span<const double> values) {
    write_attribute(object, name, H5T_NATIVE_DOUBLE, array_space({values.size()}), values.data());
}

void set_attribute(hid_t object, const char* name, const std::string& text) {
    write_texts(object, name, scalar_space(), {&text, 1});
}

void set_attribute(hid_t object, const char* name, std::span<const std::string> texts) {
    write_texts(object, name, array_space({texts.size()}), texts);
}

}  // namespace whorl::io::hdf5

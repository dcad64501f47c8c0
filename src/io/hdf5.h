// HDF5's C interface with ownership and exceptions. Private to this folder.
#pragma once

#include <hdf5.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <mutex>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "core/patch.h"

namespace whorl::io::hdf5 {

/// `what()` is only the cause. Whoever knows the file and the purpose turns it into an Error.
class Failure : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Throws Failure for the call that has just failed.
[[noreturn]] void fail();

template <class Status>
Status checked(Status status) {
    if (status < 0) fail();
    return status;
}

/// Must outlive all other use of HDF5. Keeps it from printing its errors, then gives the program
/// that embeds us its own setting back. One thread has it at a time, since most builds of HDF5
/// allow no more.
class Guard {
public:
    Guard();
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;
    ~Guard();

private:
    std::unique_lock<std::recursive_mutex> lock_;
    H5E_auto2_t printer_ = nullptr;
    void* context_ = nullptr;
};

/// Owns an identifier of any kind.
class Handle {
public:
    /// Takes what an HDF5 call returned, and throws if that was a failure.
    explicit Handle(hid_t id) : id_(checked(id)) {}
    Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
    ~Handle();

    operator hid_t() const { return id_; }

    /// Only this reports a failure to write what HDF5 had held back; the destructor cannot.
    void close();

private:
    hid_t id_;
};

/// HDF5 leaves the first `user_bytes` alone.
Handle create_file(const std::filesystem::path& path, std::size_t user_bytes = 0);
Handle open_file(const std::filesystem::path& path);
/// A copy of a file's bytes. `name` must not be that of a file which exists.
Handle open_image(const std::string& name, std::span<std::byte> bytes);
Handle create_group(hid_t parent, const std::string& name);
/// Yet to be written.
Handle create_dataset(hid_t parent, const std::string& name, std::span<const std::int64_t> shape,
                      hid_t type = H5T_IEEE_F64LE);

/// The dataset of the same name in another file, and the place of all of it in a virtual one.
struct Part {
    std::string file;  ///< from the folder of this one
    Patch place;       ///< its first axis is a dataset's last
};
/// Real numbers that no part gives are NaN. Parts that overlap must agree.
Handle create_virtual_dataset(hid_t parent, const std::string& name,
                              std::span<const std::int64_t> shape, hid_t type,
                              std::span<const Part> parts);

/// In the order of their names.
std::vector<std::string> members(hid_t group);
bool has_member(hid_t group, const std::string& name);

std::vector<std::int64_t> extents_of(hid_t dataset);
/// Throws Failure unless this HDF5 library can unpack the dataset.
void require_filters(hid_t dataset);
/// A slab of a dataset that is not 3D is all of it. It crosses `axis`, where x is 0.
std::vector<double> read_slab(hid_t dataset, const Slab& slab, int axis = 2);
std::vector<double> read_patch(hid_t dataset, const Patch& patch);
void write_slab(hid_t dataset, const Slab& slab, std::span<const double> values);

bool has_attribute(hid_t object, const char* name);
/// Throws Failure unless it holds `count` finite numbers.
std::vector<double> real_attribute(hid_t object, const char* name, std::size_t count);
/// Strings of a fixed length. None if the attribute is absent.
std::vector<std::string> text_attribute(hid_t object, const char* name);

void set_attribute(hid_t object, const char* name, std::uint32_t value);
void set_attribute(hid_t object, const char* name, std::span<const std::uint64_t> values);
void set_attribute(hid_t object, const char* name, double value);
void set_attribute(hid_t object, const char* name, std::span<const double> values);
void set_attribute(hid_t object, const char* name, const std::string& text);
void set_attribute(hid_t object, const char* name, std::span<const std::string> texts);

}  // namespace whorl::io::hdf5

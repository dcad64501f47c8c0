#include "io/openpmd_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "core/text.h"
#include "io/openpmd.h"

namespace whorl::io {

void require_format(hid_t file, const char* attribute, std::uint32_t latest) {
    if (!hdf5::has_attribute(file, attribute)) return;
    if (const double version = hdf5::real_attribute(file, attribute, 1).front(); version > latest) {
        throw hdf5::Failure(fmt::format(
            "it has format {}, from a newer Whorl; this one reads up to {}", version, latest));
    }
}

hdf5::Handle open_readable(const std::filesystem::path& path) {
    hdf5::Handle file = hdf5::open_file(path);
    require_format(file, format_attribute, format_version);
    return file;
}

std::optional<std::int64_t> last_step(hid_t file) {
    if (!hdf5::has_member(file, "data")) return std::nullopt;
    const hdf5::Handle data(H5Oopen(file, "data", H5P_DEFAULT));
    if (H5Iget_type(data) != H5I_GROUP) return std::nullopt;
    std::optional<std::int64_t> last;
    for (const std::string& name : hdf5::members(data)) last = std::max(last, parse_integer(name));
    return last;
}

}  // namespace whorl::io

#include "io/array_file.h"

#include <fmt/format.h>

#include <string_view>

#include "io/array_formats.h"
#include "whorl/error.h"

namespace whorl::io {

std::optional<ArrayFormat> array_format(Source& source) {
    using std::string_view_literals::operator""sv;
    constexpr std::string_view hdf5_magic = "\x89HDF\r\n\x1A\n";
    constexpr std::size_t matlab_header = 512;

    const std::string_view start = source.peek(matlab_header + hdf5_magic.size());
    if (start.starts_with(npy_magic)) return ArrayFormat::npy;
    for (const std::string_view magic : {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}) {
        if (start.starts_with(magic)) return ArrayFormat::tiff;
    }
    if (start.starts_with(hdf5_magic) || start.ends_with(hdf5_magic)) return ArrayFormat::hdf5;

    const std::string suffix = source.suffix();
    if (suffix == ".npy") return ArrayFormat::npy;
    if (suffix == ".tif" || suffix == ".tiff") return ArrayFormat::tiff;
    if (suffix == ".h5" || suffix == ".hdf5") return ArrayFormat::hdf5;
    return std::nullopt;
}

Array read_array(Source& source, ArrayFormat format, const std::string& dataset) {
    if (source.peek(1).empty()) throw InputError(source.name() + ": the file is empty");
    if (format == ArrayFormat::hdf5) return read_hdf5(source, dataset);
    if (!dataset.empty()) {
        throw InputError(fmt::format("{}: there is no dataset {}; only an HDF5 file has datasets",
                                     source.name(), dataset));
    }
    return format == ArrayFormat::npy ? read_npy(source) : read_tiff(source);
}

}  // namespace whorl::io

// The reader of each format. Private to this folder.
#pragma once

#include <string>
#include <string_view>

#include "io/array.h"
#include "io/source.h"

namespace whorl::io {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

Array read_npy(Source& source);
Array read_tiff(Source& source);
Array read_hdf5(Source& source, const std::string& dataset);

}  // namespace whorl::io

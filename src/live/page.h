#pragma once

#include <optional>
#include <string_view>

#include "live/http.h"

namespace whorl::live {

/// One of the files of page/, which are built in. The empty name is the page itself.
std::optional<Response> page_file(std::string_view name);

}  // namespace whorl::live

// A plan for people to read.
#pragma once

#include <string>

#include "core/json.h"
#include "io/image.h"

namespace whorl::plan {

std::string table_of(const Json& plan);
io::Image plot_of(const Json& plan, const std::string& input);

}  // namespace whorl::plan

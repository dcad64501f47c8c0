#pragma once

#include <string>
#include <string_view>

#include "core/simulation.h"

namespace whorl::analysis {

/// NAME.csv, to which each look adds rows. Unless it `continues` one, it begins anew.
inline OutputFile open_table(const Outlets& outlets, std::string_view name, bool continues) {
    return outlets.open(outlets.folder / std::string(name).append(".csv"),
                        continues ? OutputFile::Mode::append : OutputFile::Mode::replace);
}

}  // namespace whorl::analysis

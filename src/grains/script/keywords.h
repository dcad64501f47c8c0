// The keywords of thermo output.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "grains/script/session.h"

namespace whorl::grains {

struct Keyword {
    enum class Depends { on_clock, on_box, on_state };
    using enum Depends;

    std::string_view name, title;
    Depends depends;
    double (*of)(Session&, std::int64_t step);
    bool is_whole = false;
};

/// Throws Fault, with those that there are.
const Keyword& thermo_keyword(const std::string& name);

/// An extensive quantity, per particle if the thermo output is.
double as_thermo_has_it(double total, Session& session);

}  // namespace whorl::grains

// What dumps, formulas and saved files call the numbers of a particle.
#pragma once

#include <string_view>
#include <vector>

#include "grains/model/box.h"

namespace whorl::grains {

struct Attribute {
    std::string_view name;
    double (*of)(const Particle&, const Box&);
    bool is_whole = false;
};

/// Null if there is none of this name.
const Attribute* find_attribute(std::string_view name);
std::vector<std::string_view> attribute_names();

}  // namespace whorl::grains

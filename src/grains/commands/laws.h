// The words of contact laws, for pairs and walls.
#pragma once

#include "grains/model/law.h"
#include "grains/script/arguments.h"

namespace whorl::grains {

/// What follows the name of a classic law, which is hooke, hooke/history or hertz/history.
ContactLaw parse_classic_law(Arguments& arguments, std::size_t which);
/// The models of `pair_style granular`, up to the end or to one of the `followers`.
Recipe parse_recipe(Arguments& arguments, Words followers = {});
/// With its name.
ContactLaw parse_wall_law(Arguments& arguments, std::initializer_list<std::string_view> followers);

}  // namespace whorl::grains

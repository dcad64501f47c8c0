// What is measured from the contacts of the present step. All of it throws Fault unless the
// particles are as a run has left them.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "grains/measure/readout.h"
#include "grains/script/session.h"

namespace whorl::grains {

/// The components of a tensor, in LAMMPS's order.
inline constexpr std::array<std::array<int, 2>, 6> tensor_axes{
    {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}}};

Column contact_counts(Session& session);
/// Times a volume, with tension positive.
Column stresses(std::size_t component, bool of_motion, bool of_pairs, Session& session);

/// Those of `compute property/local`, and those of `compute pair/local`.
std::vector<std::string_view> pair_property_names();
std::vector<std::string_view> pair_force_names();
/// Of the pairs within a group, in the order of their lower ids and then their higher.
Readout readout_of_pairs(std::span<const std::string> names, Groups group, Session& session);

Readout readout_of_wall(const Fix& fix, Session& session);

}  // namespace whorl::grains

// What the page draws, for each kind of solver.
#pragma once

#include <nlohmann/json.hpp>

#include <cstddef>
#include <span>
#include <string>

#include "core/simulation.h"
#include "live/http.h"

namespace whorl::live {

/// What stays the same through a run: the `kind` of picture (grid, spheres or links), the
/// `fields`, the `mesh` and the colour maps.
nlohmann::ordered_json describe_scene(const Watchable& simulation);

/// A frame is the length of its header as 32 bits, the header in JSON, and 32-bit floats. All is
/// little-endian, and the floats are aligned.
std::string encode_frame(const nlohmann::ordered_json& header,
                         std::span<const std::byte> floats = {});

/// The frame of the picture that the query describes, which adds `picture` to `header`. Throws
/// InputError for a query that cannot be right.
std::string make_frame(Watchable& simulation, const Request& request,
                       nlohmann::ordered_json header);

}  // namespace whorl::live

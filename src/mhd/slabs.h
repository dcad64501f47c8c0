// How the state is passed about: whole planes at a time, so that the host never holds all of it.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/mesh.h"
#include "mhd/problem.h"

namespace whorl::mhd {

using SlabSource = std::function<std::vector<double>(Variable, const Slab&)>;
using SlabSink = std::function<void(Variable, const Slab&, std::span<const double>)>;

}  // namespace whorl::mhd

// Reads `--field`, `--slice`, `--range` and `--log`.
#pragma once

#include <string_view>
#include <vector>

#include "core/mesh.h"
#include "view/style.h"
#include "whorl/run.h"

namespace whorl::runner {

/// Throws InputError if one of them is given, and no picture is saved.
void check_pictures_are_saved(const RunOptions& options);

/// With no save, and none of the options that only saves have a use for.
RunOptions without_saves(RunOptions options);

/// Throws InputError unless they suit this state. A network has no fields.
view::Style style_of(const RunOptions& options, const Mesh& mesh, const std::vector<Field>& fields);

}  // namespace whorl::runner

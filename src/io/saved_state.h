#pragma once

#include <filesystem>

#include "io/snapshot.h"

namespace whorl::io {

/// The state that `write_openpmd` has saved, with at least one field. Only its description is read
/// here: a field is read as far as it is asked for, and a column of particles on its first use.
/// Every failure, then too, throws InputError with the file's name.
Snapshot open_saved_state(const std::filesystem::path& path);

}  // namespace whorl::io

#pragma once

#include <filesystem>

#include "core/links.h"

namespace whorl::runner {

/// A row for each channel that leaves a router.
void write_link_table(const std::filesystem::path& path, const LinkLoads& loads);

}  // namespace whorl::runner

// `whorl analyse`: the analyses of a run, of saved states.
#pragma once

#include <filesystem>
#include <vector>

#include "whorl/run.h"

namespace whorl::runner {

/// Looks at each file in the order of their steps. Of the options it heeds the analysis, the
/// device, the output and the callbacks. Throws and returns as `run` does.
RunResult analyse(const std::vector<std::filesystem::path>& files, RunOptions options);

}  // namespace whorl::runner

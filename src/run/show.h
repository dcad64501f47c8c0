// `whorl show`: pictures of saved states.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "whorl/run.h"

namespace whorl::runner {

struct ShowOptions {
    std::vector<std::filesystem::path> files;  ///< at least one, in any order
    RunOptions run;                            ///< for its output, its pictures and its callbacks
    int frames_per_second = 10;
    std::function<void(std::string_view activity)> progress = [](std::string_view) {};
};

struct ShowReport {
    std::string text;
    std::string json;
};

/// Throws Error, also when it is stopped. After an InputError nothing has been written.
ShowReport show(const ShowOptions& options);

}  // namespace whorl::runner

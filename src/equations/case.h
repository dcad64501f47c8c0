#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "core/input.h"
#include "core/json.h"
#include "equations/modules.h"
#include "mhd/conf.h"

namespace whorl::equations {

/// A file of the user's own equations, validated.
struct Case {
    std::string name;  ///< for messages
    bool starts_from_file = false;
    std::shared_ptr<const System> system;
    std::shared_ptr<const Modules> modules;
    /// What it extends, which then has the grid and the schedule.
    std::optional<mhd::Conf> conf{};
    Json identity{};
};

bool looks_like_case(std::string_view text);

/// Throws InputError, which shows the place of the first fault.
Case read_case(const Input& input, const Warn& warn);

}  // namespace whorl::equations

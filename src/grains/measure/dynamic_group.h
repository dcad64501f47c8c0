#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/archive.h"
#include "grains/particle.h"

namespace whorl::grains {

struct Session;

/// A group whose members are chosen anew at the start of a run, and in the middle of its steps.
struct DynamicGroup {
    void keep(Archive& archive) {
        archive("group", group)("parent", parent)("region", region)("variable", variable);
        archive("every", every);
    }

    void rehearse(Session& session) const;
    void choose(Session& session) const;

    Groups group = 0, parent = GROUP_ALL;
    std::optional<std::string> region, variable;
    std::int64_t every = 1;
};

}  // namespace whorl::grains

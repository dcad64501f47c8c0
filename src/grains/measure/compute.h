#pragma once

#include <optional>

#include "core/archive.h"
#include "grains/particle.h"

namespace whorl::grains {

struct Compute {
    enum class Style { ke, erotate, temp, temp_sphere };

    void keep(Archive& archive) {
        archive("style", style)("group", group)("extra_freedoms", extra_freedoms);
        archive("is_dynamic", is_dynamic)("count_in_run", count_in_run);
    }

    Style style = Style::temp;
    Groups group = GROUP_ALL;
    std::optional<double> extra_freedoms{};  ///< that are taken off; by default the dimensions
    bool is_dynamic = false;                 ///< else a run keeps the count that it began with
    std::optional<double> count_in_run{};
};

}  // namespace whorl::grains

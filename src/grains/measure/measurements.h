#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "grains/measure/averages.h"
#include "grains/measure/compute.h"
#include "grains/measure/dynamic_group.h"
#include "grains/measure/outlets.h"
#include "grains/measure/printer.h"

namespace whorl::grains {

/// A fix that measures. It has a plain entry among the world's fixes too, which gives it its group
/// and its turn.
struct Meter {
    void keep(Archive& archive) { archive("schedule", schedule)("what", what); }

    /// Else it acts at the end of a step.
    [[nodiscard]] bool acts_midway() const {
        return std::holds_alternative<Evaporator>(what) ||
               std::holds_alternative<FlowCounter>(what);
    }

    Schedule schedule;
    std::variant<TimeAverage, ChunkAverage, Printer, Evaporator, FlowCounter> what;
};

/// What a script does in its runs, beyond forces, thermo output and dumps.
struct Measurements {
    void keep(Archive& archive) { archive("meters", meters)("dynamic_groups", dynamic_groups); }

    [[nodiscard]] bool is_dynamic(Groups group) const {
        return std::ranges::count(dynamic_groups, group, &DynamicGroup::group) > 0;
    }

    std::map<std::string, Meter> meters;  ///< by the IDs of their fixes
    std::vector<DynamicGroup> dynamic_groups;
};

}  // namespace whorl::grains

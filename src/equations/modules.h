// The kernels of a case, as text.
#pragma once

#include <memory>
#include <vector>

#include "device/written.h"
#include "equations/system.h"
#include "mhd/problem.h"

namespace whorl::equations {

inline constexpr int most_constants = 256;

struct WrittenStage {
    /// The Model, or its part after MHD's, for a rank's block along a volume's axes.
    [[nodiscard]] std::vector<std::byte> model(const Patch::Corner& corner) const;
    [[nodiscard]] stencil::StageModule stage_module() const {
        return {&module->module(), measures};
    }

    std::unique_ptr<device::WrittenModule> module;
    Precision precision;
    std::vector<double> constants;
    int measures;
    int live_values;  ///< as in stencil::Load
};

struct Modules {
    /// `problem` is what the case extends, or null. Throws InputError, with the name, past a limit.
    Modules(const System& system, const mhd::Problem* problem, const std::string& name);

    WrittenStage stage;
    std::vector<WrittenStage> passes;
};

}  // namespace whorl::equations

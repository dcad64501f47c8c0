// The fields of a case and its formulas, as nodes of one graph.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/vocabulary.h"
#include "expr/graph.h"
#include "expr/place.h"
#include "expr/space.h"
#include "stencil/stepper.h"

namespace whorl::equations {

using expr::Id;

/// The scalars that may be stored for a cell.
inline constexpr int most_slots = 32;

/// One component. The graph and the kernels know it by its index among them.
struct StoredField {
    std::string name;  ///< none if it only holds a formula whose differences are needed
    int slot = -1;     ///< none if MHD's switches leave it out
    bool is_signed = false;
    expr::Place place{};
    stencil::Boundaries boundaries{};  ///< along a volume's axes
    Id value = expr::no_node, greatest_magnitude = expr::no_node;
};

/// By the index of the field.
using Formulas = std::map<int, Id>;

struct InitialValue {
    Formulas formulas;
    expr::Place place;
};

struct Output {
    std::string name;
    Id formula;
    bool is_signed = false;
};

/// The run ends with whichever comes first.
struct Schedule {
    std::optional<std::int64_t> steps;
    double end = stencil::never;
    std::int64_t report_every = 100;
};

struct System {
    [[nodiscard]] int slots() const { return fields.back().slot + 1; }
    [[nodiscard]] int end() const { return static_cast<int>(fields.size()); }
    /// The slots of each pass.
    [[nodiscard]] std::vector<int> rounds() const {
        std::vector<int> sizes;
        sizes.reserve(passes.size());
        for (const Formulas& pass : passes) sizes.push_back(static_cast<int>(pass.size()));
        return sizes;
    }
    [[nodiscard]] Patch whole() const { return whole_of(space.mesh); }

    expr::Graph graph;
    expr::Space space;
    Precision precision = Precision::float64;
    int ghosts = 1;

    /// MHD's, then the case's own evolved ones, then the auxiliary ones.
    std::vector<StoredField> fields;
    int first_own = 0, first_auxiliary = 0;

    Formulas rates;        ///< those of MHD's fields are added to its own
    Formulas auxiliaries;  ///< each reads only those before it
    /// The auxiliaries that a stage needs. Those of one pass do not read each other.
    std::vector<Formulas> passes;

    /// Both bound dt, the second in every cell.
    double longest_dt = stencil::never;
    Id limit = expr::no_node;
    std::optional<expr::Place> dt_place;  ///< none if the case gives no dt

    Schedule schedule;
    std::vector<InitialValue> initial;  ///< in their order
    std::vector<Output> diagnostics, derived;
    Vocabulary vocabulary;  ///< for the analyses
};

}  // namespace whorl::equations

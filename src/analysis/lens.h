#pragma once

#include <optional>
#include <vector>

#include "core/simulation.h"
#include "expr/evaluator.h"
#include "expr/scope.h"
#include "grid/decomposition.h"
#include "stencil/ghosts.h"

namespace whorl::analysis {

/// Formulas over any solver's grid. It copies the fields that they read into a volume of its own on
/// the same device, where they all lie on cells, are doubles and have ghosts; the solver's own
/// state is never touched. Beyond a wall a field goes on in a straight line.
class Lens {
public:
    Lens(device::Device& of_run, Simulation& simulation, const grid::Partition& partition);

    /// These come before `allocate`. A formula that is `needed` may be evaluated after `focus`.
    [[nodiscard]] expr::Scope& scope() { return scope_; }
    expr::Scalar need(expr::Scalar formula);
    /// Returns a field that will hold its values.
    expr::Scalar keep(expr::Scalar formula);
    /// Its greatest magnitude.
    expr::Scalar bound_of(expr::Scalar formula);
    void allocate();

    /// All ranks together: takes the present state, and finds all reductions.
    void focus();
    [[nodiscard]] expr::Evaluator& evaluator() { return evaluator_; }
    /// Of what `keep` has returned.
    [[nodiscard]] Location location_of(expr::Scalar field) const {
        return locations_.at(field.node().index);
    }
    [[nodiscard]] const expr::Space& space() const { return space_; }

    device::Device& device;
    Ranks& ranks;
    const Traits traits;
    const Patch block, whole;

private:
    int keep_in_field(expr::Scalar formula);
    void make_ghosts();
    void copy(int field);
    void fill_ghosts(int field);

    Simulation& simulation_;
    grid::Partition partition_;
    std::vector<Field> fields_;  ///< the solver's; those that are kept follow them
    std::vector<expr::Id> kept_, needed_;
    expr::Space space_;
    expr::Graph graph_;
    expr::Scope scope_{graph_};
    expr::Evaluator evaluator_;
    expr::Id on_cells_, on_nodes_;  ///< of the field that is being copied

    std::vector<int> slots_;  ///< by field, or -1
    std::vector<bool> is_differenced_;
    std::vector<Location> locations_;
    std::optional<grid::Volume> volume_;
    std::optional<stencil::Ghosts> ghosts_;
    device::Buffer<StepClock> ticking_{device, 1};
    device::Buffer<double> uploaded_{device, 0};
};

}  // namespace whorl::analysis

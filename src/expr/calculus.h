// Derivatives. Those of formulas follow from those of the fields by the chain rule, as long as no
// field's third is needed and no kink is passed. Else the formula is stored like a field.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <utility>

#include "expr/algebra.h"
#include "expr/space.h"

namespace whorl::expr {

/// Its axes are the user's, and nothing changes along one that the grid lacks.
class Calculus {
public:
    /// Returns the number of a field that is to hold the values, or throws.
    using Store = std::function<int(Scalar)>;

    Calculus(Graph& graph, Space space, Store store);

    [[nodiscard]] const Space& space() const { return space_; }
    [[nodiscard]] Scalar spacing(int axis) const { return spacing_[axis]; }
    /// Of a cell's centre.
    [[nodiscard]] Scalar position(int axis) const { return position_[axis]; }
    [[nodiscard]] Scalar cell_count() const { return cell_count_; }

    Scalar derivative(Scalar f, int axis);
    Scalar second_derivative(Scalar f, int axis, int other);
    /// The new index is the last.
    Value gradient(const Value& f);
    /// Over the last index.
    Value divergence(const Value& f);
    Value curl(const Value& v);
    Scalar laplacian(Scalar f);
    Scalar advection(const Value& u, Scalar f);
    Scalar upwind_advection(const Value& u, Scalar f);
    /// The sum of the derivatives of this even order along the axes, with the sign that damps.
    Scalar hyper_diffusion(Scalar f, int order);
    Scalar shifted(Scalar f, const grid::Offset& cells);

private:
    [[nodiscard]] Scalar at(Id id) const { return {&graph_, id}; }
    template <class Along>
    Scalar sum_over_axes(const Along& along);
    int field_of(Scalar f);
    /// Such that the chain rule can take so many derivatives.
    Scalar smooth(Scalar f, int derivatives);
    Scalar of_leaf(const Node& node, int axis);

    Graph& graph_;
    Space space_;
    Store store_;
    std::array<Scalar, 3> spacing_, position_;
    Scalar cell_count_;
    std::map<std::pair<Id, int>, Id> derivatives_;
};

}  // namespace whorl::expr

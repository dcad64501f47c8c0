#include "expr/calculus.h"

#include <cstdlib>

namespace whorl::expr {
namespace {

/// Of `f`, from its operands and their derivatives. Every product is named before the next is made,
/// since the nodes' order must not be left to the compiler of this file.
Scalar by_chain_rule(Scalar f, const std::array<Scalar, 3>& operands,
                     const std::array<Scalar, 3>& slopes) {
    const auto& [a, b, c] = operands;
    const auto& [da, db, dc] = slopes;
    switch (f.node().operation) {
        case OP_NEGATE: return -da;
        case OP_ADD: return da + db;
        case OP_SUBTRACT: return da - db;
        case OP_MULTIPLY: return contracted(Value({da, a}), Value({b, db}));
        case OP_DIVIDE: return (da - f * db) / b;
        case OP_POWER:
        case OP_WEAK_POWER: {
            const Scalar of_base = b * applied(OP_WEAK_POWER, a, -1 + b);
            return contracted(Value({da, db}), Value({of_base, f * applied(OP_LOG, a)}));
        }
        case OP_WEAK_INVERSE: return -(f * f) * da;
        case OP_SQRT: return 0.5 * applied(OP_WEAK_INVERSE, f) * da;
        case OP_EXP: return f * da;
        case OP_LOG: return da / a;
        case OP_SIN: return applied(OP_COS, a) * da;
        case OP_COS: return -applied(OP_SIN, a) * da;
        case OP_ATAN2: {
            const Scalar turning = contracted(Value({b, -a}), Value({da, db}));
            return turning / contracted(Value({a, b}), Value({a, b}));
        }
        case OP_SINH: return applied(OP_COSH, a) * da;
        case OP_COSH: return applied(OP_SINH, a) * da;
        case OP_TANH: return (1 - f * f) * da;
        case OP_ABS: return sign_of(a) * da;
        case OP_MIN: return applied(OP_IF, applied(OP_LESS, a, b), da, db);
        case OP_MAX: return applied(OP_IF, applied(OP_LESS, b, a), da, db);
        case OP_IF: return applied(OP_IF, a, db, dc);
        default: return f.literal(0);
    }
}

}  // namespace

Calculus::Calculus(Graph& graph, Space space, Store store)
    : graph_(graph), space_(std::move(space)), store_(std::move(store)) {
    double cells = 1;
    for (int axis = 0; axis < space_.dimensions(); ++axis) {
        const Axis& along = space_.mesh[axis];
        spacing_[axis] = at(graph.parameter(along.spacing));
        const Scalar first = at(graph.parameter(along.origin + along.spacing / 2));
        position_[axis] = first + spacing_[axis] * at(graph.cell(space_.turned(axis)));
        cells *= static_cast<double>(along.cells);
    }
    cell_count_ = at(graph.parameter(cells));
}

template <class Along>
Scalar Calculus::sum_over_axes(const Along& along) {
    Scalar sum = at(Graph::zero);
    for (int axis = 0; axis < space_.dimensions(); ++axis) sum = sum + along(axis);
    return sum;
}

int Calculus::field_of(Scalar f) {
    return f.node().operation == OP_ENTRY && f.node().entry == VALUE ? f.node().index : store_(f);
}

Scalar Calculus::smooth(Scalar f, int derivatives) {
    return f.node().derivatives + derivatives <= 2 ? f : at(graph_.entry(field_of(f), VALUE));
}

Scalar Calculus::of_leaf(const Node& node, int axis) {
    const int along = space_.turned(axis);
    if (node.operation == OP_CELL)
        return node.index == along ? 1 / spacing_[axis] : at(Graph::zero);
    if (node.entry == VALUE) return at(graph_.entry(node.index, FIRST + along));
    const int other = node.entry - FIRST;
    return at(
        graph_.entry(node.index, other == along ? SECOND + along : MIXED + 3 - along - other));
}

Scalar Calculus::derivative(Scalar f, int axis) {
    if (axis >= space_.dimensions()) return at(Graph::zero);
    f = smooth(f, 1);
    for (const Id id : graph_.behind(f.id, Level::varying)) {
        if (derivatives_.contains({id, axis})) continue;
        const Node node = graph_[id];
        Scalar slope = at(Graph::zero);
        if (node.level == Level::varying && node.operands[0] == no_node) {
            slope = of_leaf(node, axis);
        } else if (node.level == Level::varying) {
            std::array<Scalar, 3> operands;
            std::array<Scalar, 3> slopes;
            for (std::size_t n = 0; n < 3 && node.operands[n] != no_node; ++n) {
                operands[n] = at(node.operands[n]);
                slopes[n] = at(derivatives_.at({node.operands[n], axis}));
            }
            slope = by_chain_rule(at(id), operands, slopes);
        }
        derivatives_[{id, axis}] = slope.id;
    }
    return at(derivatives_.at({f.id, axis}));
}

Scalar Calculus::second_derivative(Scalar f, int axis, int other) {
    return derivative(derivative(smooth(f, 2), std::min(axis, other)), std::max(axis, other));
}

Value Calculus::gradient(const Value& f) {
    return Value::made(f.rank() + 1, [&](int n) { return derivative(f[n / 3], n % 3); });
}

Value Calculus::divergence(const Value& f) {
    return Value::made(f.rank() - 1, [&](int row) {
        return sum_over_axes([&](int axis) { return derivative(f[3 * row + axis], axis); });
    });
}

Value Calculus::curl(const Value& v) {
    return Value::made(1, [&](int n) {
        const Scalar forwards = derivative(v[(n + 2) % 3], (n + 1) % 3);
        return forwards - derivative(v[(n + 1) % 3], (n + 2) % 3);
    });
}

Scalar Calculus::laplacian(Scalar f) {
    return sum_over_axes([&](int axis) { return second_derivative(f, axis, axis); });
}

Scalar Calculus::advection(const Value& u, Scalar f) {
    return sum_over_axes([&](int axis) { return u[axis] * derivative(f, axis); });
}

Scalar Calculus::upwind_advection(const Value& u, Scalar f) {
    if (f.node().level < Level::varying) return at(Graph::zero);
    const int field = field_of(f);
    Scalar sum = advection(u, at(graph_.entry(field, VALUE)));
    for (int axis = 0; axis < space_.dimensions(); ++axis) {
        const Scalar speed = applied(OP_ABS, u[axis]);
        sum = sum - speed * at(graph_.entry(field, UPWIND + space_.turned(axis)));
    }
    return sum;
}

Scalar Calculus::hyper_diffusion(Scalar f, int order) {
    if (f.node().level < Level::varying) return at(Graph::zero);
    const int field = field_of(f);
    return sum_over_axes([&](int axis) {
        const int entry = UPWIND + space_.turned(axis);
        const Scalar factor =
            grid::hyper_factor(order) / power(spacing_[axis], f.literal(order - 1));
        if (order == space_.order) return factor * at(graph_.entry(field, entry));
        Scalar sum = at(Graph::zero);
        for (const auto& [weight, to, from] : grid::differences_of(entry, order)) {
            const Scalar there = at(graph_.tap(field, to));
            sum = sum + weight * (there - at(graph_.tap(field, from)));
        }
        return grid::scale_of(entry, order, {1, 1, 1}) * factor / spacing_[axis] * sum;
    });
}

Scalar Calculus::shifted(Scalar f, const grid::Offset& cells) {
    if (f.node().level < Level::varying) return f;
    return at(graph_.tap(field_of(f), space_.turned(cells)));
}

}  // namespace whorl::expr

#include "expr/graph.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "expr/arithmetic.h"

namespace whorl::expr {

Graph::Graph() {
    literal(0);
    literal(1);
}

Id Graph::find_or_add(const Node& node) {
    const Key key{node.operation, node.operands, std::bit_cast<std::uint64_t>(node.number),
                  node.index,     node.entry,    node.offset};
    if (const auto found = ids_.find(key); found != ids_.end()) return found->second;
    if (nodes_.size() >= most_nodes) throw Full();
    nodes_.push_back(node);
    return ids_[key] = static_cast<Id>(nodes_.size()) - 1;
}

Id Graph::literal(double number) { return find_or_add({.number = number == 0 ? 0 : number}); }

Id Graph::parameter(double number) {
    return find_or_add({.operation = OP_PARAMETER,
                        .number = number,
                        .index = static_cast<int>(nodes_.size()),
                        .level = Level::constant});
}

Id Graph::time() { return find_or_add({.operation = OP_TIME, .level = Level::momentary}); }

Id Graph::cell(int axis) {
    return find_or_add({.operation = OP_CELL, .index = axis, .level = Level::varying});
}

Id Graph::entry(int field, int entry) {
    const int derivatives = (entry >= FIRST ? 1 : 0) + (entry >= SECOND ? 1 : 0);
    return find_or_add({.operation = OP_ENTRY,
                        .index = field,
                        .entry = entry,
                        .level = Level::varying,
                        .derivatives = derivatives,
                        .has_field = true});
}

Id Graph::tap(int field, const grid::Offset& offset) {
    if (offset == grid::Offset{}) return entry(field, VALUE);
    return find_or_add({.operation = OP_TAP,
                        .index = field,
                        .offset = offset,
                        .level = Level::varying,
                        .derivatives = 2,
                        .has_field = true});
}

Id Graph::reduction(Operation operation, Id of) {
    if (of == zero) return zero;
    return find_or_add({.operation = operation, .index = of, .level = Level::momentary});
}

Id Graph::operation_on(Operation operation, const std::array<Id, 3>& operands) {
    Node node{.operation = operation, .operands = operands};
    std::array<double, 3> numbers{};
    for (std::size_t n = 0; n < 3 && operands[n] != no_node; ++n) {
        const Node& operand = nodes_[operands[n]];
        numbers[n] = operand.number;
        node.level = std::max(node.level, operand.level);
        node.derivatives = std::max(node.derivatives, operand.derivatives);
        node.has_field |= operand.has_field;
    }
    if (operation == OP_NOISE) node.level = Level::varying;
    // A choice that is the same in all cells makes no jump.
    const Level edge = operation == OP_IF ? nodes_[operands[0]].level : node.level;
    if (operation >= OP_ABS && edge == Level::varying)
        node.derivatives = node.has_field || operation >= OP_IF ? 2 : std::max(node.derivatives, 1);
    if (node.level <= Level::constant) node.number = result_of(operation, numbers);
    return node.level == Level::literal ? literal(node.number) : find_or_add(node);
}

Id Graph::negated_in(Id id) const {
    return nodes_[id].operation == OP_NEGATE ? nodes_[id].operands[0] : no_node;
}

Id Graph::shortcut(Operation operation, Id a, Id b, Id c) const {
    switch (operation) {
        case OP_NEGATE: return negated_in(a);
        case OP_ADD: return a == zero ? b : no_node;
        case OP_SUBTRACT:
            if (b == zero) return a;
            return a == b ? zero : no_node;
        case OP_MULTIPLY:
            if (a == zero) return zero;
            if (a == one) return b;
            return a == b && nodes_[a].operation == OP_SQRT ? nodes_[a].operands[0] : no_node;
        case OP_DIVIDE: return b == one || (a == zero && b != zero) ? a : no_node;
        case OP_IF:
            if (a == zero || b == c) return c;
            return a == one ? b : no_node;
        default: return no_node;
    }
}

// NOLINTNEXTLINE(misc-no-recursion): each call has a negation fewer
Id Graph::apply(Operation operation, Id a, Id b, Id c) {
    if ((operation == OP_ADD || operation == OP_MULTIPLY) && a > b) std::swap(a, b);
    if (const Id known = shortcut(operation, a, b, c); known != no_node) return known;
    if (operation == OP_ADD && negated_in(a) != no_node)
        return apply(OP_SUBTRACT, b, negated_in(a));
    if (operation == OP_ADD && negated_in(b) != no_node)
        return apply(OP_SUBTRACT, a, negated_in(b));
    if (operation == OP_SUBTRACT && a == zero) return apply(OP_NEGATE, b);
    return operation_on(operation, {a, b, c});
}

std::vector<Id> Graph::behind(std::span<const Id> roots, Level lowest) const {
    std::vector<bool> is_behind(roots.empty() ? 0 : std::ranges::max(roots) + 1);
    for (const Id root : roots) is_behind[root] = true;
    std::vector<Id> found;
    for (Id id = static_cast<Id>(is_behind.size()); id-- > 0;) {
        if (!is_behind[id]) continue;
        found.push_back(id);
        for (const Id operand : nodes_[id].operands) {
            if (operand != no_node && nodes_[id].level >= lowest) is_behind[operand] = true;
        }
    }
    std::ranges::reverse(found);
    return found;
}

std::set<Id> Graph::all_behind(std::vector<Id> roots) const {
    std::set<Id> found;
    while (!roots.empty()) {
        for (const Id id : behind(std::exchange(roots, {}))) {
            if (found.insert(id).second && nodes_[id].is_reduction())
                roots.push_back(nodes_[id].index);
        }
    }
    return found;
}

Scalar power(Scalar base, Scalar exponent) {
    const double n = exponent.node().number;
    if (exponent.node().level != Level::literal || !(std::abs(n) <= 64) ||
        2 * n != std::round(2 * n))
        return applied(OP_POWER, base, exponent);
    Scalar product = n == std::round(n) ? base.literal(1) : applied(OP_SQRT, base);
    for (auto rest = static_cast<int>(std::abs(n)); rest > 0; rest /= 2) {
        if (rest % 2 == 1) product = product * base;
        if (rest > 1) base = base * base;
    }
    return n < 0 ? 1 / product : product;
}

Scalar replaced(Scalar formula, Scalar part, Scalar stand_in) {
    Graph& graph = *formula.graph;
    std::map<Id, Id> made{{no_node, no_node}};
    if (part.node().level == Level::varying) made[part.id] = stand_in.id;
    for (const Id id : graph.all_behind({formula.id})) {
        const Node node = graph[id];
        const auto [a, b, c] = node.operands;
        if (node.is_reduction())
            made.emplace(id, graph.reduction(node.operation, made[node.index]));
        made.emplace(id,
                     a == no_node ? id : graph.apply(node.operation, made[a], made[b], made[c]));
    }
    return {&graph, made[formula.id]};
}

Scalar sign_of(Scalar a) {
    return applied(OP_LESS, a.literal(0), a) - applied(OP_LESS, a, a.literal(0));
}

}  // namespace whorl::expr

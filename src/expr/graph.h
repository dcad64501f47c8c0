// Formulas as one graph of operations on numbers, in which nothing stands twice.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

#include "expr/kernels/types.h"
#include "grid/differences.h"

namespace whorl::expr {

/// A node's number. Those of its operands are lower.
using Id = int;
inline constexpr Id no_node = -1;

inline constexpr int most_nodes = 20000;

/// With what a value changes.
enum class Level {
    literal,
    constant,   ///< with parameters, which a compiler is not told
    momentary,  ///< in time
    varying,    ///< from cell to cell
};

struct Node {
    [[nodiscard]] bool is_reduction() const {
        return operation >= OP_SUM && operation <= OP_GREATEST;
    }
    [[nodiscard]] bool reads_field() const { return operation >= OP_ENTRY; }

    Operation operation = OP_LITERAL;
    std::array<Id, 3> operands{no_node, no_node, no_node};
    double number = 0;  ///< if it is no more than constant
    int index = 0;      ///< of a field, of a cell's axis, of a parameter, or of what is reduced
    int entry = VALUE;
    grid::Offset offset{};

    Level level = Level::literal;
    /// The highest derivative of a field within it, or -1. What the chain rule cannot pass counts
    /// as a second one, and what it can pass only once as a first.
    int derivatives = -1;
    bool has_field = false;
};

class Graph {
public:
    /// It has `most_nodes`, and was to get another.
    struct Full : std::length_error {
        Full()
            : length_error("all formulas together may come to " + std::to_string(most_nodes) +
                           " operations") {}
    };

    static constexpr Id zero = 0, one = 1;

    Graph();

    [[nodiscard]] const Node& operator[](Id id) const { return nodes_[id]; }

    [[nodiscard]] int size() const { return static_cast<int>(nodes_.size()); }

    Id literal(double number);
    /// A new one. Nothing is ever concluded from its value.
    Id parameter(double number);
    Id time();
    Id cell(int axis);
    Id entry(int field, int entry);
    Id tap(int field, const grid::Offset& offset);
    Id reduction(Operation operation, Id of);
    /// It drops what literal zeros and ones make idle.
    Id apply(Operation operation, Id a, Id b = no_node, Id c = no_node);

    /// These and all their operands, in rising order. It does not look into reductions, nor into
    /// nodes below `lowest`.
    [[nodiscard]] std::vector<Id> behind(std::span<const Id> roots,
                                         Level lowest = Level::literal) const;
    [[nodiscard]] std::vector<Id> behind(Id root, Level lowest = Level::literal) const {
        return behind({&root, 1}, lowest);
    }

    /// Like `behind`, with what reductions are taken of.
    [[nodiscard]] std::set<Id> all_behind(std::vector<Id> roots) const;

private:
    using Key = std::tuple<Operation, std::array<Id, 3>, std::uint64_t, int, int, grid::Offset>;

    Id find_or_add(const Node& node);
    [[nodiscard]] Id negated_in(Id id) const;
    /// The node that already is the result, if an identity gives one.
    [[nodiscard]] Id shortcut(Operation operation, Id a, Id b, Id c) const;
    Id operation_on(Operation operation, const std::array<Id, 3>& operands);

    std::vector<Node> nodes_;
    std::map<Key, Id> ids_;
};

/// A node, with which C++'s own operators build others.
struct Scalar {
    [[nodiscard]] const Node& node() const { return (*graph)[id]; }
    [[nodiscard]] bool is_zero() const { return id == Graph::zero; }
    [[nodiscard]] Scalar literal(double number) const { return {graph, graph->literal(number)}; }

    Graph* graph = nullptr;
    Id id = no_node;
};

inline Scalar applied(Operation operation, Scalar a, Scalar b = {}, Scalar c = {}) {
    return {a.graph, a.graph->apply(operation, a.id, b.id, c.id)};
}

inline Scalar operator-(Scalar a) { return applied(OP_NEGATE, a); }
inline Scalar operator+(Scalar a, Scalar b) { return applied(OP_ADD, a, b); }
inline Scalar operator-(Scalar a, Scalar b) { return applied(OP_SUBTRACT, a, b); }
inline Scalar operator*(Scalar a, Scalar b) { return applied(OP_MULTIPLY, a, b); }
inline Scalar operator/(Scalar a, Scalar b) { return applied(OP_DIVIDE, a, b); }
inline Scalar operator+(double a, Scalar b) { return b.literal(a) + b; }
inline Scalar operator-(double a, Scalar b) { return b.literal(a) - b; }
inline Scalar operator*(double a, Scalar b) { return b.literal(a) * b; }
inline Scalar operator/(double a, Scalar b) { return b.literal(a) / b; }

/// A small whole exponent that is literal takes only products.
Scalar power(Scalar base, Scalar exponent);
Scalar sign_of(Scalar a);
/// With `stand_in` wherever it has `part`, also within reductions.
Scalar replaced(Scalar formula, Scalar part, Scalar stand_in);

}  // namespace whorl::expr

// Formulas as statements of the kernel dialect. Only numbers and our own words go into them.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "expr/graph.h"

namespace whorl::expr {

/// The statements need kernels/operations.h, and these macros of whoever includes them:
///
///     CONSTANT(n)   TIME   CELL(axis)   ENTRY(field, entry)   TAP(field, di, dj, dk)   RESULT(n,
///     value)
///
/// They are the same text whatever the parameters' values are.
class Coder {
public:
    /// The numbers of the constants begin with `first_constant`.
    Coder(const Graph& graph, int first_constant)
        : graph_(graph), first_constant_(first_constant) {}

    /// On one line. The results are numbered as given. They have no noise and no reductions.
    std::string statements(const std::map<int, Id>& results);

    /// Of all statements so far.
    [[nodiscard]] const std::vector<double>& constants() const { return constants_; }

private:
    [[nodiscard]] bool is_fused(Id id) const;
    std::string constant(Id id, bool is_inverted);
    std::string operand(Id id);
    std::string fused_sum(const Node& node);
    std::string formula_of(Id id);

    const Graph& graph_;
    int first_constant_;
    std::vector<double> constants_;
    std::map<std::pair<Id, bool>, int> constant_numbers_;
    // Of the statements that are being written.
    std::map<Id, int> uses_, variables_;
};

}  // namespace whorl::expr

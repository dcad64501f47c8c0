// The language's operators and functions.
#pragma once

#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "expr/calculus.h"
#include "expr/syntax.h"

namespace whorl::expr {

struct Operand {
    Value value;
    Place place;
};

/// What its members find wrong, they show in the user's text.
struct Call {
    [[nodiscard]] const Value& any(int n) const { return operands[n].value; }
    [[nodiscard]] const Value& ranked(int n, std::initializer_list<int> ranks) const;
    [[nodiscard]] Scalar scalar(int n) const { return ranked(n, {0})[0]; }
    [[nodiscard]] const Value& vector(int n) const { return ranked(n, {1}); }
    [[nodiscard]] Scalar truth(int n) const;
    /// Of these two, which have the same rank. A literal 0 has any.
    [[nodiscard]] std::pair<Value, Value> alike(int first, int second) const;
    [[nodiscard]] Calculus& calculus() const;

    const Term& term;
    std::span<const Operand> operands;
    Calculus* grid;  ///< null before there is one
    int& noise_streams;
};

struct Function {
    std::string_view name;
    int fewest, most;  ///< operands
    Value (*apply)(const Call&);
};

std::span<const Function> functions();

/// `value`, or if it is a literal 0, the zero of this rank.
Value zero_widened(const Value& value, int rank);

}  // namespace whorl::expr

// Scalars, vectors and tensors.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "expr/graph.h"

namespace whorl::expr {

/// A vector has three components in any number of dimensions, and a tensor nine, row by row.
struct Value {
    Value(Scalar scalar) : parts{scalar} {}
    explicit Value(std::vector<Scalar> all) : parts(std::move(all)) {}

    static Value condition(Scalar truth);
    /// Of this rank. `part` is told the number of each component.
    template <class Part>
    static Value made(int rank, const Part& part) {
        std::vector<Scalar> all(std::array{1, 3, 9}.at(rank));
        for (std::size_t n = 0; n < all.size(); ++n) all[n] = part(static_cast<int>(n));
        return Value(all);
    }
    template <class Change>
    [[nodiscard]] Value mapped(const Change& change) const {
        return made(rank(), [&](int n) { return change(parts[n]); });
    }

    /// 0 of a scalar, 1 of a vector and 2 of a tensor.
    [[nodiscard]] int rank() const {
        return parts.size() == 9 ? 2 : static_cast<int>(parts.size() / 3);
    }
    [[nodiscard]] Scalar operator[](int part) const { return parts[part]; }
    [[nodiscard]] std::vector<Id> ids() const;
    [[nodiscard]] Level level() const;
    /// `a scalar`, `a condition` and so on.
    [[nodiscard]] std::string_view kind() const;

    std::vector<Scalar> parts;
    bool is_condition = false;  ///< a scalar that is 1 or 0
};

std::string_view rank_name(int rank);
/// `x` or `xy`, and nothing for a scalar.
std::string component_name(int rank, int part);

/// Over the last index of `a` and the first of `b`.
Value dot(const Value& a, const Value& b);
/// Over all indices.
Scalar contracted(const Value& a, const Value& b);
Value cross(const Value& a, const Value& b);
Value transposed(const Value& tensor);

}  // namespace whorl::expr

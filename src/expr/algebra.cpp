#include "expr/algebra.h"

namespace whorl::expr {

Value Value::condition(Scalar truth) {
    Value value(truth);
    value.is_condition = true;
    return value;
}

std::vector<Id> Value::ids() const {
    std::vector<Id> all(parts.size());
    std::ranges::transform(parts, all.begin(), &Scalar::id);
    return all;
}

Level Value::level() const {
    Level highest = Level::literal;
    for (const Scalar& part : parts) highest = std::max(highest, part.node().level);
    return highest;
}

std::string_view Value::kind() const { return is_condition ? "a condition" : rank_name(rank()); }

std::string_view rank_name(int rank) {
    return std::array<std::string_view, 3>{"a scalar", "a vector", "a tensor"}.at(rank);
}

std::string component_name(int rank, int part) {
    return std::string{"xyz"[part / 3], "xyz"[part % 3]}.substr(2 - rank);
}

Value dot(const Value& a, const Value& b) {
    const int columns = b.rank() == 2 ? 3 : 1;
    return Value::made(a.rank() + b.rank() - 2, [&](int part) {
        const auto term = [&](int n) {
            return a[part / columns * 3 + n] * b[n * columns + part % columns];
        };
        const Scalar first = term(0);
        const Scalar two = first + term(1);
        return two + term(2);
    });
}

Scalar contracted(const Value& a, const Value& b) {
    Scalar sum = a[0].literal(0);
    for (std::size_t n = 0; n < a.parts.size(); ++n) sum = sum + a.parts[n] * b.parts[n];
    return sum;
}

Value cross(const Value& a, const Value& b) {
    return Value::made(1, [&](int n) {
        const Scalar forwards = a[(n + 1) % 3] * b[(n + 2) % 3];
        return forwards - a[(n + 2) % 3] * b[(n + 1) % 3];
    });
}

Value transposed(const Value& tensor) {
    return Value::made(2, [&](int n) { return tensor[n % 3 * 3 + n / 3]; });
}

}  // namespace whorl::expr

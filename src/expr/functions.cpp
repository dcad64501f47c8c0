#include "expr/functions.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/text.h"

namespace whorl::expr {
namespace {

constexpr int any_number = 1000;

template <Operation Which>
Value unary(const Call& call) {
    return applied(Which, call.scalar(0));
}

template <Operation Which>
Value sum(const Call& call) {
    if (call.operands.size() == 1)
        return call.any(0).mapped([](Scalar a) { return Which == OP_ADD ? a : -a; });
    const auto both = call.alike(0, 1);
    return Value::made(both.first.rank(),
                       [&](int n) { return applied(Which, both.first[n], both.second[n]); });
}

Value product(const Call& call) {
    const Value& a = call.any(0);
    const Value& b = call.any(1);
    if (a.rank() == 0) return b.mapped([&](Scalar part) { return a[0] * part; });
    if (b.rank() == 0) return a.mapped([&](Scalar part) { return part * b[0]; });
    refuse(call.term.mark,
           fmt::format("* cannot multiply {} by {}; use dot, cross or outer", a.kind(), b.kind()));
}

Value quotient(const Call& call) {
    const Scalar divisor = call.scalar(1);
    if (divisor.is_zero()) refuse(call.operands[1].place, "this divisor is always 0");
    if (call.any(0).rank() == 0) return call.scalar(0) / divisor;
    const Scalar inverse = 1 / divisor;
    return call.any(0).mapped([&](Scalar part) { return part * inverse; });
}

Value raised(const Call& call) {
    if (call.any(0).rank() == 1)
        refuse(call.operands[0].place, "a vector has no powers; use dot(a, a) or norm(a)");
    const Scalar base = call.scalar(0);
    return power(base, call.scalar(1));
}

template <Operation Which, bool IsReversed>
Value comparison(const Call& call) {
    const Scalar a = call.scalar(0);
    const Scalar b = call.scalar(1);
    return Value::condition(IsReversed ? applied(Which, b, a) : applied(Which, a, b));
}

template <Operation Which>
Value connective(const Call& call) {
    const Scalar a = call.truth(0);
    return Value::condition(applied(Which, a, call.truth(1)));
}

Value choice(const Call& call) {
    const Scalar truth = call.truth(0);
    const auto both = call.alike(1, 2);
    return Value::made(both.first.rank(),
                       [&](int n) { return applied(OP_IF, truth, both.first[n], both.second[n]); });
}

Scalar reduced(const Call& call, Operation operation, Scalar f) {
    static_cast<void>(call.calculus());
    return {f.graph, f.graph->reduction(operation, f.id)};
}

/// Of one operand it is over all cells.
template <Operation Which, Operation OverCells>
Value extreme(const Call& call) {
    Scalar found = call.scalar(0);
    if (call.operands.size() == 1) return reduced(call, OverCells, found);
    for (int n = 1; n < std::ssize(call.operands); ++n)
        found = applied(Which, found, call.scalar(n));
    return found;
}

Scalar mean_of(const Call& call, Scalar f) {
    return reduced(call, OP_SUM, f) / call.calculus().cell_count();
}

Value integral(const Call& call) {
    const Calculus& calculus = call.calculus();
    Scalar volume = calculus.spacing(0);
    for (int axis = 1; axis < calculus.space().dimensions(); ++axis)
        volume = volume * calculus.spacing(axis);
    return call.any(0).mapped([&](Scalar f) { return reduced(call, OP_SUM, f) * volume; });
}

Value tangent(const Call& call) {
    const Scalar sine = applied(OP_SIN, call.scalar(0));
    return sine / applied(OP_COS, call.scalar(0));
}

/// The other side of a right triangle whose longest is 1.
Scalar other_leg(Scalar a) {
    const Scalar below = 1 - a;
    return applied(OP_SQRT, below * (1 + a));
}

Value modulo(const Call& call) {
    const Scalar a = call.scalar(0);
    const Scalar b = call.scalar(1);
    return a - b * applied(OP_FLOOR, a / b);
}

Value clamp(const Call& call) {
    const Scalar value = call.scalar(0);
    const Scalar above = applied(OP_MAX, value, call.scalar(1));
    return applied(OP_MIN, above, call.scalar(2));
}

Value noise(const Call& call) {
    constexpr double most_seeds = 1 << 20;
    Scalar seed = call.any(0)[0].literal(0);
    if (call.operands.size() == 2) {
        seed = call.scalar(1);
        const Node& node = seed.node();
        if (node.level > Level::constant || node.number != std::round(node.number) ||
            node.number < 0 || node.number >= most_seeds) {
            refuse(call.operands[1].place, "a seed must be a whole number from 0 to 1048575");
        }
    }
    const Scalar first_stream = 4096 * seed;
    return call.any(0).mapped([&](Scalar amplitude) {
        return amplitude * applied(OP_NOISE, call.noise_streams++ % 4096 + first_stream);
    });
}

Value outer(const Call& call) {
    const Value& a = call.vector(0);
    const Value& b = call.vector(1);
    return Value::made(2, [&](int n) { return a[n / 3] * b[n % 3]; });
}

Value norm(const Call& call) {
    const Value& a = call.any(0);
    return a.rank() == 0 ? applied(OP_ABS, a[0]) : applied(OP_SQRT, contracted(a, a));
}

Value trace(const Call& call) {
    const Value& tensor = call.ranked(0, {2});
    return tensor[0] + tensor[4] + tensor[8];
}

template <int Axis>
Value derivative(const Call& call) {
    return call.any(0).mapped([&](Scalar f) { return call.calculus().derivative(f, Axis); });
}

Value hessian(const Call& call) {
    return Value::made(
        2, [&](int n) { return call.calculus().second_derivative(call.scalar(0), n / 3, n % 3); });
}

Value strain(const Call& call) {
    const Value slopes = call.calculus().gradient(call.vector(0));
    const Value turned = transposed(slopes);
    return Value::made(
        2, [&](int n) { return n % 4 == 0 ? slopes[n] : 0.5 * (slopes[n] + turned[n]); });
}

template <Scalar (Calculus::*Carry)(const Value&, Scalar)>
Value carried(const Call& call) {
    return call.any(1).mapped(
        [&](Scalar f) { return (call.calculus().*Carry)(call.vector(0), f); });
}

Value hyper(const Call& call) {
    const Node order = call.scalar(1).node();
    if (order.level != Level::literal || !is_order(order.number))
        refuse(call.operands[1].place, "the order of hyper must be the number 2, 4, 6 or 8");
    return call.any(0).mapped([&](Scalar f) {
        return call.calculus().hyper_diffusion(f, static_cast<int>(order.number));
    });
}

// clang-format off
constexpr auto table = std::to_array<Function>({
    {"+", 1, 2, sum<OP_ADD>},
    {"-", 1, 2, sum<OP_SUBTRACT>},
    {"*", 2, 2, product},
    {"/", 2, 2, quotient},
    {"^", 2, 2, raised},
    {"<", 2, 2, comparison<OP_LESS, false>},
    {">", 2, 2, comparison<OP_LESS, true>},
    {"<=", 2, 2, comparison<OP_AT_MOST, false>},
    {">=", 2, 2, comparison<OP_AT_MOST, true>},
    {"==", 2, 2, comparison<OP_EQUAL, false>},
    {"!=", 2, 2, [](const Call& c) { return Value::condition(1 - comparison<OP_EQUAL, false>(c)[0]); }},
    {"and", 2, 2, connective<OP_MIN>},
    {"or", 2, 2, connective<OP_MAX>},
    {"not", 1, 1, [](const Call& c) { return Value::condition(1 - c.truth(0)); }},
    {"if", 3, 3, choice},

    {"abs", 1, 1, unary<OP_ABS>},
    {"sign", 1, 1, [](const Call& c) -> Value { return sign_of(c.scalar(0)); }},
    {"floor", 1, 1, unary<OP_FLOOR>},
    {"mod", 2, 2, modulo},
    {"clamp", 3, 3, clamp},
    {"min", 1, any_number, extreme<OP_MIN, OP_LEAST>},
    {"max", 1, any_number, extreme<OP_MAX, OP_GREATEST>},
    {"sqrt", 1, 1, unary<OP_SQRT>},
    {"pow", 2, 2, raised},
    {"exp", 1, 1, unary<OP_EXP>},
    {"log", 1, 1, unary<OP_LOG>},
    {"log10", 1, 1, [](const Call& c) -> Value { return std::numbers::log10e * applied(OP_LOG, c.scalar(0)); }},
    {"sin", 1, 1, unary<OP_SIN>},
    {"cos", 1, 1, unary<OP_COS>},
    {"tan", 1, 1, tangent},
    {"asin", 1, 1, [](const Call& c) -> Value { return applied(OP_ATAN2, c.scalar(0), other_leg(c.scalar(0))); }},
    {"acos", 1, 1, [](const Call& c) -> Value { return applied(OP_ATAN2, other_leg(c.scalar(0)), c.scalar(0)); }},
    {"atan", 1, 1, [](const Call& c) -> Value { return applied(OP_ATAN2, c.scalar(0), c.scalar(0).literal(1)); }},
    {"atan2", 2, 2, [](const Call& c) -> Value { return applied(OP_ATAN2, c.scalar(0), c.scalar(1)); }},
    {"sinh", 1, 1, unary<OP_SINH>},
    {"cosh", 1, 1, unary<OP_COSH>},
    {"tanh", 1, 1, unary<OP_TANH>},
    {"noise", 1, 2, noise},

    {"dot", 2, 2, [](const Call& c) { return dot(c.ranked(0, {1, 2}), c.ranked(1, {1, 2})); }},
    {"ddot", 2, 2, [](const Call& c) -> Value { return contracted(c.ranked(0, {2}), c.ranked(1, {2})); }},
    {"cross", 2, 2, [](const Call& c) { return cross(c.vector(0), c.vector(1)); }},
    {"outer", 2, 2, outer},
    {"norm", 1, 1, norm},
    {"trace", 1, 1, trace},
    {"transpose", 1, 1, [](const Call& c) { return transposed(c.ranked(0, {2})); }},

    {"ddx", 1, 1, derivative<0>},
    {"ddy", 1, 1, derivative<1>},
    {"ddz", 1, 1, derivative<2>},
    {"grad", 1, 1, [](const Call& c) { return c.calculus().gradient(c.ranked(0, {0, 1})); }},
    {"div", 1, 1, [](const Call& c) { return c.calculus().divergence(c.ranked(0, {1, 2})); }},
    {"curl", 1, 1, [](const Call& c) { return c.calculus().curl(c.vector(0)); }},
    {"laplace", 1, 1, [](const Call& c) { return c.any(0).mapped([&](Scalar f) { return c.calculus().laplacian(f); }); }},
    {"hessian", 1, 1, hessian},
    {"strain", 1, 1, strain},
    {"advect", 2, 2, carried<&Calculus::advection>},
    {"upwind", 2, 2, carried<&Calculus::upwind_advection>},
    {"hyper", 2, 2, hyper},

    {"mean", 1, 1, [](const Call& c) { return c.any(0).mapped([&](Scalar f) { return mean_of(c, f); }); }},
    {"rms", 1, 1, [](const Call& c) -> Value { return applied(OP_SQRT, mean_of(c, contracted(c.any(0), c.any(0)))); }},
    {"integral", 1, 1, integral},
});
// clang-format on

}  // namespace

std::span<const Function> functions() { return table; }

Value zero_widened(const Value& value, int rank) {
    if (value.rank() > 0 || !value[0].is_zero()) return value;
    return Value::made(rank, [&](int) { return value[0]; });
}

const Value& Call::ranked(int n, std::initializer_list<int> ranks) const {
    if (std::ranges::count(ranks, any(n).rank()) > 0) return any(n);
    std::vector<std::string_view> names(ranks.size());
    std::ranges::transform(ranks, names.begin(), rank_name);
    const bool is_too_high = any(n).rank() == 1 && *ranks.begin() == 0;
    refuse(operands[n].place,
           fmt::format("this is {}, where {} takes {}{}", any(n).kind(), term.name,
                       alternatives(names),
                       is_too_high ? "; pick a component with .x, or use norm" : ""));
}

Scalar Call::truth(int n) const {
    if (any(n).is_condition) return any(n)[0];
    refuse(operands[n].place, fmt::format("this is {}, where {} takes a condition, such as a > 0",
                                          any(n).kind(), term.name));
}

std::pair<Value, Value> Call::alike(int first, int second) const {
    const Value a = zero_widened(any(first), any(second).rank());
    const Value b = zero_widened(any(second), a.rank());
    if (a.rank() == b.rank()) return {a, b};
    refuse(operands[second].place,
           fmt::format("this is {}, and what {} has before it is {}; they must be of one kind",
                       b.kind(), term.name, a.kind()));
}

Calculus& Call::calculus() const {
    if (!grid)
        refuse(term.mark, fmt::format("the grid's own numbers cannot depend on {}", term.name));
    return *grid;
}

}  // namespace whorl::expr

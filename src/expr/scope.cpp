#include "expr/scope.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "core/text.h"

namespace whorl::expr {
namespace {

/// They are taken in any number of dimensions, so that a case can gain one.
constexpr auto names_of_space =
    std::to_array<std::string_view>({"x", "y", "z", "dx", "dy", "dz", "t", "spacing", "identity"});

constexpr auto other_spellings =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"ln", "log"},
                                                                  {"laplacian", "laplace"},
                                                                  {"lap", "laplace"},
                                                                  {"del2", "laplace"},
                                                                  {"gradient", "grad"},
                                                                  {"divergence", "div"},
                                                                  {"rot", "curl"},
                                                                  {"where", "if"},
                                                                  {"length", "norm"},
                                                                  {"mag", "norm"},
                                                                  {"rand", "noise"},
                                                                  {"random", "noise"},
                                                                  {"sum", "integral"},
                                                                  {"dx", "ddx"},
                                                                  {"dy", "ddy"},
                                                                  {"dz", "ddz"},
                                                                  {"arctan", "atan"}});

const Function* function_named(std::string_view name) {
    const auto found = std::ranges::find(functions(), name, &Function::name);
    return found == functions().end() ? nullptr : &*found;
}

void require_count(const Term& term, int fewest, int most) {
    if (term.count >= fewest && term.count <= most) return;
    const int bound = term.count < fewest ? fewest : most;
    const std::string_view way = term.count < fewest ? "at least " : "at most ";
    refuse(term.whole,
           fmt::format("{} takes {}{} argument{}, and has {}", term.name, fewest == most ? "" : way,
                       bound, bound == 1 ? "" : "s", term.count));
}

[[noreturn]] void refuse_differences(const Place& place) {
    refuse(place, "particles have no derivatives; those need a grid");
}

Value list_of(const Term& term, std::span<const Operand> items) {
    if (items.empty() || items.size() > 3)
        refuse(term.whole, "a vector has one to three components, and a tensor as many rows");
    const Value& first = items.front().value;
    std::vector<Scalar> parts;
    for (const auto& [value, place] : items) {
        if (value.rank() != first.rank() || value.rank() == 2)
            refuse(place, fmt::format("this is {}; a list holds only scalars, or only vectors",
                                      value.kind()));
        parts.insert(parts.end(), value.parts.begin(), value.parts.end());
    }
    parts.resize(3 * first.parts.size(), first[0].literal(0));
    return Value(parts);
}

Value component_of(const Term& term, const Value& value) {
    for (int part = 0; value.rank() > 0 && part < std::ssize(value.parts); ++part) {
        if (term.name == component_name(value.rank(), part)) return value[part];
    }
    constexpr std::array<std::string_view, 3> has{"none", "x, y and z", "xx, xy and so on to zz"};
    refuse(term.mark, fmt::format("{} is no component of {}, which has {}", term.name, value.kind(),
                                  has.at(value.rank())));
}

void require_constant(const Value& value, const Place& place, std::string_view what) {
    if (value.level() > Level::constant)
        refuse(place,
               fmt::format("{} must be constant; this changes with a field, place or time", what));
    for (const Scalar& part : value.parts) {
        if (!std::isfinite(part.node().number))
            refuse(place,
                   fmt::format("{} comes to {}; it must be finite", what, part.node().number));
    }
}

}  // namespace

Scope::Scope(Graph& graph) : graph_(graph) {
    provide("pi", Scalar{&graph, graph.literal(std::numbers::pi)});
}

void Scope::set_space(const Space& space, Store store, double first_time) {
    const Calculus& calculus =
        calculus_.emplace(graph_, space, [this, store = std::move(store)](Scalar f) {
            forbid_noise(f, "what is differentiated");
            forbid_reductions(f, "what is differentiated");
            return store(f, calling_);
        });
    Scalar least = calculus.spacing(0);
    for (int axis = 0; axis < space.dimensions(); ++axis) {
        provide(component_name(1, axis), calculus.position(axis));
        provide(fmt::format("d{}", component_name(1, axis)), calculus.spacing(axis));
        least = applied(OP_MIN, least, calculus.spacing(axis));
    }
    provide("spacing", least);
    const Scalar start{&graph_, first_time == 0 ? Graph::zero : graph_.parameter(first_time)};
    provide("t", start + Scalar{&graph_, graph_.time()});
    provide("identity", Value::made(2, [&](int n) {
                return least.literal(n % 4 == 0 && n / 4 < space.dimensions() ? 1 : 0);
            }));
}

void Scope::set_rows(std::int64_t count) {
    calculus_.emplace(graph_, Space{{{count}}},
                      [this](Scalar /*f*/) -> int { refuse_differences(calling_); });
    has_differences_ = false;
    provide("t", Scalar{&graph_, graph_.time()});
}

void Scope::provide(const std::string& name, const Value& value) { names_[name] = {value}; }

void Scope::provide(const Vocabulary& vocabulary) {
    for (const auto& [name, number] : vocabulary.numbers)
        provide(name, Scalar{&graph_, graph_.parameter(number)});
    for (const auto& [name, text] : vocabulary.formulas)
        names_[name] = {.unparsed = Place::of_argument("the definition of " + name, text)};
}

void Scope::offer(const std::string& name, const Value& value) {
    if (std::ranges::count(names_of_space, name) == 0)
        names_.emplace(name, Meaning{.value = value, .gives_way = true});
}

void Scope::claim(const std::string& name, const Place& place) const {
    require_name(name, place);
    if (std::ranges::count(names_of_space, name) > 0 || name == "pi")
        refuse(place, fmt::format("the language has its own {}; choose another name", name));
    if (has(name) && !names_.at(name).gives_way)
        refuse(place, fmt::format("the name {} is taken already; choose another", name));
}

void Scope::define(const std::string& name, const Place& place, Formula formula) {
    define(name, place, std::move(formula), {});
}

void Scope::define(const std::string& name, const Place& place, Formula formula,
                   std::function<Value(const Value&)> finish) {
    claim(name, place);
    names_[name] = {.formula = std::move(formula), .finish = std::move(finish)};
}

void Scope::define_parameter(const std::string& name, const Place& place, Formula formula) {
    const Term last = formula.terms.back();
    define(name, place, std::move(formula), [this, name, last](const Value& value) {
        require_constant(value, last.whole, "the parameter " + name);
        const int of_grid = calculus_ ? calculus_->space().dimensions() : 3;
        const int axes = last.kind == Term::Kind::list ? last.count : of_grid;
        // The components that were left out are no parameters, and stay known to be zero.
        return Value::made(value.rank(), [&](int n) {
            if (value[n].is_zero() && std::max(n / 3, n % 3) >= axes) return value[n];
            return Scalar{&graph_, graph_.parameter(value[n].node().number)};
        });
    });
}

void Scope::define_stencil(const std::string& name, const Place& place, std::vector<Tap> taps) {
    claim(name, place);
    names_[name] = {.taps = std::move(taps)};
}

// NOLINTBEGIN(misc-no-recursion): `within` limits the depth
template <class Work>
Value Scope::within(const std::string& name, const Place& use, const Work& work) {
    if (const auto first = std::ranges::find(open_, name); first != open_.end()) {
        refuse(use, fmt::format("the definition of {} is circular: {} -> {}", name,
                                fmt::join(first, open_.end(), " -> "), name));
    }
    if (std::ssize(open_) == deepest_nesting)
        refuse(use, fmt::format("definitions may use each other {} deep", deepest_nesting));
    open_.push_back(name);
    Value value = work();
    open_.pop_back();
    return value;
}

Value Scope::value_named(const std::string& name, const Place& place) {
    const auto found = names_.find(name);
    if (found == names_.end() || !found->second.taps.empty()) refuse_unknown(name, place, false);
    Meaning& meaning = found->second;
    if (meaning.value) return *meaning.value;
    return meaning.value.emplace(within(name, place, [&] {
        const Value value = value_of(meaning.unparsed ? parse(*meaning.unparsed) : meaning.formula);
        return meaning.finish ? meaning.finish(value) : value;
    }));
}

Value Scope::apply_stencil(const Call& call, const std::vector<Tap>& taps) {
    require_count(call.term, 1, 1);
    Value sum = zero_widened(Scalar{&graph_, Graph::zero}, call.any(0).rank());
    for (const Tap& tap : taps) {
        const Scalar weight = value_of(tap.weight, 0, "a weight")[0];
        calling_ = call.operands.front().place;
        sum = Value::made(sum.rank(), [&](int n) {
            return sum[n] + weight * call.calculus().shifted(call.any(0)[n], tap.cells);
        });
    }
    return sum;
}

Value Scope::call(const Term& term, std::span<const Operand> operands) {
    const Call call{term, operands, calculus_ ? &*calculus_ : nullptr, noise_streams_};
    // A user's names come first, so that a new function breaks no case.
    if (const auto own = names_.find(term.name); own != names_.end() && !own->second.taps.empty())
        return within(term.name, term.mark, [&] { return apply_stencil(call, own->second.taps); });
    const Function* function = function_named(term.name);
    if (!function) refuse_unknown(term.name, term.mark, true);
    require_count(term, function->fewest, function->most);
    calling_ = term.whole;
    Value value = function->apply(call);
    if (!is_name(term.name)) return value;
    for (const Id id : graph_.behind(value.ids(), Level::momentary)) {
        const Node& node = graph_[id];
        if (!has_differences_ && node.reads_field() && node.derivatives > 0)
            refuse_differences(term.whole);
        if (node.is_reduction() || node.operation == OP_NOISE) origins_.emplace(id, term.whole);
    }
    return value;
}

Value Scope::apply(const Term& term, std::span<const Operand> operands) try {
    switch (term.kind) {
        case Term::Kind::number: return Scalar{&graph_, graph_.literal(term.number)};
        case Term::Kind::name: return value_named(term.name, term.mark);
        case Term::Kind::list: return list_of(term, operands);
        case Term::Kind::component: return component_of(term, operands.front().value);
        default: return call(term, operands);
    }
} catch (const Graph::Full& full) {
    refuse(term.mark, full.what());
}

Value Scope::value_of(const Formula& formula) {
    std::vector<Operand> stack;
    for (const Term& term : formula.terms) {
        Value value = apply(term, std::span(stack).last(term.count));
        stack.erase(stack.end() - term.count, stack.end());
        stack.push_back({std::move(value), term.whole});
    }
    return stack.back().value;
}

Value Scope::value_of(const Formula& formula, int rank, std::string_view what) {
    Value value = zero_widened(value_of(formula), rank);
    if (value.rank() == rank) return value;
    refuse(formula.place(), fmt::format("this is {}, where {} must be {}{}", value.kind(), what,
                                        rank_name(rank), rank == 1 ? ", such as [a, b, c]" : ""));
}
// NOLINTEND(misc-no-recursion)

std::vector<double> Scope::numbers_of(const Formula& formula, int rank, std::string_view what) {
    const Value value = value_of(formula, rank, what);
    require_constant(value, formula.place(), what);
    std::vector<double> numbers(value.parts.size());
    std::ranges::transform(value.parts, numbers.begin(),
                           [](Scalar part) { return part.node().number; });
    return numbers;
}

Scalar Scope::truth_of(const Formula& formula, std::string_view what) {
    const Value value = value_of(formula);
    if (value.is_condition) return value[0];
    refuse(formula.place(), fmt::format("this is {}, where {} must be a condition, such as a > 0",
                                        value.kind(), what));
}

void Scope::forbid_noise(const Value& value, std::string_view what) const {
    for (const Id id : graph_.behind(value.ids())) {
        if (graph_[id].operation == OP_NOISE)
            refuse(
                origins_.at(id),
                fmt::format("{} cannot have noise; put that into a field's initial value", what));
    }
}

void Scope::forbid_reductions(const Value& value, std::string_view what) const {
    for (const Id id : graph_.behind(value.ids())) {
        if (!graph_[id].is_reduction()) continue;
        refuse(origins_.at(id),
               fmt::format("{} is found cell by cell, and cannot have a value of the whole grid",
                           what));
    }
}

void Scope::refuse_unknown(const std::string& name, const Place& place, bool is_call) const {
    std::vector<std::string_view> values;
    std::vector<std::string_view> callable = column_of(functions(), &Function::name);
    std::erase_if(callable, [](std::string_view word) { return !is_name(word); });
    for (const auto& [known, meaning] : names_)
        (meaning.taps.empty() ? values : callable).push_back(known);
    if (is_call) {
        for (const auto& [other, ours] : other_spellings) {
            if (other == name)
                refuse(place, fmt::format("there is no function {}; write {}", name, ours));
        }
        if (has(name)) refuse(place, fmt::format("{} is no function; a product needs its *", name));
        refuse(place, fmt::format("there is no function {}{}", name, suggestion(name, callable)));
    }
    if (std::ranges::count(callable, name) > 0)
        refuse(place, fmt::format("{0} is a function; write {0}(...)", name));
    if (has_differences_ && std::ranges::count(names_of_space, name) > 0) {
        refuse(place, calculus_ ? fmt::format("a grid in {}D has no {}",
                                              calculus_->space().dimensions(), name)
                                : fmt::format("the grid's own numbers cannot depend on {}", name));
    }
    constexpr std::size_t most_listed = 30;
    const std::string slip = suggestion(name, values);
    refuse(place, fmt::format("unknown name {}{}", name,
                              slip.empty() && values.size() <= most_listed
                                  ? "; it may be " + alternatives(values)
                                  : slip));
}

}  // namespace whorl::expr

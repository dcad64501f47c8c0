#include "grains/script/formula.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "core/text.h"
#include "grains/fault.h"

namespace whorl::grains {
namespace {

using Operation = Formula::Operation;
using Kind = Operation::Kind;

struct Operator {
    std::string_view sign;
    int precedence;
    double (*apply)(double, double);
};

constexpr double truth(bool holds) { return holds ? 1 : 0; }

/// The longer signs first.
constexpr auto binary_operators = std::to_array<Operator>({
    {"||", 1, [](double a, double b) { return truth(a != 0 || b != 0); }},
    {"|^", 1, [](double a, double b) { return truth((a != 0) != (b != 0)); }},
    {"&&", 2, [](double a, double b) { return truth(a != 0 && b != 0); }},
    {"==", 3, [](double a, double b) { return truth(a == b); }},
    {"!=", 3, [](double a, double b) { return truth(a != b); }},
    {"<=", 4, [](double a, double b) { return truth(a <= b); }},
    {">=", 4, [](double a, double b) { return truth(a >= b); }},
    {"<", 4, [](double a, double b) { return truth(a < b); }},
    {">", 4, [](double a, double b) { return truth(a > b); }},
    {"+", 5, [](double a, double b) { return a + b; }},
    {"-", 5, [](double a, double b) { return a - b; }},
    {"*", 6, [](double a, double b) { return a * b; }},
    {"/", 6, [](double a, double b) { return a / b; }},
    {"%", 6, [](double a, double b) { return std::fmod(a, b); }},
    {"^", 7, [](double a, double b) { return std::pow(a, b); }},
});

constexpr auto unary_operators = std::to_array<Operator>({
    {"-", 8, [](double a, double /*none*/) { return -a; }},
    {"+", 8, [](double a, double /*none*/) { return a; }},
    {"!", 8, [](double a, double /*none*/) { return truth(a == 0); }},
});

struct Function {
    std::string_view name;
    Kind kind;
    std::size_t operands = 0;
    double (*apply)(double, double) = nullptr;
};

double round_halves_up(double a) { return a - std::floor(a) < 0.5 ? std::floor(a) : std::ceil(a); }

template <double (*Apply)(double)>
constexpr Function of_one(std::string_view name) {
    return {name, Kind::unary, 1, [](double a, double /*none*/) { return Apply(a); }};
}

constexpr auto functions = std::to_array<Function>({
    of_one<std::sqrt>("sqrt"),
    of_one<std::exp>("exp"),
    of_one<std::log>("ln"),
    of_one<std::log10>("log"),
    of_one<std::fabs>("abs"),
    of_one<std::sin>("sin"),
    of_one<std::cos>("cos"),
    of_one<std::tan>("tan"),
    of_one<std::asin>("asin"),
    of_one<std::acos>("acos"),
    of_one<std::atan>("atan"),
    of_one<std::ceil>("ceil"),
    of_one<std::floor>("floor"),
    of_one<round_halves_up>("round"),
    {"atan2", Kind::binary, 2, [](double a, double b) { return std::atan2(a, b); }},
    {"random", Kind::call, 3},
    {"normal", Kind::call, 3},
    {"ramp", Kind::call, 2},
    {"vdisplace", Kind::call, 2},
    {"swiggle", Kind::call, 3},
    {"cwiggle", Kind::call, 3},
    {"count", Kind::of_group},
    {"mass", Kind::of_group},
    {"ke", Kind::of_group},
    {"xcm", Kind::of_group},
    {"vcm", Kind::of_group},
    {"fcm", Kind::of_group},
    {"bound", Kind::of_group},
    {"gmask", Kind::of_group},
    {"rmask", Kind::of_group},
});

/// Dijkstra's shunting yard.
class Parser {
public:
    explicit Parser(std::string_view text) : text_(text), rest_(text) {}

    std::vector<Operation> parse() && {
        bool wants_operand = true;
        while (!(rest_ = trimmed(rest_)).empty()) {
            wants_operand = wants_operand ? !take_operand() : take_operator();
        }
        if (wants_operand) refuse("a value is missing at its end");
        release_down_to(0);
        if (!waiting_.empty()) refuse(fmt::format("a {} is missing", waiting_.back().closer));
        return std::move(program_);
    }

private:
    /// An operator, or an open bracket with what is to be done when it closes.
    struct Waiting {
        std::optional<Operation> operation;
        int precedence = -1;
        char closer = 0;
        std::size_t operands = 1;
    };

    [[noreturn]] void refuse(std::string_view cause) const {
        fault("in the formula '{:.200}', {}", text_, cause);
    }

    bool take(std::string_view sign) {
        if (!rest_.starts_with(sign)) return false;
        rest_.remove_prefix(sign.size());
        return true;
    }

    void wait(Waiting waiting) {
        if (waiting_.size() == deepest_formula) {
            refuse(
                fmt::format("brackets and signs may be nested {} deep at most", deepest_formula));
        }
        waiting_.push_back(std::move(waiting));
    }

    void release_down_to(int precedence) {
        for (; !waiting_.empty() && waiting_.back().precedence >= precedence; waiting_.pop_back()) {
            program_.push_back(*waiting_.back().operation);
        }
    }

    /// Whether a whole operand was taken, and not just what opens one.
    bool take_operand() {
        for (const auto& [sign, precedence, apply] : unary_operators) {
            if (!take(sign)) continue;
            wait({Operation{Kind::unary, std::string(sign), 0, apply, 1}, precedence});
            return false;
        }
        if (take("(")) {
            wait({.operation = {}, .closer = ')'});
            return false;
        }
        const std::string word = take_word();
        if (const auto number = parse_real(word); number && std::isfinite(*number)) {
            program_.push_back({.number = *number});
            return true;
        }
        if (word.empty() || word.front() <= '9') {
            refuse(fmt::format("a value must stand at '{}{:.20}'", word, rest_));
        }
        if (take("(")) return take_function(word);
        if (take("[")) {
            wait({.operation = Operation{.kind = Kind::element, .name = word, .operands = 1},
                  .closer = ']'});
            return false;
        }
        program_.push_back({Kind::name, word});
        return true;
    }

    /// A name, or a number with the sign of its exponent.
    std::string take_word() {
        const bool is_number = rest_.front() <= '9';
        std::size_t end = 0;
        for (; end < rest_.size(); ++end) {
            const char c = rest_[end];
            const bool in_exponent = end > 0 && (rest_[end - 1] == 'e' || rest_[end - 1] == 'E');
            const bool is_of_number = c == '.' || (in_exponent && (c == '-' || c == '+'));
            if (!is_name_letter(c) && !(is_number && is_of_number)) break;
        }
        const std::string_view word = rest_.substr(0, end);
        rest_.remove_prefix(end);
        return std::string(word);
    }

    bool take_function(const std::string& name) {
        const auto* function = std::ranges::find(functions, name, &Function::name);
        if (function == functions.end()) {
            const auto names = column_of(functions, &Function::name);
            refuse(fmt::format("the function {} is not supported{}; use {}", name,
                               suggestion(name, names), alternatives(names)));
        }
        Operation operation{function->kind, name, 0, function->apply, function->operands};
        if (function->kind != Kind::of_group) {
            wait({.operation = operation, .closer = ')'});
            return false;
        }
        const std::size_t end = rest_.find(')');
        if (end == std::string_view::npos) refuse("a ) is missing");
        for (const std::string_view word : split(rest_.substr(0, end), ',')) {
            operation.words.emplace_back(trimmed(word));
        }
        rest_.remove_prefix(end + 1);
        program_.push_back(operation);
        return true;
    }

    void check_operands(bool are_right) const {
        if (are_right) return;
        const Operation& operation = *waiting_.back().operation;
        refuse(fmt::format("{} takes {} in its brackets", operation.name, operation.operands));
    }

    /// Whether an operand must follow.
    bool take_operator() {
        for (const auto& [sign, precedence, apply] : binary_operators) {
            if (!take(sign)) continue;
            release_down_to(precedence);
            wait({Operation{Kind::binary, std::string(sign), 0, apply, 2}, precedence});
            return true;
        }
        release_down_to(0);
        if (!waiting_.empty() && waiting_.back().operation && take(",")) {
            check_operands(++waiting_.back().operands <= waiting_.back().operation->operands);
            return true;
        }
        if (waiting_.empty() || !take({&waiting_.back().closer, 1})) {
            refuse(fmt::format("an operator must stand at '{:.20}'", rest_));
        }
        if (auto& operation = waiting_.back().operation) {
            if (operation->kind == Kind::element && operation->operands == 1 && take("[")) {
                operation->operands = waiting_.back().operands = 2;
                return true;
            }
            check_operands(operation->operands == waiting_.back().operands);
            program_.push_back(*operation);
        }
        waiting_.pop_back();
        return false;
    }

    std::string_view text_, rest_;
    std::vector<Waiting> waiting_;
    std::vector<Operation> program_;
};

double result_of(const Operation& operation, std::span<const double> operands, Scope& scope) {
    switch (operation.kind) {
        case Kind::number: return operation.number;
        case Kind::name: return scope.value(operation.name);
        case Kind::element: return scope.element(operation.name, operands);
        case Kind::call: return scope.call(operation.name, operands);
        case Kind::of_group: return scope.of_group(operation.name, operation.words);
        default: return operation.apply(operands.front(), operands.back());
    }
}

class NoNames final : public Scope {
public:
    double value(const std::string& name) override {
        fault(
            "in a condition, the word {0} can only be compared by == or !=; for its value write "
            "${{{0}}} or $({0})",
            name);
    }
    double element(const std::string& name, std::span<const double> /*indices*/) override {
        return value(name);
    }
    double call(const std::string& name, std::span<const double> /*arguments*/) override {
        return value(name);
    }
    double of_group(const std::string& name, std::span<const std::string> /*words*/) override {
        return value(name);
    }
};

/// With 1 or 0 for each comparison that has a word on either side.
std::string with_words_compared(std::string text) {
    constexpr const char* signs = " \t()=!<>&|";
    for (std::size_t at = 1; (at = text.find('=', at + 1)) != std::string::npos;) {
        if (at < 2 || (text[at - 1] != '=' && text[at - 1] != '!')) continue;
        const std::size_t left_end = text.find_last_not_of(" \t", at - 2) + 1;
        const std::size_t begin = left_end == 0 ? 0 : text.find_last_of(signs, left_end - 1) + 1;
        const std::size_t right_begin =
            std::min(text.find_first_not_of(" \t", at + 1), text.size());
        const std::size_t end = std::min(text.find_first_of(signs, right_begin), text.size());
        const std::string left = text.substr(begin, left_end - begin);
        const std::string right = text.substr(right_begin, end - right_begin);
        const auto is_word = [](const std::string& side) { return side.front() > '9'; };
        if (left.empty() || right.empty() || (!is_word(left) && !is_word(right))) continue;
        text.replace(begin, end - begin, (left == right) == (text[at - 1] == '=') ? "1" : "0");
        at = begin;
    }
    return text;
}

}  // namespace

Formula::Formula(std::string_view text) : text_(text), program_(Parser(text).parse()) {}

double Formula::evaluate(Scope& scope) const {
    std::array<double, 2 * deepest_formula + 2> stack;  // a waiting call has two operands at most
    std::size_t size = 0;
    for (const Operation& operation : program_) {
        size -= operation.operands;
        const double result = result_of(operation, {&stack[size], operation.operands}, scope);
        if (!std::isfinite(result)) {
            fault<BadValue>("in the formula '{:.200}', {} gives {}", text_, operation.name, result);
        }
        stack[size++] = result;
    }
    return stack.front();
}

bool condition_holds(std::string_view condition) {
    NoNames scope;
    return Formula(with_words_compared(std::string(condition))).evaluate(scope) != 0;
}

}  // namespace whorl::grains

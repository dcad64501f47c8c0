#include "expr/code.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>
#include <string_view>

namespace whorl::expr {
namespace {

#define AS_NAME(name, formula) #name,
constexpr auto operation_names = std::to_array<std::string_view>({EACH_OPERATION(AS_NAME)});
#undef AS_NAME

}  // namespace

/// A product that has one use becomes part of it, if that is a sum.
bool Coder::is_fused(Id id) const {
    return graph_[id].operation == OP_MULTIPLY && graph_[id].level > Level::constant &&
           uses_.at(id) == 1;
}

std::string Coder::constant(Id id, bool is_inverted) {
    const double number = is_inverted ? 1 / graph_[id].number : graph_[id].number;
    if (graph_[id].level == Level::literal && std::isfinite(number))
        return fmt::format("splat(SCALAR({:a}))", number);
    const int next = first_constant_ + static_cast<int>(constants_.size());
    const auto [known, is_new] = constant_numbers_.emplace(std::pair(id, is_inverted), next);
    if (is_new) constants_.push_back(number);
    return fmt::format("CONSTANT({})", known->second);
}

std::string Coder::operand(Id id) {
    if (id == no_node) return "splat(0)";
    return graph_[id].level <= Level::constant ? constant(id, false)
                                               : fmt::format("v{}", variables_.at(id));
}

std::string Coder::fused_sum(const Node& node) {
    const bool is_second = is_fused(node.operands[1]);
    const Node& product = graph_[node.operands[is_second ? 1 : 0]];
    const std::array parts{operand(product.operands[0]), operand(product.operands[1]),
                           operand(node.operands[is_second ? 0 : 1])};
    const std::string_view sign = node.operation == OP_SUBTRACT ? "-" : "";
    return fmt::format("fma({}{}, {}, {}{})", is_second ? sign : "", parts[0], parts[1],
                       is_second ? "" : sign, parts[2]);
}

std::string Coder::formula_of(Id id) {
    const Node& node = graph_[id];
    const auto [a, b, c] = node.operands;
    switch (node.operation) {
        case OP_TIME: return "TIME";
        case OP_CELL: return fmt::format("CELL({})", node.index);
        case OP_ENTRY: return fmt::format("ENTRY({}, {})", node.index, node.entry);
        case OP_TAP: return fmt::format("TAP({}, {})", node.index, fmt::join(node.offset, ", "));
        case OP_ADD:
        case OP_SUBTRACT:
            if (is_fused(a) || is_fused(b)) return fused_sum(node);
            break;
        case OP_DIVIDE:
            if (graph_[b].level > Level::constant) break;
            return fmt::format("{}", fmt::join(std::array{operand(a), constant(b, true)}, " * "));
        default: break;
    }
    return fmt::format("do_{}({})", operation_names.at(node.operation),
                       fmt::join(std::array{operand(a), operand(b), operand(c)}, ", "));
}

std::string Coder::statements(const std::map<int, Id>& results) {
    uses_.clear();
    variables_.clear();
    std::vector<Id> roots;
    for (const auto& [number, id] : results) ++uses_[roots.emplace_back(id)];
    std::vector<Id> ids = graph_.behind(roots, Level::momentary);
    std::erase_if(ids, [&](Id id) { return graph_[id].level <= Level::constant; });
    for (const Id id : ids) {
        for (const Id used : graph_[id].operands) ++uses_[used];
    }
    std::string text;
    for (const Id id : ids) {
        text += fmt::format("const real v{} = {}; ", variables_.size(), formula_of(id));
        variables_.emplace(id, variables_.size());
    }
    for (const auto& [number, id] : results)
        text += fmt::format("RESULT({}, {}); ", number, operand(id));
    return text;
}

}  // namespace whorl::expr

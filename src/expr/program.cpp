#include "expr/program.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "core/error.h"

namespace whorl::expr {
namespace {

/// Each node after its operands, and as late as may be, so that few values wait at once.
std::vector<Id> depth_first(const Graph& graph, Id root) {
    std::vector<Id> order;
    std::set<Id> done;
    std::vector<Id> path{root};
    while (!path.empty()) {
        const Node& node = graph[path.back()];
        Id next = no_node;
        for (const Id operand : node.operands) {
            if (node.level == Level::varying && !done.contains(operand))
                next = std::max(next, operand);
        }
        if (next != no_node) {
            path.push_back(next);
            continue;
        }
        done.insert(order.emplace_back(path.back()));
        path.pop_back();
    }
    return order;
}

void add_reading(const Node& node, Instruction head, const Space& space, const Addresses& addresses,
                 std::vector<Instruction>& instructions) {
    const auto place_at = [&](const grid::Offset& offset) {
        double place = addresses.fields.at(node.index);
        for (std::size_t axis = 0; axis < 3; ++axis)
            place += offset[axis] * addresses.strides[axis];
        return place;
    };
    if (node.entry == VALUE) {
        head.operation = OP_TAP;
        head.place = place_at(node.offset);
        return instructions.push_back(head);
    }
    const std::vector<grid::Difference> terms = grid::differences_of(node.entry, space.order);
    head.number = grid::scale_of(node.entry, space.order, space.spacing());
    head.count = static_cast<int>(terms.size());
    instructions.push_back(head);
    for (const auto& [weight, to, from] : terms)
        instructions.push_back({OP_ENTRY, 0, 0, 0, 0, 0, weight, place_at(to), place_at(from)});
}

}  // namespace

Program program_for(const Graph& graph, Id root, const Space& space, const Addresses& addresses,
                    const std::function<double(Id)>& number_of) {
    const std::vector<Id> order = depth_first(graph, root);
    const auto operands_of = [&](Id id) {
        return graph[id].level == Level::varying ? graph[id].operands : Node().operands;
    };
    std::map<Id, Id> last_user;
    for (const Id id : order) {
        for (const Id operand : operands_of(id)) last_user[operand] = id;
    }
    Program program;
    std::map<Id, int> held{{no_node, 0}};
    std::set<int> idle{0};
    for (const Id id : order) {
        const Node& node = graph[id];
        const auto [a, b, c] = operands_of(id);
        for (const Id operand : {a, b, c}) {
            if (operand != no_node && last_user[operand] == id) idle.insert(held[operand]);
        }
        if (idle.empty()) idle.insert(program.registers++);
        held[id] = idle.extract(idle.begin()).value();
        Instruction instruction{node.operation, held[id], held[a], held[b], held[c],
                                node.index,     0,        0,       0};
        if (node.level < Level::varying) {
            instruction.operation = OP_LITERAL;
            instruction.number = number_of(id);
        }
        if (node.reads_field()) {
            add_reading(node, instruction, space, addresses, program.instructions);
        } else {
            program.instructions.push_back(instruction);
        }
    }
    if (program.registers > MOST_REGISTERS) {
        throw InputError(fmt::format("a formula keeps {} values for later use; it may keep {}",
                                     program.registers, int{MOST_REGISTERS}));
    }
    return program;
}

std::string spelt_out(const Program& program) {
    std::string text =
        fmt::format("#define REGISTER_COUNT {}\n#define SPELT_PROGRAM", program.registers);
    for (std::size_t n = 0; n < program.instructions.size(); ++n) {
        const Instruction& order = program.instructions[n];
        const std::size_t terms = order.operation == OP_ENTRY ? order.count : 0;
        for (const Instruction& term : std::span(program.instructions).subspan(n + 1, terms))
            text +=
                fmt::format(" TERM({:a}, {:a}, {:a})", term.number, term.place, term.other_place);
        text += fmt::format(" ORDER({}, {}, {}, {}, {}, {}, {}, {:a})", n, order.operation,
                            order.result, order.a, order.b, order.c,
                            order.operation == OP_CELL ? order.count : 0, order.place);
        n += terms;
    }
    return text + '\n';
}

}  // namespace whorl::expr

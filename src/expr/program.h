// A formula as instructions for kernels/interpreter.h.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "expr/graph.h"
#include "expr/space.h"

namespace whorl::expr {

/// Where fields lie in one memory, counted in numbers.
struct Addresses {
    std::vector<double> fields;  ///< of each one's first cell
    std::array<double, 3> strides{};
};

struct Program {
    std::vector<Instruction> instructions;
    int registers = 1;
};

/// `number_of` is asked for what does not vary from cell to cell. Throws InputError if the program
/// needs more than MOST_REGISTERS.
Program program_for(const Graph& graph, Id root, const Space& space, const Addresses& addresses,
                    const std::function<double(Id)>& number_of);

/// The macros by which a compiler knows all of it but its instructions' numbers.
std::string spelt_out(const Program& program);

}  // namespace whorl::expr

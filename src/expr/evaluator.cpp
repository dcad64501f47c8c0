#include "expr/evaluator.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "device/capacity.h"
#include "expr/arithmetic.h"
#include "grid/tiling.h"

namespace whorl::expr {
namespace {

constexpr int groups_per_unit = 16;

/// Along a volume's axes. A location's own come last axis first.
std::array<double, 3> strides_of(const Location& location, const Space& space) {
    std::array<double, 3> strides{};
    std::copy(location.strides.rbegin(), location.strides.rend(), strides.begin());
    return space.turned(strides);
}

double first_number_of(const Location& location) {
    return static_cast<double>(location.offset) / location.bytes;
}

}  // namespace

Evaluator::Evaluator(device::Device& device, const Graph& graph, Space space, const Patch& block,
                     Ranks& ranks)
    : device_(device),
      graph_(graph),
      space_(std::move(space)),
      block_(block),
      ranks_(ranks),
      summaries_(device, static_cast<std::size_t>(groups_per_unit) * device.properties().units) {}

void Evaluator::look_at(const std::vector<Location>& fields, double time) {
    addresses_.fields.clear();
    for (const Location& field : fields) {
        addresses_.fields.push_back(first_number_of(field));
        if (field.memory) fields_ = field;
    }
    addresses_.strides = strides_of(fields_, space_);
    time_ = time;
    reductions_.clear();
}

Sampling Evaluator::all_cells() const {
    return {{{0, 1, block_.length(0)}, {0, 1, block_.length(1)}, {0, 1, block_.length(2)}}};
}

const Evaluator::Kernel& Evaluator::interpreter_with(int registers) {
    // A GPU sets memory aside for the registers of all items that it could run.
    const auto count = static_cast<int>(std::bit_ceil<unsigned>(std::max(registers, 32)));
    if (!kernels_.contains(count)) {
        const device::BuildOptions options{.groups_per_unit = 6,
                                           .defines = {{"REGISTER_COUNT", count}}};
        kernels_.emplace(count,
                         Kernel(*device_.build(kernels::expr_interpreter, options), "interpret"));
    }
    return kernels_.at(count);
}

const Evaluator::Kernel& Evaluator::kernel_for(const Program& program, const Errand& errand,
                                               double cells) {
    constexpr int longest_spelt = 2000;
    if (device_.properties().backend == device::Backend::cpu || errand.length > longest_spelt)
        return interpreter_with(program.registers);
    const std::string macros = fmt::format("{}#define ENDING {}\n#define READS_FLOATS {}\n",
                                           spelt_out(program), errand.ending, errand.reads_floats);
    Spelt& spelt = spelt_[macros];
    spelt.work += cells * errand.length;
    if (!spelt.kernel && spelt.work > patience_) {
        spelt.module.emplace("formula", macros + std::string(kernels::expr_interpreter.source()));
        spelt.kernel.emplace(
            *device_.build(spelt.module->module(), {.groups_per_unit = 4, .defines = {}}),
            "interpret");
    }
    return spelt.kernel ? *spelt.kernel : interpreter_with(program.registers);
}

int Evaluator::launch(Id formula, const Sampling& cells, int ending, const Location& to) {
    const Program program =
        program_for(graph_, formula, space_, addresses_, [&](Id id) { return number(id); });
    if (!instructions_ || instructions_->size() < program.instructions.size())
        instructions_.emplace(device_, 2 * program.instructions.size());
    instructions_->write(program.instructions);

    const Sampling combs = space_.turned(cells);
    const Patch::Corner corner = space_.turned(block_.low);
    const std::array<double, 3> apart = strides_of(to, space_);
    Errand errand{{},
                  {},
                  static_cast<int>(program.instructions.size()),
                  fields_.bytes == sizeof(float) ? 1 : 0,
                  ending,
                  1024};
    Picks read{};
    Picks written{first_number_of(to), {apart[0], apart[1], apart[2]}, {}};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        errand.first_cell[axis] = static_cast<int>(corner[axis] + combs[axis].first);
        errand.cell_steps[axis] = static_cast<int>(combs[axis].stride);
        read.first += static_cast<double>(combs[axis].first) * addresses_.strides[axis];
        read.steps[axis] = static_cast<double>(combs[axis].stride) * addresses_.strides[axis];
        read.counts[axis] = static_cast<int>(combs[axis].count);
    }
    const int pieces =
        grid::parts(read.counts[0], errand.piece_width) * read.counts[1] * read.counts[2];
    const int groups = std::min(pieces, static_cast<int>(summaries_.size()));
    const auto untyped = [&](const device::Memory* memory) {
        return device::Untyped(memory ? *memory : summaries_.memory());
    };
    kernel_for(program, errand, 1.0 * read.counts[0] * read.counts[1] * read.counts[2])(
        groups, errand, read, written, *instructions_, untyped(fields_.memory), untyped(to.memory),
        summaries_);
    return groups;
}

Summary Evaluator::summary_of(Id formula, int ending) {
    const int groups = launch(formula, all_cells(), ending, {});
    return ranks_.reduce(merged(summaries_.read(0, groups)),
                         [](const Summary& a, const Summary& b) {
                             return merged(std::array{a, b});
                         });
}

void Evaluator::reduce(std::span<const Id> formulas) {
    std::map<Id, Summary> extremes;
    for (const Id id : graph_.all_behind({formulas.begin(), formulas.end()})) {
        if (!graph_[id].is_reduction() || reductions_.contains(id)) continue;
        const Id of = graph_[id].index;
        if (graph_[id].operation == OP_SUM) {
            reductions_.emplace(id, sum_in(summary_of(of, TO_SUM)));
            continue;
        }
        if (!extremes.contains(of)) extremes.emplace(of, summary_of(of, TO_EXTREMES));
        // Which of two zeros came first is a matter of order.
        reductions_[id] =
            0.0 + (graph_[id].operation == OP_LEAST ? extremes[of].least : extremes[of].greatest);
    }
}

double Evaluator::number(Id formula) const {
    if (graph_[formula].level <= Level::constant) return graph_[formula].number;
    std::map<Id, double> known{{no_node, 0}};
    for (const Id id : graph_.behind(formula, Level::momentary)) {
        const Node& node = graph_[id];
        const auto [a, b, c] = node.operands;
        if (node.level <= Level::constant) {
            known[id] = node.number;
        } else if (a == no_node) {
            known[id] = node.operation == OP_TIME ? time_ : reductions_.at(id);
        } else {
            known[id] = result_of(node.operation, {known[a], known[b], known[c]});
        }
    }
    return known[formula];
}

Location Evaluator::packed(Id formula, const Sampling& cells) {
    const std::int64_t plane = cells[0].count * cells[1].count;
    device::make_room(device_, packed_, plane * cells[2].count, "the values of a formula");
    Location location{.memory = &packed_.memory(), .strides = {plane, cells[0].count, 1}};
    launch(formula, cells, TO_DOUBLES, location);
    return location;
}

std::vector<double> Evaluator::values(Id formula, const Sampling& cells) {
    const auto count = static_cast<std::size_t>(cells[0].count * cells[1].count * cells[2].count);
    if (count > 0) packed(formula, cells);
    return packed_.read(0, count);
}

void Evaluator::store(Id formula, const Location& to) {
    const int of_numbers = to.bytes == sizeof(float) ? TO_FLOATS : TO_DOUBLES;
    launch(formula, all_cells(), to.bytes == 1 ? TO_BYTES : of_numbers, to);
}

}  // namespace whorl::expr

#include "equations/modules.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>

#include "core/error.h"
#include "expr/code.h"
#include "mhd/model.h"

namespace whorl::embedded {
std::string_view equations_stage_source();
std::string_view equations_with_mhd_source();
}  // namespace whorl::embedded

namespace whorl::equations {
namespace {

constexpr int corner_constants = 3;
constexpr unsigned entry_bits = (1U << ENTRY_COUNT) - 1;
/// With more, a core does better to differentiate runs of vectors, a field at a time.
constexpr int most_light_entries = 40;

/// As FIELD_BITS in kernels/written.h.
std::vector<unsigned> field_bits(const System& system, const Formulas& results, Id limit,
                                 bool assigns) {
    std::vector<unsigned> bits(system.fields.size());
    std::vector<Id> roots{limit == expr::no_node ? expr::Graph::zero : limit};
    for (const auto& [field, formula] : results) {
        bits[field] = 1U << ENTRY_COUNT | (assigns ? 0 : 1U << VALUE);
        roots.push_back(formula);
    }
    for (const Id id : system.graph.behind(roots)) {
        const expr::Node& node = system.graph[id];
        if (node.operation == OP_ENTRY) bits[node.index] |= 1U << node.entry | 1U << VALUE;
    }
    return bits;
}

/// Each field's column along z, and its open mixed derivatives, outlast the point. The rest is a
/// guess that has kept the examples from spilling.
int live_values_of(const std::vector<unsigned>& bits, int order, std::string_view code) {
    constexpr int most_for_formulas = 16;
    int values = std::min(static_cast<int>(std::ranges::count(code, '=')) / 8, most_for_formulas);
    for (const unsigned of_field : bits) {
        const int open_sums = std::popcount(of_field >> MIXED & 3U);
        if ((of_field & entry_bits) > 1) values += order + open_sums * order / 2;
        values += std::popcount(of_field & entry_bits);
    }
    return values;
}

struct Writer {
    [[nodiscard]] WrittenStage write(const Formulas& results, Id limit, bool assigns) const {
        const bool with_mhd = problem != nullptr && !assigns;
        expr::Coder coder(system.graph, corner_constants);
        const std::string rates = coder.statements(results);
        const std::string limits = limit == expr::no_node ? "" : coder.statements({{0, limit}});
        if (std::ssize(coder.constants()) > most_constants) {
            throw InputError(located(
                {name}, fmt::format("the equations have {} different constants that depend on "
                                    "parameters; they may have {}",
                                    coder.constants().size(), most_constants)));
        }
        std::vector<double> constants(corner_constants);
        constants.insert(constants.end(), coder.constants().begin(), coder.constants().end());
        // An even number of floats leaves no padding after them.
        constants.resize(constants.size() + constants.size() % 2);

        const std::vector<unsigned> bits = field_bits(system, results, limit, assigns);
        int entries = 0;
        int absent = 0;
        for (int field = 0; field < system.end(); ++field) {
            entries += std::popcount(bits[field] & entry_bits);
            if (system.fields[field].slot < 0) absent |= 1 << field;
        }
        std::string text = fmt::format(
            "#define FIELD_COUNT {}\n#define HALF_ORDER {}\n#define DIMENSIONS {}\n#define "
            "CONSTANT_COUNT {}\n"
            "#define ASSIGNS {:d}\n#define ABSENT_FIELDS {}\n#define FIELD_BITS {{{}}}\n#define "
            "RATES {}\n#define LIMIT {}\n",
            system.end(), system.space.order / 2, system.space.dimensions(), constants.size(),
            assigns, absent, fmt::join(bits, ", "), rates, limits);
        if (system.precision == Precision::float32) text += "#define SINGLE_PRECISION\n";
        if (with_mhd)
            text += fmt::format("#define SWITCHES {}\n", mhd::model_of(*problem).switches);
        if (!with_mhd && entries <= most_light_entries) text += "#define IS_LIGHT\n";
        text +=
            with_mhd ? embedded::equations_with_mhd_source() : embedded::equations_stage_source();
        return {std::make_unique<device::WrittenModule>("equations_stage", std::move(text)),
                system.precision, std::move(constants), with_mhd ? MHD_MEASURES + 1 : 1,
                live_values_of(bits, system.space.order, rates + limits)};
    }

    const System& system;
    const mhd::Problem* problem;
    const std::string& name;
};

template <class Number>
std::vector<std::byte> bytes_as(const std::vector<double>& numbers) {
    const std::vector<Number> converted(numbers.begin(), numbers.end());
    const auto bytes = std::as_bytes(std::span(converted));
    return {bytes.begin(), bytes.end()};
}

}  // namespace

std::vector<std::byte> WrittenStage::model(const Patch::Corner& corner) const {
    std::vector<double> numbers = constants;
    std::ranges::copy(corner, numbers.begin());
    return precision == Precision::float32 ? bytes_as<float>(numbers) : bytes_as<double>(numbers);
}

Modules::Modules(const System& system, const mhd::Problem* problem, const std::string& name)
    : stage(Writer{system, problem, name}.write(system.rates, system.limit, false)) {
    for (const Formulas& pass : system.passes)
        passes.push_back(Writer{system, problem, name}.write(pass, expr::no_node, true));
}

}  // namespace whorl::equations

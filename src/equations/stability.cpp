#include "equations/stability.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <valarray>

#include "expr/arithmetic.h"

namespace whorl::equations {
namespace {

/// For each evolved field, how much a value can change with a ripple of unit height in that.
using Gains = std::valarray<double>;

/// The same cells for any number of ranks.
Sampling probes_in(const System& system, const Patch& block) {
    const std::int64_t most = std::array{1024, 48, 12}.at(system.space.dimensions() - 1);
    Sampling probes;
    for (int axis = 0; axis < system.space.dimensions(); ++axis) {
        const std::int64_t stride = (system.space.mesh[axis].cells + most - 1) / most;
        const std::int64_t first = (stride - block.low[axis] % stride) % stride;
        probes[axis] = {first, stride, (block.length(axis) - first + stride - 1) / stride};
    }
    return probes;
}

/// Over plane waves that run along the diagonal.
double gain_of(int entry, const expr::Space& space) {
    if (entry == VALUE) return 1;
    constexpr int waves = 32;
    double most = 0;
    for (int wave = 1; wave <= waves; ++wave) {
        const auto phasor = [&](const grid::Offset& at) {
            return std::polar(1.0, std::numbers::pi * wave / waves * (at[0] + at[1] + at[2]));
        };
        std::complex<double> sum;
        for (const auto& [weight, to, from] : grid::differences_of(entry, space.order))
            sum += weight * (phasor(to) - phasor(from));
        most = std::max(most, std::abs(sum));
    }
    return most * grid::scale_of(entry, space.order, space.spacing());
}

double slope_of(Operation operation, std::array<double, 3> operands, std::size_t which) {
    if (operation >= OP_FLOOR || (operation == OP_IF && which == 0)) return 0;
    if (operation <= OP_SUBTRACT) return 1;
    const double value = expr::result_of(operation, operands);
    const double nudge = 1e-7 * (operands[which] == 0 ? 1 : operands[which]);
    operands[which] += nudge;
    const double slope = std::abs((expr::result_of(operation, operands) - value) / nudge);
    return std::isfinite(slope) ? slope : 0;
}

/// Of a matrix without negative entries, by the growth of its powers.
double spectral_radius(const std::map<int, Gains>& rows, std::size_t size) {
    constexpr int rounds = 24;
    Gains vector(1.0, size);
    double log_growth = 0;
    for (int round = -rounds; round < rounds; ++round) {
        Gains next(size);
        for (const auto& [field, row] : rows) next[field] = (row * vector).sum();
        if (next.max() == 0) return 0;
        if (round >= 0) log_growth += std::log(next.max());
        vector = next / next.max();
    }
    return std::exp(log_growth / rounds);
}

class Probe {
public:
    Probe(const System& system, expr::Evaluator& evaluator, const Sampling& cells)
        : system_(system),
          values_(system.graph.size()),
          gains_(system.graph.size(), Gains(system.first_auxiliary)) {
        std::vector<Id> roots;
        for (const auto& [field, formula] : system.rates) roots.push_back(formula);
        for (const Formulas& pass : system.passes) {
            for (const auto& [field, formula] : pass) roots.push_back(formula);
        }
        for (const Id id : system.graph.behind(roots, expr::Level::varying)) {
            const expr::Node& node = system.graph[id];
            if (node.level < expr::Level::varying) {
                values_[id] = evaluator.number(id);
                continue;
            }
            varying_.push_back(id);
            if (node.operands[0] == expr::no_node)
                leaves_[id] = {evaluator.values(id, cells),
                               node.reads_field() ? gain_of(node.entry, system.space) : 0};
        }
    }

    double fastest_rate_at(std::size_t cell) {
        for (const Id id : varying_) leaves_.contains(id) ? read(id, cell) : work_out(id);
        std::map<int, Gains> rows;
        for (const auto& [field, formula] : system_.rates) rows.emplace(field, gains_[formula]);
        return spectral_radius(rows, system_.first_auxiliary);
    }

private:
    struct Leaf {
        std::vector<double> values;
        double gain = 0;
    };

    void read(Id id, std::size_t cell) {
        const expr::Node& node = system_.graph[id];
        const Leaf& leaf = leaves_.at(id);
        values_[id] = leaf.values[cell];
        if (!node.reads_field()) return;
        if (node.index < system_.first_auxiliary) {
            gains_[id][node.index] = leaf.gain;
        } else {
            gains_[id] = leaf.gain * gains_[system_.auxiliaries.at(node.index)];
        }
    }

    void work_out(Id id) {
        const expr::Node& node = system_.graph[id];
        const std::size_t count = 3 - std::ranges::count(node.operands, expr::no_node);
        std::array<double, 3> operands{};
        for (std::size_t n = 0; n < count; ++n) operands[n] = values_[node.operands[n]];
        values_[id] = expr::result_of(node.operation, operands);
        gains_[id] = 0;
        for (std::size_t n = 0; n < count; ++n) {
            if (system_.graph[node.operands[n]].has_field)
                gains_[id] += slope_of(node.operation, operands, n) * gains_[node.operands[n]];
        }
    }

    const System& system_;
    std::vector<Id> varying_;
    std::map<Id, Leaf> leaves_;
    std::vector<double> values_;
    std::vector<Gains> gains_;
};

}  // namespace

double stable_dt(const System& system, expr::Evaluator& evaluator, const Patch& block,
                 Ranks& ranks) {
    const Sampling cells = probes_in(system, block);
    Probe probe(system, evaluator, cells);
    double fastest = 0;
    for (std::int64_t cell = 0; cell < cells[0].count * cells[1].count * cells[2].count; ++cell)
        fastest = std::max(fastest, probe.fastest_rate_at(cell));
    return stencil::wave_limit / ranks.greatest(fastest);
}

}  // namespace whorl::equations

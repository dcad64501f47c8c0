#include "mhd/wave_table.h"

#include <cmath>
#include <cstdint>
#include <numbers>

namespace whorl::mhd {
namespace {

std::size_t bytes_for(const Problem& problem, const Patch& block) {
    const std::size_t points = block.length(0) + block.length(1) + block.length(2);
    // A tile that overhangs the grid reads on, by less than the widest tile.
    constexpr std::size_t overhang = 64;
    const std::size_t numbers = 2 * points * Solver::longest_batch + overhang;
    return problem.forcing ? numbers * grid::bytes_of(problem.precision) : 0;
}

template <class Number>
void upload(device::Buffer<Storage>& buffer, const std::vector<Number>& numbers) {
    const std::size_t bytes = numbers.size() * sizeof(Number);
    buffer.memory().upload({0, bytes, 1, bytes}, numbers.data());
}

}  // namespace

WaveTable::WaveTable(device::Device& device, const Problem& problem, const Patch& block)
    : points_(problem.points),
      block_(block),
      precision_(problem.precision),
      buffer_(device, bytes_for(problem, block)) {}

std::vector<Push> WaveTable::write(std::span<const Wave> waves) {
    std::vector<Push> pushes;
    std::vector<double> table;
    for (const Wave& wave : waves) {
        Push& push = pushes.emplace_back();
        for (int axis = 0; axis < 3; ++axis) {
            const int points = points_.at(axis);
            const auto own = static_cast<int>(block_.length(axis));
            push.of_cosine[axis] = stencil::coefficient(wave.real.at(axis));
            push.of_sine[axis] = stencil::coefficient(-wave.imaginary.at(axis));
            push.cosines[axis] = static_cast<int>(table.size());
            push.sines[axis] = push.cosines[axis] + own;
            table.resize(push.sines[axis] + own);
            for (int i = 0; i < own; ++i) {
                const auto turn =
                    static_cast<double>(wave.k.at(axis) * (block_.low[axis] + i) % points);
                const double angle =
                    2 * std::numbers::pi * turn / points + (axis == 2 ? wave.phase : 0);
                table[push.cosines[axis] + i] = std::cos(angle);
                table[push.sines[axis] + i] = std::sin(angle);
            }
        }
    }
    if (precision_ == Precision::float32) {
        upload(buffer_, std::vector<float>(table.begin(), table.end()));
    } else {
        upload(buffer_, table);
    }
    return pushes;
}

}  // namespace whorl::mhd

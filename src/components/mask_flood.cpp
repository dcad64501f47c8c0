#include <cstring>
#include <type_traits>

#include "components/mask_array.h"

namespace whorl::components {
namespace {

using Triple = std::array<std::int64_t, 3>;

/// Holds every integer of 64 bits, on x86-64 and ARM64 alike.
using Exact = long double;

template <class T>
Exact read_as(const io::Array& cells, std::size_t cell) {
    T value{};
    std::memcpy(&value, &cells.bytes[cell * sizeof value], sizeof value);
    return static_cast<Exact>(value);
}

template <class Signed>
Exact read_integer(const io::Array& cells, std::size_t cell) {
    return cells.element.kind == io::Element::Kind::signed_integer
               ? read_as<Signed>(cells, cell)
               : read_as<std::make_unsigned_t<Signed>>(cells, cell);
}

/// What two cells must share to join; 0 for the background.
Exact phase_of(const io::Array& cells, const MaskRule& rule, std::size_t cell) {
    const int bytes = cells.element.bytes;
    double threshold = rule.threshold.value_or(0);
    Exact value = 0;
    if (cells.element.kind == io::Element::Kind::real) {
        value = bytes == 4 ? read_as<float>(cells, cell) : read_as<double>(cells, cell);
        if (bytes == 4) threshold = static_cast<float>(threshold);
    } else if (bytes <= 2) {
        value = bytes == 1 ? read_integer<std::int8_t>(cells, cell)
                           : read_integer<std::int16_t>(cells, cell);
    } else {
        value = bytes == 4 ? read_integer<std::int32_t>(cells, cell)
                           : read_integer<std::int64_t>(cells, cell);
    }
    if (rule.threshold) return value > threshold ? 1 : 0;
    return rule.binary && value != 0 ? 1 : value;
}

/// A mask in 2D has a third axis of one cell.
std::vector<Triple> steps_to_neighbours(int connectivity, std::size_t axes) {
    int most_axes = 1;
    if (connectivity == 8 || connectivity == 18) most_axes = 2;
    if (connectivity == 26) most_axes = 3;
    std::vector<Triple> steps;
    for (int code = 0; code < 27; ++code) {
        const Triple step{code / 9 - 1, code / 3 % 3 - 1, code % 3 - 1};
        const std::int64_t moved = step[0] * step[0] + step[1] * step[1] + step[2] * step[2];
        if (moved > 0 && moved <= most_axes && (axes == 3 || step[2] == 0)) steps.push_back(step);
    }
    return steps;
}

/// Nothing beyond an open face.
std::optional<std::int64_t> cell_beside(const Triple& place, const Triple& step,
                                        const Triple& shape, const MaskRule& rule) {
    std::int64_t cell = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        std::int64_t index = place[axis] + step[axis];
        if (index < 0 || index == shape[axis]) {
            if (!rule.periodic[axis]) return std::nullopt;
            index = (index + shape[axis]) % shape[axis];
        }
        cell = cell * shape[axis] + index;
    }
    return cell;
}

}  // namespace

std::vector<std::uint32_t> flood_mask(const io::Array& cells, const MaskRule& rule) {
    check_mask(cells.name, cells.shape, cells.element, rule);
    const Triple shape{cells.shape[0], cells.shape[1],
                       cells.shape.size() == 3 ? cells.shape[2] : 1};
    const std::vector<Triple> steps = steps_to_neighbours(rule.connectivity, cells.shape.size());
    std::vector<std::uint32_t> labels(cells.bytes.size() / cells.element.bytes);
    std::vector<std::int64_t> pending;
    std::uint32_t count = 0;
    for (std::int64_t seed = 0; seed < std::ssize(labels); ++seed) {
        if (labels[seed] != 0) continue;
        const Exact phase = phase_of(cells, rule, seed);
        if (phase == 0) continue;
        labels[seed] = ++count;
        pending.push_back(seed);
        while (!pending.empty()) {
            const std::int64_t cell = pending.back();
            pending.pop_back();
            const Triple place{cell / shape[2] / shape[1], cell / shape[2] % shape[1],
                               cell % shape[2]};
            for (const Triple& step : steps) {
                const std::optional<std::int64_t> next = cell_beside(place, step, shape, rule);
                if (!next || labels[*next] != 0 || phase_of(cells, rule, *next) != phase) continue;
                labels[*next] = count;
                pending.push_back(*next);
            }
        }
    }
    return labels;
}

}  // namespace whorl::components

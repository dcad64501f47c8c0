#include "labels/inputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "components/in_parallel.h"
#include "device/cpu/team.h"
#include "whorl/error.h"

namespace whorl::bench {
namespace {

/// SplitMix64.
std::uint64_t mix(std::uint64_t x) {
    std::uint64_t z = x + 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return z ^ z >> 31;
}

std::uint64_t draw(std::uint64_t stream, std::uint64_t index) {
    return mix((stream << 40) + index);
}

template <class Make>
auto generated(std::size_t count, const Make& make) {
    std::vector<decltype(make(0))> values(count);
    components::in_parallel(count, device::cpu::default_threads(),
                            [&](std::size_t index) { values[index] = make(index); });
    return values;
}

Edge uniform_edge(std::size_t scale, std::uint64_t index) {
    const std::uint64_t bits = draw(1, index);
    const std::uint64_t mask = (std::uint64_t{1} << scale) - 1;
    return {static_cast<Vertex>(bits & mask), static_cast<Vertex>(bits >> 32 & mask)};
}

Edge kronecker_edge(std::size_t scale, std::uint64_t index) {
    std::uint64_t from = 0;
    std::uint64_t to = 0;
    for (std::size_t level = 0; level < scale; ++level) {
        const std::uint64_t percent = draw(2, 32 * index + level) % 100;
        const bool lower_half = percent >= 76;
        const bool right_half = percent >= (lower_half ? 95U : 57U);
        from = 2 * from + static_cast<std::uint64_t>(lower_half);
        to = 2 * to + static_cast<std::uint64_t>(right_half);
    }
    const auto scrambled = [scale](std::uint64_t x) {
        const std::uint64_t mask = (std::uint64_t{1} << scale) - 1;
        x = (x * 0x9E3779B1 + 1) & mask;
        x = ((x ^ x >> scale / 2) * 0x85EBCA6B) & mask;
        return static_cast<Vertex>(x ^ x >> scale / 2);
    };
    return {scrambled(from), scrambled(to)};
}

Graph diluted_grid(std::size_t side) {
    Graph graph{side * side, {}};
    const auto keep = [&](std::uint64_t bond, std::size_t from, std::size_t to) {
        if (draw(3, bond) % 100 >= 60) return;
        graph.edges.push_back({static_cast<Vertex>(from), static_cast<Vertex>(to)});
    };
    for (std::size_t vertex = 0; vertex < graph.vertices; ++vertex) {
        if (vertex % side < side - 1) keep(2 * vertex, vertex, vertex + 1);
        if (vertex / side < side - 1) keep(2 * vertex + 1, vertex, vertex + side);
    }
    return graph;
}

}  // namespace

InputName::InputName(std::string_view text)
    : family(text.substr(0, text.find_first_of("0123456789"))) {
    struct Family {
        std::string_view name;
        std::size_t largest;
    };
    constexpr std::array<Family, 5> families{
        {{"kron", 31}, {"urand", 31}, {"grid", 65535}, {"noise", 4096}, {"blocks", 4096}}};
    const auto* const known = std::ranges::find(families, family, &Family::name);
    const char* const end = text.data() + text.size();
    if (known == families.end() ||
        std::from_chars(text.data() + family.size(), end, size).ptr != end || size < 8 ||
        size > known->largest) {
        throw InputError(fmt::format(
            "no input '{}'; there are kronS and urandS with 2^S vertices, gridL with L^2, and the "
            "masks noiseL and blocksL with L^3 cells, from S = L = 8 on",
            text));
    }
}

Graph make_graph(const InputName& name) {
    if (name.family == "grid") return diluted_grid(name.size);
    const std::size_t vertices = std::size_t{1} << name.size;
    const auto edge = name.family == "kron" ? kronecker_edge : uniform_edge;
    return {vertices,
            generated(16 * vertices, [&](std::size_t index) { return edge(name.size, index); })};
}

std::vector<std::uint8_t> make_mask(const InputName& name) {
    const std::size_t side = name.size;
    const bool is_noise = name.family == "noise";
    const std::size_t block = is_noise ? 1 : 8;
    const std::size_t blocks = (side + block - 1) / block;
    return generated(side * side * side, [&](std::size_t cell) -> std::uint8_t {
        const std::size_t row = cell / side / side / block * blocks + cell / side % side / block;
        return draw(is_noise ? 4 : 5, row * blocks + cell % side / block) % 100 < 31 ? 1 : 0;
    });
}

std::uint64_t checksum(std::span<const Vertex> labels) {
    std::uint64_t sum = 0;
    for (std::uint64_t vertex = 0; vertex < labels.size(); ++vertex) {
        sum += mix((vertex << 32) + labels[vertex]);
    }
    return sum;
}

}  // namespace whorl::bench

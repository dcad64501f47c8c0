// Meshes and tori: k-ary n-cubes, or with a radix for each dimension.
#include "network/topologies/cube.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "network/limits.h"

namespace whorl::network {
namespace {

std::vector<int> read_radices(const Config& config) {
    const Value k = config["k"];
    const Value n = config["n"];
    if (!k.text().starts_with('{'))
        return std::vector(n.integer(1, most_dimensions), k.integer(1, largest_radix));
    std::vector<int> radices;
    for (const Value& item : k.items()) radices.push_back(item.integer(1, largest_radix));
    if (radices.empty() || radices.size() > most_dimensions) {
        k.refuse(fmt::format("give from 1 to {} radices", most_dimensions));
    }
    // Radices on the command line replace the whole shape that a file gives.
    const bool stand_together = config.has("n") && n.where().source == k.where().source;
    if (stand_together && std::cmp_not_equal(n.integer(), radices.size())) {
        n.refuse(fmt::format("k has {} radices; make n agree, or leave it out", radices.size()));
    }
    return radices;
}

/// The load on the middle link of a line or ring of `k` nodes, for each flit that a node offers.
double middle_load(int k, bool wraps) {
    const int lower_half = k / 2;
    const double across = static_cast<double>(lower_half) * (k - lower_half) / k;
    return wraps ? across / 2 : across;
}

Topology make_cube(const Config& config, bool wraps) {
    const std::vector<int> radices = read_radices(config);
    double count = 1;
    double busiest = 1;
    for (const int radix : radices) {
        count *= radix;
        busiest = std::max(busiest, middle_load(radix, wraps));
    }
    check_size(config, count, 2.0 * radices.size() + 1, count);

    const auto cube = std::make_shared<const Cube>(radices);
    const int latency = wraps && has_long_links(config) ? 2 : 1;
    Wiring wiring(cube->nodes());
    wiring.add_routers(cube->nodes(), cube->node_port() + 1);
    for (int node = 0; node < cube->nodes(); ++node) {
        wiring.attach(node, {node, cube->node_port()});
        for (int d = 0; d < cube->dimensions(); ++d) {
            const int next = cube->neighbour(node, d, true);
            if (next == node || (next < node && !wraps)) continue;
            wiring.join({node, Cube::port(d, true)}, {next, Cube::port(d, false)}, latency);
        }
    }
    return {.wiring = std::move(wiring),
            .routings =
                wraps ? torus_routings(cube) : mesh_routings(cube, config["repair_defects"].flag()),
            .capacity = 1 / busiest,
            .radices = radices,
            .hides_latency = [](int from, int to) { return from < to; }};
}

/// BookSim means to try all ports for a blocked neighbour. It tries two, and only looks upwards.
std::optional<int> port_to_fail(const Cube& cube, int node, const std::vector<bool>& blocked,
                                Random random) {
    const int first = random.below(2 * cube.dimensions());
    for (int tried = 0; tried < 2; ++tried) {
        const int port = (first + tried) % 2 * cube.dimensions();
        if (blocked[cube.neighbour(node, port / 2, true)]) return port;
    }
    return std::nullopt;
}

std::optional<Socket> next_failure(const Cube& cube, const std::vector<bool>& blocked,
                                   Random random) {
    const int start = random.below(cube.nodes());
    // BookSim gives up on reaching the last node, whatever it finds there.
    for (int scanned = 0; scanned < cube.nodes() - 1; ++scanned) {
        const int node = (start + scanned) % cube.nodes();
        if (blocked[node]) continue;
        if (const auto port = port_to_fail(cube, node, blocked, random)) return Socket{node, *port};
    }
    return std::nullopt;
}

}  // namespace

Cube::Cube(std::vector<int> radices) : radices_(std::move(radices)), codes_{0} {
    int shift = 0;
    for (int d = 0; d < dimensions(); ++d) {
        const auto width = static_cast<int>(std::bit_width(radices_[d] - 1U));
        const int stride = nodes();
        strides_.push_back(stride);
        fields_.push_back({shift, (std::uint64_t{1} << width) - 1});
        std::fill_n(dimension_of_bit_.begin() + shift, width, d);
        for (int node = stride; node < stride * radices_[d]; ++node) {
            codes_.push_back(codes_[node - stride] + (std::uint64_t{1} << shift));
        }
        shift += width;
    }
}

int Cube::neighbour(int node, int dimension, bool upwards) const {
    const int k = radix(dimension);
    const int here = digit(node, dimension);
    return node + ((here + (upwards ? 1 : k - 1)) % k - here) * stride(dimension);
}

Topology make_mesh(const Config& config) { return make_cube(config, false); }
Topology make_torus(const Config& config) { return make_cube(config, true); }

std::vector<Socket> pick_link_failures(const Cube& cube, int count, Random random) {
    std::vector<bool> blocked(cube.nodes());
    for (int node = 0; node < cube.nodes(); ++node) {
        for (int d = 0; d < cube.dimensions(); ++d) {
            const int digit = cube.digit(node, d);
            if (digit == 0 || digit == cube.radix(d) - 1) blocked[node] = true;
        }
    }
    std::vector<Socket> failures;
    while (std::ssize(failures) < count) {
        const std::optional<Socket> failure = next_failure(cube, blocked, random);
        if (!failure) break;
        failures.push_back(*failure);
        blocked[failure->router] = true;
        for (int d = 0; d < cube.dimensions(); ++d) {
            blocked[cube.neighbour(failure->router, d, true)] = true;
            blocked[cube.neighbour(failure->router, d, false)] = true;
        }
    }
    return failures;
}

}  // namespace whorl::network

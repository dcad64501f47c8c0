#include "network/traffic/patterns.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "network/limits.h"

namespace whorl::network {
namespace pattern {
namespace {

struct Request {
    const Value& name;
    std::vector<Value> parameters;
    const Config& config;
    Model& model;
    int nodes;

    /// The parameter at `place`, or else the value of `key`.
    [[nodiscard]] Value parameter(std::size_t place, std::string_view key) const {
        return place < parameters.size() ? parameters[place] : config[key];
    }

    [[noreturn]] void refuse(std::string_view needed) const {
        name.refuse(fmt::format("{} needs {}, and there are {}", name.text(), needed, nodes));
    }
};

template <class Map>
Pattern permutation(int nodes, const Map& map) {
    std::vector<int> destinations(nodes);
    for (int source = 0; source < nodes; ++source) destinations[source] = map(source);
    return [destinations](int source, Random /*random*/) { return destinations[source]; };
}

int address_bits(const Request& request) {
    const auto nodes = static_cast<unsigned>(request.nodes);
    if (!std::has_single_bit(nodes)) request.refuse("a power of two of nodes");
    return std::countr_zero(nodes);
}

Pattern rotation(int nodes, int bits, int by) {
    return permutation(nodes, [=](std::int64_t source) {
        return static_cast<int>((source << by | source << by >> bits) & (nodes - 1));
    });
}

Pattern uniform(const Request& request) {
    return [nodes = request.nodes](int /*source*/, Random random) { return random.below(nodes); };
}

Pattern bitcomp(const Request& request) {
    const int all = (1 << address_bits(request)) - 1;
    return permutation(request.nodes, [=](int source) { return source ^ all; });
}

Pattern bitrev(const Request& request) {
    return permutation(request.nodes, [bits = address_bits(request)](int source) {
        int reversed = 0;
        for (int bit = 0; bit < bits; ++bit) reversed = 2 * reversed + (source >> bit & 1);
        return reversed;
    });
}

Pattern shuffle(const Request& request) {
    return rotation(request.nodes, address_bits(request), 1);
}

Pattern transpose(const Request& request) {
    const int bits = address_bits(request);
    if (bits % 2 != 0) request.refuse("a power of four of nodes");
    return rotation(request.nodes, bits, bits / 2);
}

/// The bases in which the digits of a node's number are counted.
std::vector<int> digit_bases(const Request& request) {
    const Value k = request.parameter(0, "k");
    if (k.text().starts_with('{') && !request.model.topology.radices.empty())
        return request.model.topology.radices;
    const double base = 1.0 * k.integer(1) * request.parameter(2, "xr").integer(1);
    const int digits = request.parameter(1, "n").integer(1, most_dimensions);
    if (std::pow(base, digits) > request.nodes)
        request.refuse(fmt::format("(k xr)^n = {:g} nodes", std::pow(base, digits)));
    return std::vector(digits, static_cast<int>(base));
}

template <bool HalfWay>
Pattern digit_shift(const Request& request) {
    return permutation(request.nodes, [bases = digit_bases(request)](int source) {
        int destination = 0;
        int weight = 1;
        for (const int base : bases) {
            destination += weight * ((source / weight + (HalfWay ? (base + 1) / 2 - 1 : 1)) % base);
            weight *= base;
        }
        return destination;
    });
}

Pattern badperm_yarc(const Request& request) {
    const std::int64_t base = std::int64_t{request.parameter(0, "k").integer(1, most_nodes)} *
                              request.parameter(2, "xr").integer(1, 64);
    if ((base - 1) * base + (request.nodes - 1) / base >= request.nodes)
        request.refuse("(k xr)^2 nodes or more");
    return [base = static_cast<int>(base)](int source, Random random) {
        return base * random.below(base) + source / base;
    };
}

Pattern bad_dragon(const Request& request) {
    const int k = request.parameter(0, "k").integer(1, largest_radix);
    return [group = 2 * k * k, nodes = request.nodes](int source, Random random) {
        return (random.below(group) + (source / group + 1) * group) % nodes;
    };
}

Pattern randperm(const Request& request) {
    Model& model = request.model;
    const int seed = request.parameters.empty()
                         ? read_seed(request.config, "perm_seed", model.banner)
                         : request.parameters[0].integer();
    std::vector<int> unassigned(request.nodes);
    std::iota(unassigned.begin(), unassigned.end(), 0);
    std::vector<int> destinations(request.nodes);
    model.setup_streams.borrow(seed, [&] {
        for (int destination = 0; destination < request.nodes; ++destination) {
            const auto source =
                unassigned.begin() + Random(model.setup_streams).below(request.nodes - destination);
            destinations[*source] = destination;
            unassigned.erase(source);
        }
    });
    return permutation(request.nodes, [&](int source) { return destinations[source]; });
}

Pattern background(const Request& request) {
    if (request.parameters.empty())
        request.name.refuse("name the nodes to leave out, as in background({{0,5}})");
    std::vector<bool> is_excluded(request.nodes);
    for (const Value& node : request.parameters[0].items())
        is_excluded[node.integer(0, request.nodes - 1)] = true;
    if (std::ranges::count(is_excluded, false) == 0) request.name.refuse("no node is left");
    return [is_excluded, nodes = request.nodes](int /*source*/, Random random) {
        int destination = random.below(nodes);
        while (is_excluded[destination]) destination = random.below(nodes);
        return destination;
    };
}

Pattern hotspot(const Request& request) {
    const std::vector<Value>& given = request.parameters;
    if (given.size() == 2 && !given[0].text().starts_with('{')) {
        request.config.warn(request.name.about(fmt::format(
            "as in BookSim, {1} is the weight of node {0}; two nodes read hotspot({{{{{0},{1}}}}})",
            given[0].text(), given[1].text())));
    }
    Lottery spots(given.empty() ? request.name.part("-1") : given[0],
                  given.size() < 2 ? request.name.part("1") : given[1], -1, request.nodes - 1);
    for (int& node : spots.entries()) {
        if (node < 0) node = Random(request.model.setup_streams).below(request.nodes);
    }
    return [spots](int /*source*/, Random random) { return spots.draw(random); };
}

Pattern diagonal(const Request& request) {
    return [nodes = request.nodes](int source, Random random) {
        return random.below(3) == 0 ? (source + 1) % nodes : source;
    };
}

Pattern asymmetric(const Request& request) {
    if (request.nodes < 2) request.refuse("two nodes");
    return [half = request.nodes / 2](int source, Random random) {
        return source % half + (random.coin() ? half : 0);
    };
}

Pattern taper64(const Request& request) {
    if (request.nodes != 64) request.refuse("64 nodes");
    return [](int source, Random random) {
        if (!random.coin()) return random.below(64);
        const int rows = random.below(3) - 1;
        return (64 + source + 8 * rows + random.below(3) - 1) % 64;
    };
}

struct Kind {
    std::string_view name;
    Pattern (*make)(const Request&);
    std::size_t parameters = 0;
};

constexpr std::array kinds{
    Kind{"uniform", uniform},
    Kind{"bitcomp", bitcomp},
    Kind{"bitrev", bitrev},
    Kind{"shuffle", shuffle},
    Kind{"transpose", transpose},
    Kind{"tornado", digit_shift<true>, 3},
    Kind{"neighbor", digit_shift<false>, 3},
    Kind{"randperm", randperm, 1},
    Kind{"hotspot", hotspot, 2},
    Kind{"background", background, 1},
    Kind{"diagonal", diagonal},
    Kind{"asymmetric", asymmetric},
    Kind{"taper64", taper64},
    Kind{"bad_dragon", bad_dragon, 2},
    Kind{"badperm_yarc", badperm_yarc, 3},
};

}  // namespace
}  // namespace pattern

Pattern read_pattern(const Value& name, const Config& config, Model& model) {
    const Value::Call call = name.call();
    const pattern::Kind& kind = call.name.row_of(pattern::kinds);
    return kind.make(
        {call.name, call.parameters(kind.parameters), config, model, model.wiring().nodes()});
}

Lottery::Lottery(const Value& entries, const Value& weights, int least, int most) {
    for (const Value& entry : entries.items()) entries_.push_back(entry.integer(least, most));
    if (entries_.empty()) entries.refuse("the list is empty");
    for (const Value& weight : weights.items(entries_.size()))
        total_ += weights_.emplace_back(weight.integer(0, (1 << 30) - total_));
    if (total_ == 0 && entries_.size() > 1) weights.refuse("some weight must be above 0");
}

int Lottery::draw(Random random) const {
    if (entries_.size() == 1) return entries_.front();
    int ticket = random.below(total_);
    std::size_t place = 0;
    for (; ticket >= weights_[place]; ++place) ticket -= weights_[place];
    return entries_[place];
}

double Lottery::mean() const {
    if (entries_.size() == 1) return entries_.front();
    return std::inner_product(entries_.begin(), entries_.end(), weights_.begin(), 0.0, std::plus{},
                              std::multiplies<double>{}) /
           total_;
}

}  // namespace whorl::network

#include "network/topologies/anynet_file.h"

#include <fmt/format.h>

#include <array>
#include <optional>

#include "network/input/word_lines.h"
#include "network/limits.h"
#include "network/wiring.h"

namespace whorl::network {
namespace {

class AnynetReader {
public:
    explicit AnynetReader(const std::filesystem::path& path) : lines_(path) {}

    std::vector<ListedRouter> read() {
        while (lines_.next()) read_line();
        if (first_lines_[is_a_node].empty()) {
            throw InputError(
                located({lines_.where().source},
                        "there is no node; a line reads like: router 0 node 0 node 1 router 1"));
        }
        check_for_gaps(is_a_router);
        check_for_gaps(is_a_node);
        std::vector<ListedRouter> routers(first_lines_[is_a_router].size());
        for (auto& [number, router] : routers_) routers[number] = std::move(router);
        return routers;
    }

private:
    static constexpr std::array<std::string_view, 2> kinds{"router", "node"};
    static constexpr std::size_t is_a_router = 0;
    static constexpr std::size_t is_a_node = 1;

    struct Named {
        std::size_t kind = is_a_router;
        int number = 0;
    };

    Named read_name(std::size_t& place) {
        const auto& words = lines_.words();
        const std::string word = lower_case(words[place]);
        const auto* kind = std::ranges::find(kinds, word);
        if (kind == kinds.end()) {
            lines_.refuse(fmt::format("'{:.40}' is not expected here{}; use router or node", word,
                                      suggestion(word, kinds)));
        }
        if (place + 1 == words.size())
            lines_.refuse(fmt::format("the number of the {} is missing", word));
        const Named named{static_cast<std::size_t>(kind - kinds.begin()),
                          static_cast<int>(lines_.integer(place + 1, word, 0, most_nodes - 1))};
        first_lines_[named.kind].try_emplace(named.number, lines_.where().line);
        place += 2;
        return named;
    }

    void read_line() {
        const auto& words = lines_.words();
        std::size_t place = 0;
        const Named head = read_name(place);
        while (place < words.size()) {
            const Named other = read_name(place);
            int latency = 1;
            if (place < words.size() && parse_real(words[place])) {
                latency = static_cast<int>(
                    lines_.integer(place++, "latency", 1, Wiring::longest_latency));
            }
            link(head, other, latency);
        }
    }

    void link(Named head, Named other, int latency) {
        if (head.kind == is_a_router && other.kind == is_a_router) {
            if (head.number == other.number)
                lines_.refuse(fmt::format("router {} is linked to itself", head.number));
            routers_[head.number].routers[other.number] = latency;
            routers_[other.number].routers.try_emplace(head.number, 1);
            return;
        }
        if (head.kind == other.kind)
            lines_.refuse("a node is linked to a router, not to another node");
        const int node = head.kind == is_a_node ? head.number : other.number;
        const int router = head.kind == is_a_node ? other.number : head.number;
        if (const int earlier = router_of_node_.try_emplace(node, router).first->second;
            earlier != router) {
            lines_.refuse(fmt::format(
                "node {} is linked to router {} already; a node has one router", node, earlier));
        }
        routers_[router].nodes[node] = latency;
    }

    void check_for_gaps(std::size_t kind) const {
        int expected = 0;
        for (const auto& [number, line] : first_lines_[kind]) {
            const Position where{lines_.where().source, line};
            if (number != expected) {
                throw InputError(located(
                    where,
                    fmt::format(
                        "there is a {0} {1} but no {0} {2}; numbers count from 0 without gaps",
                        kinds[kind], number, expected)));
            }
            if (kind == is_a_node && !router_of_node_.contains(number)) {
                throw InputError(
                    located(where, fmt::format("node {} is linked to no router", number)));
            }
            ++expected;
        }
    }

    WordLines lines_;
    std::map<int, ListedRouter> routers_;
    std::map<int, int> router_of_node_;
    std::array<std::map<int, int>, 2> first_lines_;  ///< where each router and node is first named
};

}  // namespace

std::vector<ListedRouter> read_anynet_file(const std::filesystem::path& path) {
    return AnynetReader(path).read();
}

}  // namespace whorl::network

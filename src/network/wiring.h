#pragma once

#include <optional>
#include <string>
#include <vector>

namespace whorl::network {

/// A port of a router. Each has an input and an output, which need not lead to the same place.
struct Socket {
    int router = 0;
    int port = 0;
};

/// The far end of a channel.
struct End {
    enum class Kind { open, router, node };

    Kind kind = Kind::open;
    int index = 0;    ///< a node, or a port as `Wiring::port` numbers it
    int latency = 1;  ///< of flits, and of their credits on the way back

    [[nodiscard]] bool is_router() const { return kind == Kind::router; }
    [[nodiscard]] bool is_node() const { return kind == Kind::node; }
};

/// The routers, the nodes and the channels of one subnet.
class Wiring {
public:
    static constexpr int longest_latency = 10000;

    explicit Wiring(int nodes = 0) : entries_(nodes), exits_(nodes) {}

    /// They are numbered in the order of adding.
    void add_routers(int count, int ports);
    /// One channel.
    void connect(Socket from, Socket to, int latency = 1);
    /// A channel each way.
    void join(Socket one, Socket other, int latency = 1);
    /// The node sends to `entry` and receives from `exit`.
    void attach(int node, Socket entry, Socket exit, int latency = 1);
    void attach(int node, Socket both, int latency = 1) { attach(node, both, both, latency); }

    /// Lets every channel take one cycle.
    void shorten_channels() {
        for (End& end : targets_) end.latency = 1;
        for (End& end : origins_) end.latency = 1;
    }

    [[nodiscard]] int nodes() const { return static_cast<int>(entries_.size()); }
    [[nodiscard]] int routers() const { return static_cast<int>(first_ports_.size()) - 1; }
    /// Of all routers together.
    [[nodiscard]] int ports() const { return first_ports_.back(); }
    [[nodiscard]] int ports_of(int router) const {
        return first_ports_[router + 1] - first_ports_[router];
    }
    [[nodiscard]] int most_ports() const { return most_ports_; }

    /// Numbers the ports of all routers in one sequence.
    [[nodiscard]] int port(Socket socket) const {
        return first_ports_[socket.router] + socket.port;
    }
    [[nodiscard]] int router_of(int port) const { return routers_of_ports_[port]; }
    [[nodiscard]] Socket socket(int port) const {
        return {router_of(port), port - first_ports_[router_of(port)]};
    }

    /// Where the output of a port leads, and where its input comes from.
    [[nodiscard]] const End& target(int port) const { return targets_[port]; }
    [[nodiscard]] const End& origin(int port) const { return origins_[port]; }
    /// The port that a node sends to, and the one that it receives from.
    [[nodiscard]] int entry(int node) const { return entries_[node]; }
    [[nodiscard]] int exit(int node) const { return exits_[node]; }

    /// Whether nodes send to one router and receive from another. Then, as in a butterfly, every
    /// channel must lead to a router of a higher number; otherwise each must have a way back.
    [[nodiscard]] bool is_one_way() const { return router_of(entry(0)) != router_of(exit(0)); }

    /// The ports of one router whose outputs lead to another.
    [[nodiscard]] std::vector<int> channels_between(int from, int to) const;
    /// The port whose output is the other half of the link between two routers, unless that is
    /// one-way.
    [[nodiscard]] std::optional<int> way_back(int port) const;

    /// `router 3 port 0 to router 4`, of a port's output.
    [[nodiscard]] std::string describe(int port) const;

private:
    std::vector<int> first_ports_{0};
    std::vector<int> routers_of_ports_;
    std::vector<End> targets_;
    std::vector<End> origins_;
    std::vector<int> entries_;
    std::vector<int> exits_;
    int most_ports_ = 0;
};

}  // namespace whorl::network

#include "network/traffic/synthetic.h"

#include <algorithm>

namespace whorl::network {

SyntheticTraffic::SyntheticTraffic(const Engine& engine, std::span<const TrafficClass> classes,
                                   std::optional<BatchSettings> batch, bool counts_queueing)
    : engine_(engine),
      classes_(classes),
      batch_(batch),
      counts_queueing_(counts_queueing),
      nodes_(engine.fabric().nodes()),
      sources_(nodes_.size() * classes.size()),
      is_plain_(!engine.fabric().model.has_stream_per_node && !batch && classes.size() == 1 &&
                !classes[0].has_requests && !classes[0].process.has_bursts()),
      quiet_(nodes_.size()) {}

bool SyntheticTraffic::needs_outcomes() const {
    return (batch_ && batch_->most_outstanding > 0) ||
           std::ranges::any_of(classes_, &TrafficClass::has_requests);
}

void SyntheticTraffic::learn(const Packet& outcome) {
    if (is_request(outcome.kind) && outcome.fate == Fate::delivered) {
        const PacketKind kind = outcome.kind == PacketKind::read_request ? PacketKind::read_reply
                                                                         : PacketKind::write_reply;
        nodes_[outcome.destination].replies.push(
            {outcome.source, engine_.now() - 1, kind, outcome.is_marked});
    } else {
        --nodes_[is_reply(outcome.kind) ? outcome.destination : outcome.source].outstanding;
    }
}

void SyntheticTraffic::begin_simulation() {
    for (int node = 0; node < std::ssize(nodes_); ++node) {
        nodes_[node] = {.issued = nodes_[node].issued, .replies = {}};
        for (int number = 0; number < std::ssize(classes_); ++number) {
            const Process& process = classes_[number].process;
            source_of(node, number) = {
                .clock = engine_.now(),
                .is_on = !process.has_bursts() || process.is_on_at_first[node] != 0};
        }
    }
    quiet_ = BitSet(nodes_.size());
    is_running_ = true;
    marks_until_ = -1;
}

void SyntheticTraffic::begin_batch() {
    for (Node& node : nodes_) node.issued = 0;
}

void SyntheticTraffic::stop_marking() {
    marks_until_ = engine_.now();
    // Each source must now be seen.
    quiet_.drain([&](int node) { sources_[node].clock = engine_.now(); });
}

bool SyntheticTraffic::has_issued_batch() const {
    return std::ranges::all_of(nodes_,
                               [&](const Node& node) { return node.issued >= batch_->size; });
}

bool SyntheticTraffic::has_caught_up(int traffic_class) const {
    for (std::size_t source = traffic_class; source < sources_.size(); source += classes_.size()) {
        if (!sources_[source].has_caught_up) return false;
    }
    return true;
}

std::vector<std::int64_t> SyntheticTraffic::issued() const {
    std::vector<std::int64_t> counts(nodes_.size());
    std::ranges::transform(nodes_, counts.begin(), &Node::issued);
    return counts;
}

void SyntheticTraffic::keep_bulk(Tape& tape) {
    tape(nodes_, sources_);
    for (std::size_t node = 0; node < nodes_.size(); ++node)
        quiet_.insert_if(tape.pass(quiet_.contains(node)), node);
}

void SyntheticTraffic::generate(Terminals& terminals) {
    if (!is_running_) return;
    if (is_plain_) return generate_plainly(terminals);
    for (int node = terminals.first_node(); node < terminals.end_node(); ++node) {
        for (int number = 0; number < std::ssize(classes_); ++number)
            serve(terminals, node, number);
    }
}

/// Passes over runs of quiet sources by looking for the next draw that makes a packet.
void SyntheticTraffic::generate_plainly(Terminals& terminals) {
    const Odds odds = classes_[0].process.of_packet;
    for (int node = 0; node < std::ssize(nodes_);) {
        const int run = quiet_.run_from(node);
        if (run == 0) {
            quiet_.insert_if(serve(terminals, node, 0), node);
            ++node;
            continue;
        }
        const int passed =
            terminals.shared_streams().fractions.count_until_below(odds.threshold, run);
        node += passed;
        if (passed == run) continue;
        quiet_.erase(node);
        sources_[node].clock = terminals.now() + 1;
        issue(terminals, node++, 0, {.created = terminals.now()});
    }
}

bool SyntheticTraffic::serve(Terminals& terminals, int node, int traffic_class) {
    if (terminals.queued_flits(node, traffic_class) > 0) return false;
    const TrafficClass& traffic = classes_[traffic_class];
    Source& source = source_of(node, traffic_class);
    const Cycle now = terminals.now();
    std::optional<Order> order;
    if (traffic.has_requests && !nodes_[node].replies.empty()) order = nodes_[node].replies.pop();
    for (; !order && source.clock <= now; ++source.clock) {
        if (const auto kind = try_to_issue(node, traffic, source, terminals.stream_of(node))) {
            order = {.created = counts_queueing_ ? source.clock : now, .kind = *kind};
        }
    }
    source.has_caught_up |= marks_until_ >= 0 && source.clock > marks_until_;
    if (order) issue(terminals, node, traffic_class, *order);
    return !order;
}

std::optional<PacketKind> SyntheticTraffic::try_to_issue(int node, const TrafficClass& traffic,
                                                         Source& source, Random random) {
    if (batch_) {
        Node& own = nodes_[node];
        if (own.issued >= batch_->size ||
            (batch_->most_outstanding > 0 && own.outstanding >= batch_->most_outstanding))
            return std::nullopt;
        ++own.outstanding;
        static_cast<void>(traffic.sizes.draw(random));  // BookSim draws a size twice.
    } else {
        const Process& process = traffic.process;
        if (process.has_bursts())
            source.is_on = source.is_on != random.chance(source.is_on ? process.of_turning_off
                                                                      : process.of_turning_on);
        if (!source.is_on || !random.chance(process.of_packet)) return std::nullopt;
    }
    if (!traffic.has_requests) return PacketKind::any;
    return random.chance(batch_ ? Odds(0.5) : traffic.of_write) ? PacketKind::write_request
                                                                : PacketKind::read_request;
}

void SyntheticTraffic::issue(Terminals& terminals, int node, int traffic_class,
                             const Order& order) {
    const TrafficClass& traffic = classes_[traffic_class];
    const Model& model = engine_.fabric().model;
    Random random = terminals.stream_of(node);
    const auto kind = static_cast<std::size_t>(order.kind);
    Packet packet{.source = node, .created = order.created, .kind = order.kind};
    packet.traffic_class = traffic_class;
    packet.size = traffic.has_requests ? traffic.size_of_kind[kind] : traffic.sizes.draw(random);
    packet.destination = traffic.pattern(node, random);
    if (is_reply(order.kind)) packet.destination = order.destination;
    packet.subnet =
        traffic.has_requests ? traffic.subnet_of_kind[kind] : random.below(model.subnets);
    packet.is_marked = order.created < marks_until_ ? traffic.is_measured : order.is_marked;
    packet.priority = priority_at_birth(model.router.priority, traffic.priority, order.created,
                                        ++nodes_[node].issued);
    terminals.enqueue(packet);
}

}  // namespace whorl::network

#include "network/traffic/playback.h"

#include <algorithm>

namespace whorl::network {

Playback::Playback(const Engine& engine, const Trace& trace, PacketFormat format)
    : engine_(engine),
      trace_(trace),
      format_(format),
      senders_(engine.fabric().nodes()),
      next_departures_(senders_.size(), INT64_MAX) {
    for (const Trace::Message& message : trace.messages)
        progress_.push_back({message.time, format.flits_of(message.bytes)});
    for (const Trace::Dependency& dependency : trace.dependencies)
        ++progress_[dependency.waiter].awaited;
    release_all_that_are_ready();
}

void Playback::release_all_that_are_ready() {
    for (std::size_t message = 0; message < progress_.size(); ++message) {
        const Progress& progress = progress_[message];
        if (progress.awaited == 0 && !progress.has_failed && !progress.has_begun) release(message);
    }
}

void Playback::release(std::size_t message) {
    const int node = trace_.messages[message].source;
    senders_[node].ready.emplace(progress_[message].ready, message);
    next_departures_[node] = std::min(next_departures_[node], progress_[message].ready);
}

void Playback::generate(Terminals& terminals) {
    for (int node = terminals.first_node(); node < terminals.end_node(); ++node) {
        if (next_departures_[node] <= terminals.now() && terminals.queued_flits(node, 0) == 0)
            send_packet(terminals, node);
    }
}

void Playback::send_packet(Terminals& terminals, int node) {
    Sender& sender = senders_[node];
    if (sender.flits_to_send == 0) {
        sender.message = sender.ready.top().second;
        sender.ready.pop();
        progress_[sender.message].has_begun = true;
        sender.flits_to_send = progress_[sender.message].flits_to_end;
    }
    const Model& model = engine_.fabric().model;
    Packet packet{
        .source = node,
        .destination = trace_.messages[sender.message].destination,
        .size = static_cast<int>(std::min<std::int64_t>(sender.flits_to_send, format_.longest)),
        .created = progress_[sender.message].ready,
        .payload = sender.message,
        .is_marked = true};
    packet.subnet = sender.packets++ % model.subnets;
    packet.priority = priority_at_birth(model.router.priority, 0, packet.created, sender.packets);
    terminals.enqueue(packet);
    sender.flits_to_send -= packet.size;
    if (sender.flits_to_send == 0)
        next_departures_[node] = sender.ready.empty() ? INT64_MAX : sender.ready.top().first;
}

void Playback::learn(const Packet& outcome) {
    Progress& progress = progress_[outcome.payload];
    progress.has_failed |= outcome.fate != Fate::delivered;
    progress.flits_to_end -= outcome.size;
    if (progress.flits_to_end > 0) return;
    ++(progress.has_failed ? counts_.lost : counts_.delivered);
    if (!progress.has_failed) counts_.last_arrival = engine_.now() - 1;
    conclude(outcome.payload);
}

/// Tells those that wait for it. If it has failed, so have they.
void Playback::conclude(std::size_t message) {
    for (std::vector concluded{message}; !concluded.empty();) {
        const std::size_t awaited = concluded.back();
        concluded.pop_back();
        for (auto dependency = std::ranges::lower_bound(trace_.dependencies, awaited, {},
                                                        &Trace::Dependency::awaited);
             dependency != trace_.dependencies.end() && dependency->awaited == awaited;
             ++dependency) {
            Progress& waiter = progress_[dependency->waiter];
            waiter.ready = std::max(waiter.ready, engine_.now());
            waiter.has_failed |= progress_[awaited].has_failed;
            if (--waiter.awaited > 0) continue;
            if (waiter.has_failed) {
                ++counts_.unsent;
                concluded.push_back(dependency->waiter);
            } else {
                release(dependency->waiter);
            }
        }
    }
}

double Playback::fraction_done() const {
    return static_cast<double>(counts_.delivered + counts_.lost + counts_.unsent) /
           static_cast<double>(progress_.size());
}

void Playback::keep_bulk(Tape& tape) {
    tape(counts_, progress_);
    if (tape.is_reading()) {
        std::ranges::fill(senders_, Sender{});
        release_all_that_are_ready();
    }
    tape(senders_, next_departures_);
}

}  // namespace whorl::network

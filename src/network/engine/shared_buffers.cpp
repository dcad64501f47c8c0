#include "network/engine/shared_buffers.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace whorl::network {

SharedBuffers::SharedBuffers(BufferSettings settings, const std::vector<int>& round_trips,
                             const Cycle& now)
    : settings_(std::move(settings)),
      now_(now),
      channels_(round_trips.size() * settings_.pool_of_vc.size()),
      pools_used_(round_trips.size() * settings_.pool_sizes.size()) {
    for (const int round_trip : round_trips)
        ports_.push_back({.quota = settings_.slots, .shortest_round_trip = round_trip});
}

[[gnu::noinline]] bool SharedBuffers::has_slot(int port, int vc) const {
    return channels_[channel_index(port, vc)].reserved > 0 ||
           pools_used_[pool_index(port, vc)] < pool_size(vc) ||
           ports_[port].common_used < settings_.common_slots;
}

[[gnu::noinline]] bool SharedBuffers::is_full(int port, int vc, int used) const {
    return !has_slot(port, vc) ||
           used >= (has_feedback() ? quota_by_feedback(port, vc) : ports_[port].quota);
}

/// If the oldest timed flit's credit came now.
Cycle SharedBuffers::smoothed_round_trip(const Channel& channel) const {
    const Cycle latest = now_ - channel.sent.front();
    if (channel.round_trip < 0) return latest;
    return ((channel.round_trip << settings_.aging_scale) + latest - channel.round_trip) >>
           settings_.aging_scale;
}

Cycle SharedBuffers::quota_by_feedback(int port, int vc) const {
    const Channel& channel = channels_[channel_index(port, vc)];
    const auto quota_after = [&](Cycle round_trip) {
        return std::max<Cycle>(
            Cycle{2} * ports_[port].shortest_round_trip - round_trip + settings_.feedback_offset,
            1);
    };
    const Cycle known = channel.round_trip < 0 ? settings_.slots : quota_after(channel.round_trip);
    return channel.sent.empty() ? known
                                : std::min(known, quota_after(smoothed_round_trip(channel)));
}

void SharedBuffers::update_quota(Port& port) const {
    if (port.packets == 0) return;
    if (settings_.policy == BufferSettings::Policy::dynamic)
        port.quota = settings_.slots / port.packets;
    if (settings_.policy == BufferSettings::Policy::shifting)
        port.quota = settings_.slots >> std::bit_width(port.packets - 1U);
}

[[gnu::noinline]] void SharedBuffers::take(int port) {
    ++ports_[port].packets;
    update_quota(ports_[port]);
}

[[gnu::noinline]] void SharedBuffers::spend(int port, int vc, int used) {
    Channel& channel = channels_[channel_index(port, vc)];
    if (channel.reserved > 0) {
        --channel.reserved;
    } else if (++pools_used_[pool_index(port, vc)] > pool_size(vc)) {
        ++ports_[port].common_used;
    }
    if (settings_.policy == BufferSettings::Policy::feedback) channel.sent.push(now_);
    if (settings_.policy == BufferSettings::Policy::simple_feedback && channel.sent.empty()) {
        channel.sent.push(now_);
        channel.untimed_credits = used - 1;
    }
}

[[gnu::noinline]] void SharedBuffers::end_packet(int port, int vc) {
    for (int& reserved = channels_[channel_index(port, vc)].reserved; reserved > 0; --reserved)
        free_slot(port, vc);
    --ports_[port].packets;
    update_quota(ports_[port]);
}

void SharedBuffers::free_slot(int port, int vc) {
    if (--pools_used_[pool_index(port, vc)] >= pool_size(vc)) --ports_[port].common_used;
}

[[gnu::noinline]] void SharedBuffers::refund(int port, int vc, bool reserve) {
    Channel& channel = channels_[channel_index(port, vc)];
    if (reserve) {
        ++channel.reserved;
    } else {
        free_slot(port, vc);
    }
    if (channel.untimed_credits > 0) {
        --channel.untimed_credits;
    } else if (!channel.sent.empty()) {
        channel.round_trip = smoothed_round_trip(channel);
        channel.sent.pop();
    }
}

}  // namespace whorl::network

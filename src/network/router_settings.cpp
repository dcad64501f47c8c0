#include "network/router_settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "network/input/config.h"
#include "network/limits.h"

namespace whorl::network {
namespace {

/// One entry for each pool; empty if the key is negative, which asks for even shares.
std::vector<int> per_pool(const Value& value, int pools, int most) {
    if (!value.text().starts_with('{') && value.integer() < 0) return {};
    std::vector<int> entries;
    for (const Value& item : value.items(pools)) entries.push_back(item.integer(0, most));
    return entries;
}

void read_pools(const Config& config, int vcs, BufferSettings& buffers) {
    const int asked = config["private_bufs"].integer(INT_MIN, vcs);
    const int pools = asked < 0 ? vcs : std::max(asked, 1);
    buffers.pool_sizes = per_pool(config["private_buf_size"], pools, most_slots);
    buffers.pool_sizes.resize(pools, buffers.slots / pools);
    const std::vector<int> firsts = per_pool(config["private_buf_start_vc"], pools, vcs - 1);
    const std::vector<int> lasts = per_pool(config["private_buf_end_vc"], pools, vcs - 1);

    buffers.common_slots = buffers.slots;
    buffers.pool_of_vc.assign(vcs, -1);
    bool overlap = false;
    for (int pool = 0; pool < pools; ++pool) {
        buffers.common_slots -= buffers.pool_sizes[pool];
        const int last = lasts.empty() ? (pool + 1) * vcs / pools - 1 : lasts[pool];
        for (int vc = firsts.empty() ? pool * vcs / pools : firsts[pool]; vc <= last; ++vc) {
            overlap |= std::exchange(buffers.pool_of_vc[vc], pool) >= 0;
        }
    }
    if (overlap || std::ranges::min(buffers.pool_of_vc) < 0) {
        config["private_buf_start_vc"].refuse(
            "with private_buf_end_vc, this must put each virtual channel in one pool");
    }
    if (buffers.common_slots < 0 ||
        buffers.common_slots + std::ranges::min(buffers.pool_sizes) == 0) {
        config["private_buf_size"].refuse(fmt::format(
            "the pools must fit in a port's {} slots, and leave each channel one to use",
            buffers.slots));
    }
}

BufferSettings read_buffers(const Config& config, int vcs) {
    using Policy = BufferSettings::Policy;
    constexpr std::array<std::string_view, 7> policies{
        "private", "shared", "limited", "dynamic", "shifting", "feedback", "simplefeedback"};
    BufferSettings buffers;
    buffers.policy = static_cast<Policy>(config["buffer_policy"].one_of(policies));
    buffers.waits_for_tail_credit = config["wait_for_tail_credit"].flag();
    const Value size = config[config["buf_size"].integer() < 0 ? "vc_buf_size" : "buf_size"];
    buffers.slots = config["buf_size"].integer() < 0 ? vcs * size.integer(1, most_slots / vcs)
                                                     : size.integer(1, most_slots);

    int least = 1;
    if (buffers.policy == Policy::separate || buffers.policy == Policy::dynamic) least = vcs;
    if (buffers.policy == Policy::shifting) least = static_cast<int>(std::bit_ceil<unsigned>(vcs));
    if (buffers.slots < least)
        size.refuse(fmt::format("with this buffer_policy a port needs {} slots", least));

    buffers.depth = buffers.policy == Policy::separate ? buffers.slots / vcs : buffers.slots;
    if (buffers.policy == Policy::separate) return buffers;
    if (const Value held = config["max_held_slots"];
        buffers.policy == Policy::limited && held.integer() >= 0) {
        buffers.depth = std::min(buffers.slots, held.integer(1));
    }
    buffers.aging_scale = config["feedback_aging_scale"].integer(0, 24);
    buffers.feedback_offset = config["feedback_offset"].integer(-most_slots, most_slots);
    read_pools(config, vcs, buffers);
    return buffers;
}

void read_allocation(const Config& config, RouterSettings& router) {
    router.speculates = config["speculative"].flag();
    router.speculation_needs_vc = config["spec_check_elig"].flag();
    router.speculation_needs_credit = config["spec_check_cred"].flag();
    router.speculation_yields_to_bids = config["spec_mask_by_reqs"].flag();
    if (const Value name = config["vc_allocator"]; name.text() != "piggyback") {
        router.vc_allocator = read_allocator(config, "vc_allocator");
    } else if (!router.speculates) {
        name.refuse("this needs speculative = 1");
    } else if (router.speculation_needs_credit && !router.speculation_needs_vc) {
        name.refuse("no head would ever bid; set spec_check_elig = 1 or spec_check_cred = 0");
    }
    router.switch_allocator = read_allocator(config, "sw_allocator");
    if (router.speculates && config["spec_sw_allocator"].text() != "prio") {
        router.speculative_allocator = read_allocator(config, "spec_sw_allocator");
    }
    router.full_vc_is_busy = config["vc_busy_when_full"].flag();
    router.prefers_empty_vc = config["vc_prioritize_empty"].flag();
    router.shuffles_vc_bids = config["vc_shuffle_requests"].flag();
    router.holds_switch = config["hold_switch_for_packet"].flag();

    constexpr std::array<std::string_view, 8> priorities{"none",        "class",     "age",
                                                         "network_age", "local_age", "queue_length",
                                                         "hop_count",   "sequence"};
    router.priority = static_cast<Priority>(config["priority"].one_of(priorities));
    router.donates_priority =
        config["vc_priority_donation"].flag() && router.priority != Priority::local_age;
}

}  // namespace

RouterSettings read_router_settings(const Config& config) {
    const auto delay = [&](std::string_view key, int least) {
        return config[key].integer(least, longest_delay);
    };
    RouterSettings router;
    router.vcs = config["num_vcs"].integer(1, most_vcs);
    router.buffers = read_buffers(config, router.vcs);
    router.routing_delay = delay("routing_delay", 0);
    router.vc_delay = delay("vc_alloc_delay", 1);
    router.switch_delay = delay("sw_alloc_delay", 1);
    router.crossbar_delay = delay("st_prepare_delay", 0) + delay("st_final_delay", 0);
    router.credit_delay = delay("credit_delay", 0);
    router.input_speedup = config["input_speedup"].integer(1, most_speedup);
    router.output_speedup = config["output_speedup"].integer(1, most_speedup);
    router.internal_speedup = config["internal_speedup"].real(1.0 / most_speedup, most_speedup);
    const Value output_buffer = config["output_buffer_size"];
    router.output_buffer = output_buffer.integer(-1);
    if (router.output_buffer == 0)
        output_buffer.refuse("no flit could pass; use 1 or more, or -1 for no limit");
    router.queues_by_next_output = config["noq"].flag();
    if (router.queues_by_next_output && router.routing_delay != 0)
        config["noq"].refuse("this needs routing_delay = 0");
    read_allocation(config, router);
    return router;
}

}  // namespace whorl::network

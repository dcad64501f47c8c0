#pragma once

#include <algorithm>
#include <vector>

#include "network/allocator.h"
#include "network/packet.h"

namespace whorl::network {

/// How the slots of an input port are shared among its virtual channels.
struct BufferSettings {
    enum class Policy { separate, shared, limited, dynamic, shifting, feedback, simple_feedback };

    Policy policy = Policy::separate;
    int slots = 0;  ///< of the whole port
    int depth = 0;  ///< the most that one channel can ever hold
    bool waits_for_tail_credit = false;

    // Of all policies but `separate`.
    std::vector<int> pool_of_vc;
    std::vector<int> pool_sizes;
    int common_slots = 0;  ///< in no pool
    int aging_scale = 0;
    int feedback_offset = 0;
};

enum class Priority {
    none,
    of_class,
    age,
    network_age,
    local_age,
    queue_length,
    hop_count,
    sequence
};

/// Of a packet as its node makes it. `number` counts that node's packets.
inline std::int32_t priority_at_birth(Priority rule, int of_class, Cycle created,
                                      std::int64_t number) {
    if (rule == Priority::of_class) return of_class;
    if (rule == Priority::age) return seniority(created);
    return rule == Priority::sequence ? seniority(number) : 0;
}

struct RouterSettings {
    int vcs = 1;
    BufferSettings buffers;

    int routing_delay = 1;
    int vc_delay = 1;
    int switch_delay = 1;
    int crossbar_delay = 1;
    int credit_delay = 0;

    int input_speedup = 1;
    int output_speedup = 1;
    double internal_speedup = 1;
    int output_buffer = -1;  ///< flits; negative for no limit

    AllocatorMaker vc_allocator;  ///< empty if a channel comes with the switch (`piggyback`)
    AllocatorMaker switch_allocator;
    AllocatorMaker speculative_allocator;  ///< empty if such bids go to the other, ranked lowest

    bool speculates = false;
    bool speculation_needs_vc = true;
    bool speculation_needs_credit = true;
    bool speculation_yields_to_bids = false;

    bool full_vc_is_busy = false;
    bool prefers_empty_vc = false;
    bool shuffles_vc_bids = false;
    bool holds_switch = false;
    bool queues_by_next_output = false;  ///< `noq`

    Priority priority = Priority::none;
    bool donates_priority = false;

    /// The cycles from a head's arrival to its grant of the switch, if nothing is in its way.
    [[nodiscard]] int decision_delay() const {
        return routing_delay +
               (speculates ? std::max(vc_delay, switch_delay) : vc_delay + switch_delay);
    }
};

RouterSettings read_router_settings(const Config& config);

}  // namespace whorl::network

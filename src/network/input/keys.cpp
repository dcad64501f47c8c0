#include "network/input/keys.h"

#include <algorithm>
#include <array>

namespace whorl::network {
namespace key_table {

using enum Key::Type;
constexpr Key::Also or_list = Key::Also::list;
constexpr Key::Also or_time = Key::Also::time;

constexpr std::array booksim{
    // The network
    Key{"topology", word, "torus"},
    Key{"k", integer, "8"},
    Key{"n", integer, "2"},
    Key{"c", integer, "1"},
    Key{"x", integer, "8"},
    Key{"y", integer, "8"},
    Key{"xr", integer, "1"},
    Key{"yr", integer, "1"},
    Key{"routing_function", word, "none"},
    Key{"use_noc_latency", integer, "1"},
    Key{"subnets", integer, "1"},
    Key{"network_file", file, ""},
    Key{"link_failures", integer, "0"},
    Key{"fail_seed", integer, "0", or_time},
    // Routers
    Key{"router", word, "iq"},
    Key{"num_vcs", integer, "16"},
    Key{"vc_buf_size", integer, "8"},
    Key{"routing_delay", integer, "1"},
    Key{"vc_alloc_delay", integer, "1"},
    Key{"sw_alloc_delay", integer, "1"},
    Key{"st_prepare_delay", integer, "0"},
    Key{"st_final_delay", integer, "1"},
    Key{"credit_delay", integer, "0"},
    Key{"input_speedup", integer, "1"},
    Key{"output_speedup", integer, "1"},
    Key{"internal_speedup", real, "1.0"},
    Key{"output_buffer_size", integer, "-1"},
    Key{"wait_for_tail_credit", integer, "0"},
    Key{"hold_switch_for_packet", integer, "0"},
    Key{"noq", integer, "0"},
    // Allocation
    Key{"vc_allocator", word, "islip"},
    Key{"sw_allocator", word, "islip"},
    Key{"alloc_iters", integer, "1"},
    Key{"arb_type", word, "round_robin"},
    Key{"speculative", integer, "0"},
    Key{"spec_sw_allocator", word, "prio"},
    Key{"spec_check_elig", integer, "1"},
    Key{"spec_check_cred", integer, "1"},
    Key{"spec_mask_by_reqs", integer, "0"},
    Key{"vc_busy_when_full", integer, "0"},
    Key{"vc_prioritize_empty", integer, "0"},
    Key{"vc_priority_donation", integer, "0"},
    Key{"vc_shuffle_requests", integer, "0"},
    Key{"priority", word, "none"},
    // Buffers
    Key{"buffer_policy", word, "private"},
    Key{"buf_size", integer, "-1"},
    Key{"private_bufs", integer, "-1"},
    Key{"private_buf_size", integer, "1", or_list},
    Key{"private_buf_start_vc", integer, "-1", or_list},
    Key{"private_buf_end_vc", integer, "-1", or_list},
    Key{"max_held_slots", integer, "-1"},
    Key{"feedback_aging_scale", integer, "1"},
    Key{"feedback_offset", integer, "0"},
    // Traffic
    Key{"classes", integer, "1"},
    Key{"traffic", word, "uniform"},
    Key{"injection_rate", real, "0.1", or_list},
    Key{"injection_rate_uses_flits", integer, "0"},
    Key{"injection_process", word, "bernoulli"},
    Key{"burst_alpha", real, "0.5"},
    Key{"burst_beta", real, "0.5"},
    Key{"burst_r1", real, "-1.0"},
    Key{"packet_size", integer, "1", or_list},
    Key{"packet_size_rate", integer, "1", or_list},
    Key{"class_priority", integer, "0", or_list},
    Key{"perm_seed", integer, "0", or_time},
    Key{"seed", integer, "0", or_time},
    // Requests and replies
    Key{"use_read_write", integer, "0", or_list},
    Key{"write_fraction", real, "0.5", or_list},
    Key{"read_request_size", integer, "1", or_list},
    Key{"write_request_size", integer, "1", or_list},
    Key{"read_reply_size", integer, "1", or_list},
    Key{"write_reply_size", integer, "1", or_list},
    Key{"read_request_subnet", integer, "0"},
    Key{"write_request_subnet", integer, "0"},
    Key{"read_reply_subnet", integer, "0"},
    Key{"write_reply_subnet", integer, "0"},
    Key{"read_request_begin_vc", integer, "0"},
    Key{"read_request_end_vc", integer, "5"},
    Key{"write_request_begin_vc", integer, "2"},
    Key{"write_request_end_vc", integer, "7"},
    Key{"read_reply_begin_vc", integer, "8"},
    Key{"read_reply_end_vc", integer, "13"},
    Key{"write_reply_begin_vc", integer, "10"},
    Key{"write_reply_end_vc", integer, "15"},
    // The run
    Key{"sim_type", word, "latency"},
    Key{"warmup_periods", integer, "3"},
    Key{"sample_period", integer, "1000"},
    Key{"max_samples", integer, "10"},
    Key{"sim_count", integer, "1"},
    Key{"latency_thres", real, "500.0", or_list},
    Key{"warmup_thres", real, "0.05", or_list},
    Key{"acc_warmup_thres", real, "0.05", or_list},
    Key{"stopping_thres", real, "0.05", or_list},
    Key{"acc_stopping_thres", real, "0.05", or_list},
    Key{"measure_stats", integer, "1", or_list},
    Key{"include_queuing", integer, "1"},
    Key{"batch_size", integer, "1000"},
    Key{"batch_count", integer, "1"},
    Key{"max_outstanding_requests", integer, "0"},
    Key{"deadlock_warn_timeout", integer, "256"},
    // Output
    Key{"print_csv_results", integer, "0"},
    Key{"stats_out", file, ""},
    Key{"pair_stats", integer, "0"},
    Key{"sent_packets_out", file, ""},
    Key{"print_activity", integer, "0"},
    Key{"viewer_trace", integer, "0"},
    Key{"watch_file", file, ""},
    Key{"watch_flits", word, ""},
    Key{"watch_packets", word, ""},
    Key{"watch_transactions", word, ""},
    Key{"watch_out", file, ""},
    // Power
    Key{"sim_power", integer, "0"},
    Key{"tech_file", file, ""},
    Key{"power_output_file", word, "pwr_tmp"},
    Key{"channel_width", integer, "128"},
    Key{"channel_sweep", integer, "0"},
    // Without effect on the input-queued router
    Key{"output_delay", integer, "0"},
    Key{"in_ports", integer, "5"},
    Key{"out_ports", integer, "5"},
    Key{"channel_file", file, ""},
    Key{"vct", integer, "0"},
};

constexpr std::array added{
    // GPGPU-Sim's
    Key{"flit_size", integer, "32"},
    Key{"use_map", integer, "1"},
    Key{"memory_node_map", word, ""},
    Key{"input_buffer_size", integer, "0"},
    Key{"ejection_buffer_size", integer, "0"},
    Key{"boundary_buffer_size", integer, "16"},
    Key{"network_count", integer, "2"},
    Key{"perfect_icnt", integer, "0"},
    Key{"fixed_lat_per_hop", integer, "0"},
    Key{"output_extra_latency", integer, "0"},
    Key{"enable_link_stats", integer, "0"},
    Key{"MATLAB_OUTPUT", integer, "0"},
    Key{"DISPLAY_LAT_DIST", integer, "0"},
    Key{"DISPLAY_HOP_DIST", integer, "0"},
    Key{"DISPLAY_PAIR_LATENCY", integer, "0"},
    // Of earlier versions of BookSim, without a successor
    Key{"limit", integer, "0"},
    Key{"voq", integer, "0"},
    Key{"reorder", integer, "0"},
    // Whorl's
    Key{"repair_defects", integer, "0"},
    Key{"random_streams", word, "shared"},
    Key{"dead_links", word, ""},
    Key{"dead_routers", word, ""},
    Key{"random_dead_links", integer, "0"},
    Key{"random_dead_routers", integer, "0"},
    Key{"dead_from", integer, "0"},
    Key{"trace_file", file, ""},
    Key{"trace_packet_size", integer, "16"},
    Key{"ranks_per_node", integer, "1"},
    Key{"link_bandwidth", real, "25"},
    Key{"link_latency", real, "0.5"},
    Key{"node_bandwidth", real, "100"},
    Key{"node_latency", real, "10"},
    Key{"packets_out", file, ""},
};

constexpr std::array former{
    FormerKey{"const_flits_per_packet", "packet_size"},
    FormerKey{"input_buf_size", "input_buffer_size"},
    FormerKey{"ejection_buf_size", "ejection_buffer_size"},
    FormerKey{"boundary_buf_size", "boundary_buffer_size"},
    FormerKey{"physical_subnetworks", "subnets"},
};

template <class Row, std::size_t Size>
const Row* find(const std::array<Row, Size>& rows, std::string_view name) {
    const auto* found = std::ranges::find(rows, name, &Row::name);
    return found == rows.end() ? nullptr : found;
}

}  // namespace key_table

std::span<const Key> booksim_keys() { return key_table::booksim; }
std::span<const Key> added_keys() { return key_table::added; }

const Key* find_key(std::string_view name) {
    const Key* key = key_table::find(key_table::booksim, name);
    return key ? key : key_table::find(key_table::added, name);
}

const FormerKey* find_former_key(std::string_view name) {
    return key_table::find(key_table::former, name);
}

}  // namespace whorl::network

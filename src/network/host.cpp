#include "network/host.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "network/limits.h"
#include "network/reach.h"
#include "network/watchdog.h"

namespace whorl::network {
namespace {

/// Where GPGPU-Sim puts the memories on a mesh.
std::vector<int> usual_memory_nodes(int shaders, int memories) {
    if (shaders == 8 && memories == 8) return {1, 3, 4, 6, 9, 11, 12, 14};
    if (shaders == 28 && memories == 8) return {3, 7, 10, 12, 23, 25, 28, 32};
    if (shaders == 56 && memories == 8) return {3, 15, 17, 29, 36, 47, 49, 61};
    if (shaders == 110 && memories == 11) return {12, 20, 25, 28, 57, 60, 63, 92, 95, 100, 108};
    return {};
}

std::vector<int> place_devices(const Config& config, const NetworkOptions& options, int nodes) {
    const std::int64_t asked = std::int64_t{options.shaders} + options.memories;
    if (options.shaders < 0 || options.memories < 0 || asked > nodes) {
        throw InputError(
            fmt::format("{}: {} shaders and {} memories do not fit the network's {} nodes",
                        options.config.string(), options.shaders, options.memories, nodes));
    }
    std::vector<int> places(nodes);
    std::iota(places.begin(), places.end(), 0);
    if (options.memories == 0 || !config["use_map"].flag()) {
        if (asked > 0) places.resize(asked);
        return places;
    }
    const Value map = config["memory_node_map"];
    std::vector<int> memories = map.text().empty()
                                    ? usual_memory_nodes(options.shaders, options.memories)
                                    : std::vector<int>{};
    for (const Value& node : map.items()) memories.push_back(node.integer(0, nodes - 1));
    const auto taken =
        std::erase_if(places, [&](int node) { return std::ranges::count(memories, node) > 0; });
    if (taken != memories.size() || std::cmp_not_equal(taken, options.memories)) {
        map.refuse(
            fmt::format("list a node of its own for each of the {} memories, or set use_map = 0",
                        options.memories));
    }
    places.resize(options.shaders);
    places.insert(places.end(), memories.begin(), memories.end());
    return places;
}

Model read_hosted_model(const Config& config, const NetworkOptions& options) {
    Model model = read_model(config, {.plain = true, .requests_and_replies = options.memories > 0});
    model.classes = 1;
    model.seed = read_seed(config, "seed", model.banner);
    if (model.faults.strikes_during_run()) {
        throw InputError(
            located({options.config},
                    "under a host program, links and routers can only be dead from the start"));
    }
    if (const Value size = config["ejection_buffer_size"];
        size.integer(0) != 0 && size.integer() < model.router.buffers.depth) {
        size.refuse(fmt::format(
            "a router may send {} flits on one virtual channel; use that many or more, or 0",
            model.router.buffers.depth));
    }
    if (const Reach reach(model); !reach.is_whole()) {
        for (const std::string& line : reach.describe(model)) config.warn(line);
    }
    return model;
}

int read_input_slots(const Config& config) {
    constexpr int usual = 9;
    const int slots = config["input_buffer_size"].integer(0, most_flits);
    return slots == 0 ? usual : slots;
}

}  // namespace

Host::Host(const Config& config, const NetworkOptions& options)
    : model_(read_hosted_model(config, options)),
      has_kinds_(options.memories > 0),
      first_memory_(has_kinds_ ? options.shaders : INT_MAX),
      node_of_device_(place_devices(config, options, model_.wiring().nodes())),
      format_{config["flit_size"].integer(1),
              std::min(read_input_slots(config), config["boundary_buffer_size"].integer(1))},
      input_slots_(read_input_slots(config)),
      engine_(model_, 1),
      mailboxes_(engine_.fabric(), config["boundary_buffer_size"].integer()) {
    if (model_.has_faults()) engine_.keep_outcomes();
}

int Host::node_of(int device) const {
    if (device >= 0 && device < devices()) return node_of_device_[device];
    throw InputError(
        fmt::format("there is no device {}; they count from 0 to {}", device, devices() - 1));
}

bool Host::has_room(int source, std::size_t bytes) const {
    const int node = node_of(source);
    if (const std::size_t most = std::size_t{1} * format_.longest * format_.flit_bytes;
        bytes > most) {
        throw InputError(
            fmt::format("a message of {} bytes would never fit: input_buffer_size, "
                        "boundary_buffer_size and flit_size allow {}",
                        bytes, most));
    }
    return engine_.terminals_of(node).queued_flits(node, 0) + format_.flits_of(bytes) <=
           input_slots_;
}

void Host::push(const Message& message) {
    Packet packet{.source = node_of(message.source),
                  .destination = node_of(message.destination),
                  .created = cycle()};
    if (!has_room(message.source, message.bytes)) {
        throw InputError(fmt::format("device {} has no room for {} bytes; ask has_room before push",
                                     message.source, message.bytes));
    }
    packet.size = static_cast<int>(format_.flits_of(message.bytes));
    packet.kind = has_kinds_ ? message.kind : PacketKind::any;
    packet.subnet = message.source >= first_memory_ && model_.subnets > 1 ? 1 : 0;
    packet.priority = priority_at_birth(model_.router.priority, 0, packet.created, ++pushed_);
    if (free_tickets_.empty()) {
        free_tickets_.push_back(messages_.size());
        messages_.emplace_back();
    }
    packet.payload = free_tickets_.back();
    free_tickets_.pop_back();
    messages_[packet.payload] = message;
    ++unpopped_;
    engine_.enqueue(packet);
}

Message Host::take_message(std::uint64_t ticket) {
    --unpopped_;
    free_tickets_.push_back(ticket);
    return messages_[ticket];
}

void Host::advance() {
    engine_.run_cycle(mailboxes_);
    for (const Packet& outcome : engine_.outcomes()) {
        if (outcome.fate != Fate::delivered) lost_.push_back(take_message(outcome.payload));
    }
    if (!Watchdog::is_due(engine_)) return;
    if (const auto deadlock = Watchdog::prove_deadlock(engine_))
        throw Error("deadlock", std::string(trimmed(deadlock->describe(engine_.fabric()))));
}

std::optional<Message> Host::pop(int destination) {
    const std::optional<std::uint64_t> ticket = mailboxes_.take(node_of(destination));
    return ticket ? std::optional(take_message(*ticket)) : std::nullopt;
}

std::optional<Message> Host::pop_lost() {
    if (lost_.empty()) return std::nullopt;
    const Message message = lost_.front();
    lost_.pop_front();
    return message;
}

}  // namespace whorl::network

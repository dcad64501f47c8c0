// The routers in a checkpoint. Each is kept as if it were a block of its own, and without what
// earlier packets have left behind.
#include <algorithm>

#include "network/engine/packet_roll.h"
#include "network/engine/routers.h"

namespace whorl::network {

void Routers::keep_bulk(Tapes& tapes, PacketRoll& roll) {
    constexpr std::array<const char*, STAGES> queue_names{"routing_queues", "vc_queues",
                                                          "switch_queues", "holding_queues"};
    for_each_block([&](int place) {
        Tape& lanes = tapes["lanes"];
        for (Lane& lane : std::span(lanes_, fabric_.lane_index(block_->ports, 0))) {
            keep_flits(lanes, lane, roll);
            keep_route(lanes, lane, roll);
        }
        for (int stage = 0; stage < STAGES; ++stage)
            keep_queue(tapes[queue_names[stage]], static_cast<Stage>(stage));
        if (vc_allocator_)
            keep_memory(tapes["vc_allocators"], *vc_allocator_, block_->vc_memory,
                        &Fabric::vc_matrix);
        keep_memory(tapes["switch_allocators"], *switch_allocator_, block_->switch_memory,
                    &Fabric::switch_matrix);
        if (speculative_allocator_) {
            keep_memory(tapes["speculative_allocators"], *speculative_allocator_,
                        block_->speculative_memory, &Fabric::switch_matrix);
        }
        tile_->busy_blocks |= static_cast<std::uint64_t>(block_->has_work()) << place;
    });
}

std::span<const Router> Routers::routers_of_block() const {
    const auto rest = std::span(fabric_.routers).subspan(block_->first_router);
    return rest.first(std::min(rest.size(), std::size_t{1} << fabric_.block_shift));
}

void Routers::keep_flits(Tape& tape, Lane& lane, PacketRoll& roll) {
    std::uint32_t slot = lane.front;
    for (int left = tape.pass(lane.flits); left > 0; --left, slot = slots_[slot].next) {
        Flit flit = tape.is_reading() ? Flit{} : slots_[slot].flit;
        roll.keep_flit(tape, flit);
        if (tape.is_reading()) {
            if (tile_->free_count == 0) tile_->add_slots(left);
            slots_ = tile_->slots.data();
            store(lane, flit);
            slot = lane.back;
        }
        if (settings_.priority != Priority::none) tape(slots_[slot].priority);
    }
}

void Routers::keep_route(Tape& tape, Lane& lane, PacketRoll& roll) {
    tape(lane.state);
    if (lane.state == Lane::State::idle) return;
    if (!fabric_.lane_owners.empty())
        roll.mention(tape, fabric_.lane_owners[&lane - fabric_.lanes.data()]);
    if (lane.state == Lane::State::discarding) return;
    keep_port(tape, lane, lane.out_port);
    if (lane.out_port != none) tape(lane.out_vc);
    if (lane.state == Lane::State::active) return;
    tape(lane.choices);
    tape(own_choices(lane));
}

/// `none`, `stalled` and `holding` are -1, -2 and -3.
void Routers::keep_port(Tape& tape, const Lane& lane, std::uint16_t& port) {
    const int kept = tape.pass(port >= holding ? port - none - 1 : port - lane.first_port);
    port = kept < 0 ? kept + none + 1 : kept + lane.first_port;
}

/// Only a block of one router has lanes that are decided and not yet due.
void Routers::keep_queue(Tape& tape, Stage stage) {
    Queue& queue = block_->queues[stage];
    Batch rest = sorted_by_router({queue.lanes, queue.size});
    for (int number = 0; const Router& router : routers_of_block()) {
        const auto first_lane =
            static_cast<int>(fabric_.lane_index(router.first_port - first_port_, 0));
        const auto is_own = [&](LaneIndex index) { return lanes_[index].router == number; };
        const auto count = tape.pass(std::ranges::partition_point(rest, is_own) - rest.begin());
        tape(queue.decided);
        if (queue.decided > 0)
            queue.due = fabric_.now + tape.pass(static_cast<std::int16_t>(queue.due - fabric_.now));
        for (int place = 0; place < count; ++place) {
            const int index =
                first_lane + tape.pass(tape.is_reading() ? 0 : rest[place] - first_lane);
            if (tape.is_reading()) join(stage, index);
            if (stage == HOLDING || (stage == SWITCH_ALLOCATION && place < queue.decided))
                keep_port(tape, lanes_[index], lanes_[index].granted_port);
        }
        if (!tape.is_reading()) rest = rest.subspan(count);
        ++number;
    }
}

void Routers::keep_memory(Tape& tape, const Allocator& allocator, std::size_t offset,
                          Matrix (Fabric::*matrix_of)(int) const) {
    std::uint16_t* const memory = fabric_.allocator_memory.data() + offset;
    const Matrix whole = (fabric_.*matrix_of)(block_->ports);
    if (fabric_.block_shift == 0) return tape(std::span(memory, allocator.memory_size(whole)));
    // A pointer that stands before a router's first client is as good as at it.
    const auto keep_pointers = [&](std::uint16_t* first, int count, int first_client) {
        for (std::uint16_t& pointer : std::span(first, count))
            pointer = first_client + tape.pass(std::max(pointer - first_client, 0));
    };
    for (const Router& router : routers_of_block()) {
        const Matrix before = (fabric_.*matrix_of)(router.first_port - first_port_);
        const Matrix own = (fabric_.*matrix_of)(router.ports);
        keep_pointers(memory + before.rows, own.rows, before.columns);
        keep_pointers(memory + whole.rows + before.columns, own.columns, before.rows);
    }
}

}  // namespace whorl::network

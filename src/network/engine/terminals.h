#pragma once

#include <functional>
#include <vector>

#include "network/engine/bit_set.h"
#include "network/engine/fabric.h"

namespace whorl::network {

class Terminals;

/// The flits that the nodes of one part take in this cycle, at most one for each subnet and node.
struct Ejections {
    BitSet places;  ///< the subnet times the part's nodes, plus the node's place in the part
    std::vector<Flit> flits;
};

/// Where packets come from. Several threads call it at once, each for its own part.
class Traffic {
public:
    virtual ~Traffic() = default;
    /// Enqueues at most one packet for each of the part's nodes and classes.
    virtual void generate(Terminals& terminals) = 0;
    /// May take flits out, which keeps their credits back, and put earlier ones in.
    virtual void hold_back(Ejections& /*ejections*/) {}
};

/// Runs the nodes of one part: their queues, injection and ejection.
class Terminals {
public:
    Terminals(Fabric& fabric, Part& part, int number);

    [[nodiscard]] int part_number() const { return number_; }
    [[nodiscard]] int first_node() const { return part_.first_node; }
    [[nodiscard]] int end_node() const { return part_.end_node; }
    [[nodiscard]] Cycle now() const { return fabric_.now; }
    [[nodiscard]] Random stream_of(int node) const { return fabric_.stream_of_node(node); }
    [[nodiscard]] SharedStreams& shared_streams() const { return fabric_.shared_streams; }

    [[nodiscard]] int queued_flits(int node, int traffic_class) const {
        return sources_[source_index(node, traffic_class)].flits;
    }
    /// Takes what the traffic sets in a packet. One that cannot arrive is lost at once.
    void enqueue(const Packet& packet);

    void run_cycle(Traffic& traffic);
    /// Between cycles. It reads only into empty queues.
    void keep_bulk(Tape& tape, PacketRoll& roll);

    // Between cycles, after a fault.

    /// Takes some packets out of the queues, and frees the channels that they hold.
    void excise(const std::function<bool(PacketSlot)>& is_removed);
    /// Queues a packet that has been taken out of the network, to be sent again.
    void requeue(PacketSlot slot);

private:
    static constexpr int no_vc = -1;

    /// The queue of one class at one node.
    struct Source {
        PacketSlot front = no_packet;
        PacketSlot back = no_packet;
        int flits = 0;
        int sent = 0;  ///< of the front packet
        int vc = no_vc;
        int phase = 0;  ///< of its head, if that has been routed while it waited
    };

    struct Numbering {
        std::int64_t packets = 0;
        std::int64_t flits = 0;

        void keep(Tape& tape) { tape(packets, flits); }
    };

    [[nodiscard]] std::size_t source_index(int node, int traffic_class) const {
        return static_cast<std::size_t>(node - part_.first_node) * classes_ + traffic_class;
    }
    [[nodiscard]] int place_of(int subnet, int node) const {
        return subnet * nodes_ + node - part_.first_node;
    }

    void take_arrivals();
    void inject(int subnet, int node);
    [[nodiscard]] bool is_ready(Source& source, int port);
    void write_next_flit(const Source& source, Flit& flit) const;
    void choose_vc(Source& source, int port);
    void send(Source& source, int port);
    void retire(int subnet, int node, const Flit& flit);
    void measure(const Packet& packet, std::int64_t order);
    void keep_source(Tape& tape, Source& source, PacketRoll& roll);

    Fabric& fabric_;
    Part& part_;
    int number_;
    int nodes_;
    int classes_;
    std::vector<Source> sources_;
    BitSet waiting_;                        ///< the nodes that may have something queued
    std::vector<std::uint8_t> last_class_;  ///< by place
    std::vector<int> last_vc_;              ///< by place, then class
    /// With a stream per node each has its own, so that ids do not depend on the parts.
    std::vector<Numbering> numberings_;
    Ejections ejections_;
};

/// Between the ids of a packet's flits.
inline int id_stride(const Model& model) {
    return model.has_stream_per_node ? model.wiring().nodes() : 1;
}

}  // namespace whorl::network

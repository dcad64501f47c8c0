#include "network/traffic/mailboxes.h"

namespace whorl::network {

Mailboxes::Mailboxes(const Fabric& fabric, int boundary_slots)
    : fabric_(fabric),
      vcs_(fabric.settings.vcs),
      boundary_slots_(boundary_slots),
      boxes_(vcs_ * fabric.model.subnets * fabric.nodes()),
      has_flits_(boxes_.size() / vcs_),
      admitted_(boxes_.size() / vcs_),
      turns_(fabric.nodes()) {}

void Mailboxes::hold_back(Ejections& ejections) {
    ejections.places.drain([&](int place) {
        box(place, ejections.flits[place].vc).ejection.push(ejections.flits[place]);
        has_flits_.insert(place);
    });
    has_flits_.for_each([&](int place) {
        bool has_more = false;
        for (Box& own : std::span(&box(place, 0), vcs_)) {
            if (!own.ejection.empty() && own.boundary_flits < boundary_slots_) {
                const Flit flit = own.ejection.pop();
                const Packet& packet = fabric_.packets[flit.packet];
                ++own.boundary_flits;
                if (flit.is_tail()) own.boundary.push({packet.payload, packet.size});
                admitted_[place].push(flit);
            }
            has_more |= !own.ejection.empty();
        }
        if (!admitted_[place].empty()) {
            ejections.places.insert(place);
            ejections.flits[place] = admitted_[place].pop();
        }
        if (!has_more && admitted_[place].empty()) has_flits_.erase(place);
    });
}

std::optional<std::uint64_t> Mailboxes::take(int node) {
    const int vcs = fabric_.settings.vcs;
    const int count = fabric_.model.subnets * vcs;
    int turn = turns_[node];
    for (int tried = 0; tried < count; ++tried) {
        Box& own = box(turn / vcs * fabric_.nodes() + node, turn % vcs);
        turn = next_after(turn, count);
        if (own.boundary.empty()) continue;
        turns_[node] = turn;
        const WholePacket packet = own.boundary.pop();
        own.boundary_flits -= packet.flits;
        return packet.payload;
    }
    return std::nullopt;
}

}  // namespace whorl::network

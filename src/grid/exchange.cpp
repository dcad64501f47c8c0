#include "grid/exchange.h"

#include <utility>

namespace whorl::grid {

void Exchange::make_room(device::Buffer<Storage>& box, std::size_t bytes) {
    if (box.size() > bytes) return;
    bytes += bytes / 8 + 1;
    box = {device_.allocate_mail(bytes, ranks_.takes_cuda_memory()), bytes};
}

void Exchange::plan(std::vector<Link> links, std::size_t largest_item_bytes) {
    links_ = std::move(links);
    Link all;
    for (const Link& link : links_) all = {0, all.sent + link.sent, all.received + link.received};
    make_room(outbox_, all.sent * largest_item_bytes);
    make_room(inbox_, all.received * largest_item_bytes);
}

void Exchange::start(std::size_t item_bytes) {
    const auto parcels = [&](device::Buffer<Storage>& box, std::size_t Link::*items) {
        std::vector<Ranks::Parcel> list;
        auto* bytes = static_cast<std::byte*>(box.memory().lend());
        for (const Link& link : links_) {
            list.push_back({link.rank, {bytes, link.*items * item_bytes}});
            bytes += link.*items * item_bytes;
        }
        return list;
    };
    pending_ = ranks_.post_halos(parcels(outbox_, &Link::sent), parcels(inbox_, &Link::received));
    is_under_way_ = true;
}

void Exchange::finish() {
    ranks_.wait(pending_);
    outbox_.memory().take_back();
    inbox_.memory().take_back();
    is_under_way_ = false;
}

}  // namespace whorl::grid

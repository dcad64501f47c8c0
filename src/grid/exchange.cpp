#include "grid/exchange.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

namespace whorl::grid {
namespace {

/// Calls `use` with one rank and all the items of each run of links. A link `joins` the next or
/// ends its run.
template <class Joins, class Use>
void for_each_leg(std::span<const Link> links, std::size_t Link::*items, const Joins& joins,
                  const Use& use) {
    std::size_t first = 0;
    std::size_t end = 0;
    for (std::size_t n = 0; n < links.size(); ++n) {
        end += links[n].*items;
        if (n + 1 < links.size() && joins(links[n].rank, links[n + 1].rank)) continue;
        if (end > first) use(links[n].rank, std::exchange(first, end), end);
    }
}

}  // namespace

void Exchange::make_room(device::Buffer<Storage>& box, std::size_t bytes) {
    if (box.size() > bytes) return;
    bytes += bytes / 8 + 1;
    box = {device_.allocate_mail(bytes, ranks_.takes_cuda_memory()), bytes};
}

void Exchange::plan(std::vector<Link> links, std::size_t largest_item_bytes) {
    links_ = std::move(links);
    shared_.plan(links_, largest_item_bytes);
    turn_ = 0;
    words_.resize(2 * links_.size());
    takes_time_ =
        std::ranges::any_of(links_, [&](const Link& link) { return !shared_.reaches(link.rank); });
    if (!takes_time_) return;
    Link all;
    for (const Link& link : links_) all = {0, all.sent + link.sent, all.received + link.received};
    make_room(outbox_, all.sent * largest_item_bytes);
    make_room(inbox_, all.received * largest_item_bytes);
}

std::vector<Ranks::Parcel> Exchange::parcels(device::Buffer<Storage>& box, std::size_t Link::*items,
                                             std::byte* words) {
    std::vector<Ranks::Parcel> list;
    auto* const bytes = takes_time_ ? static_cast<std::byte*>(box.memory().lend()) : nullptr;
    for (std::size_t first = 0; const Link& link : links_) {
        const std::size_t size = link.*items * item_bytes_;
        list.push_back({link.rank, shared_.reaches(link.rank) ? std::span(words++, 1)
                                                              : std::span(bytes + first, size)});
        first += size;
    }
    return list;
}

void Exchange::start(std::size_t item_bytes, const Mover& pack) {
    item_bytes_ = item_bytes;
    turn_ = 1 - turn_;
    const auto go_alike = [&](int a, int b) { return shared_.reaches(a) == shared_.reaches(b); };
    for_each_leg(links_, &Link::sent, go_alike, [&](int rank, std::size_t first, std::size_t end) {
        if (!shared_.reaches(rank)) return pack({first, end, outbox_});
        const void* const half = shared_.own_half(turn_);
        pack({first, end, device::Untyped(&half)});
    });
    for (const Link& link : links_) ranks_.count_halo(link.sent * item_bytes);
    device_.finish();
    pending_ = ranks_.post_halos(parcels(outbox_, &Link::sent, words_.data()),
                                 parcels(inbox_, &Link::received, words_.data() + links_.size()));
    is_under_way_ = true;
}

void Exchange::finish(const Mover& unpack) {
    ranks_.wait(pending_);
    is_under_way_ = false;
    if (takes_time_) {
        outbox_.memory().take_back();
        inbox_.memory().take_back();
    }
    const auto are_posted = [&](int a, int b) {
        return !shared_.reaches(a) && !shared_.reaches(b);
    };
    for_each_leg(links_, &Link::received, are_posted,
                 [&](int rank, std::size_t first, std::size_t end) {
                     if (!shared_.reaches(rank)) return unpack({first, end, inbox_});
                     // Where item 0 would lie, which may be before the memory.
                     const auto* const origin = std::bit_cast<const void*>(
                         std::bit_cast<std::uintptr_t>(shared_.delivery(rank, turn_, item_bytes_)) -
                         first * item_bytes_);
                     unpack({first, end, device::Untyped(&origin)});
                 });
}

}  // namespace whorl::grid

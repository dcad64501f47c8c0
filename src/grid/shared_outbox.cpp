#include "grid/shared_outbox.h"

#include <utility>
#include <vector>

#include "core/environment.h"

namespace whorl::grid {
namespace {

bool may_share(const device::Device& device, const Ranks& ranks) {
    if (ranks.on_node() == 1 || environment("WHORL_SHARED_HALOS") == "off") return false;
    // Such a library knows the ways between the GPUs best.
    return device.properties().backend != device::Backend::cuda || !ranks.takes_cuda_memory();
}

}  // namespace

SharedOutbox::SharedOutbox(device::Device& device, Ranks& ranks)
    : device_(device), ranks_(ranks), is_wanted_(may_share(device, ranks)) {}

const std::byte* SharedOutbox::half_of(const device::SharedMemory& memory, int turn) {
    return static_cast<const std::byte*>(memory.first.get()) + turn * (memory.ticket.bytes / 2);
}

const std::byte* SharedOutbox::delivery(int rank, int turn, std::size_t item_bytes) const {
    const Opened& opened = theirs_.at(rank);
    return half_of(opened.memory, turn) + opened.first_item * item_bytes;
}

void SharedOutbox::open(int rank, const Offer& offer, std::map<int, Opened>& earlier) {
    if (!own_.first || offer.node != ranks_.node() || offer.ticket.bytes == 0 ||
        offer.ticket.backend != own_.ticket.backend)
        return;
    device::SharedMemory memory = std::move(earlier[rank].memory);
    if (memory.ticket != offer.ticket) memory = device_.open_shared(offer.ticket);
    if (memory.first) theirs_[rank] = {std::move(memory), offer.first_item};
}

void SharedOutbox::plan(std::span<const Link> links, std::size_t largest_item_bytes) {
    std::size_t bytes = 0;
    for (const Link& link : links) bytes += 2 * link.sent * largest_item_bytes;
    // The old one stays until the neighbours have let go of it.
    const device::SharedMemory old = own_;
    if (is_wanted_ && own_.ticket.bytes <= bytes) {
        constexpr std::size_t two_pages = 8192;
        own_ = device_.allocate_shared(((bytes + bytes / 8) / two_pages + 1) * two_pages);
    }
    device_.finish();

    std::vector<std::vector<Offer>> offers(ranks_.count());
    for (std::size_t first = 0; const Link& link : links) {
        offers[link.rank] = {{ranks_.node(), own_.ticket, first}};
        first += link.sent;
    }
    offers = ranks_.trade(std::move(offers));
    std::map<int, Opened> earlier = std::exchange(theirs_, {});
    for (const Link& link : links) open(link.rank, offers[link.rank].at(0), earlier);
    earlier.clear();

    std::vector<std::vector<char>> consents(ranks_.count());
    for (const auto& entry : theirs_) consents[entry.first] = {1};
    consents = ranks_.trade(std::move(consents));
    std::erase_if(theirs_, [&](const auto& entry) { return consents[entry.first].empty(); });
}

}  // namespace whorl::grid

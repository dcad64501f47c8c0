#include "components/friends.h"

#include <cstdint>
#include <stdexcept>

#include "device/kernel.h"
#include "device/scan.h"

namespace whorl::kernels {
extern const device::Module point_friends;
}

namespace whorl::components {

struct FriendsOfFriends::State {
    using Word = std::uint32_t;
    using Count = std::int64_t;
    static constexpr int words_per_point = 8;

    device::Device& device;
    neighbors::CellList cells;
    double link_squared;
    std::size_t capacity;

    std::shared_ptr<device::Program> program = device.build(kernels::point_friends, {});
    device::Kernel<Count, Word*, Word*, Word*> clear_bunches{*program, "clear_bunches"};
    device::Kernel<CellGrid, double, Count, const Word*, const Coordinates*, Word*, Word*, Word*,
                   Word*>
        choose_heads{*program, "choose_heads"};
    device::Kernel<Count, const Coordinates*, const Word*, const Word*, const Word*, Word*, Word*,
                   Word*, Word*, Word*>
        list_members{*program, "list_members"};
    device::Kernel<CellGrid, double, Count, const Word*, const Coordinates*, const Word*,
                   const Word*, const Word*, Word*>
        link_friends{*program, "link_friends"};
    device::Kernel<Count, const Word*, const Word*, Word*, Word*> find_first_rows{
        *program, "find_first_rows"};
    device::Kernel<Count, const Word*, const Word*, const Word*, const Word*, Word*> label_rows{
        *program, "label_rows"};
    device::Scan scan{device};

    device::Buffer<Word> heads{device, capacity};
    device::Buffer<Word> sizes{device, capacity};
    device::Buffer<Word> seats{device, capacity};
    device::Buffer<Word> ranks{device, capacity};
    device::Buffer<Word> members{device, capacity};
    device::Buffer<Word> ends{device, capacity};
    device::Buffer<Word> outermost{device, capacity};
    device::Buffer<Word> parent{device, capacity};

    State(device::Device& owner, const neighbors::Space& space, double link_length,
          std::size_t points)
        : device(owner),
          cells(owner, space, link_length, points),
          link_squared(link_length * link_length),
          capacity(points) {}
};

FriendsOfFriends::FriendsOfFriends(device::Device& device, const neighbors::Space& space,
                                   double link_length, std::size_t capacity)
    : state_(std::make_unique<State>(device, space, link_length, capacity)) {}

FriendsOfFriends::~FriendsOfFriends() = default;

double FriendsOfFriends::bytes_for(std::size_t capacity) {
    return neighbors::CellList::bytes_for(capacity) +
           static_cast<double>(capacity) * State::words_per_point * sizeof(State::Word);
}

void FriendsOfFriends::label(const device::Buffer<double>& rows, std::size_t count,
                             device::Buffer<Vertex>& labels) {
    if (count > labels.size()) throw std::logic_error("there are more points than labels");
    State& s = *state_;
    const neighbors::CellList& cells = s.cells;
    const int groups = neighbors::groups_for(count);
    const auto points = static_cast<State::Count>(count);

    s.cells.sort(rows, count);
    s.clear_bunches(groups, points, s.heads, s.sizes, s.outermost);
    s.choose_heads(groups, cells.grid(), s.link_squared, points, cells.starts(), cells.positions(),
                   s.heads, s.sizes, s.seats, s.ranks);
    s.scan(s.sizes, count);
    device::Buffer<State::Word>& first_rows = s.heads;  // which have done their work
    s.list_members(groups, points, cells.positions(), s.sizes, s.seats, s.ranks, s.members, s.ends,
                   s.parent, s.outermost, first_rows);
    s.link_friends(groups, cells.grid(), s.link_squared, points, cells.starts(), cells.positions(),
                   s.members, s.ends, s.outermost, s.parent);
    s.find_first_rows(groups, points, cells.order(), s.members, s.parent, first_rows);
    s.label_rows(groups, points, cells.order(), s.members, s.parent, first_rows, labels);
}

}  // namespace whorl::components

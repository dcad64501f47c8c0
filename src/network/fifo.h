#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "network/tape.h"

namespace whorl::network {

/// A queue of which there can be millions: unlike a deque, an unused one allocates nothing.
template <class Item>
class Fifo {
public:
    [[nodiscard]] bool empty() const { return items_.empty(); }
    [[nodiscard]] const Item& front() const { return items_[first_]; }
    void push(const Item& item) { items_.push_back(item); }

    Item pop() {
        const Item item = items_[first_++];
        if (2 * first_ >= std::ssize(items_)) drop_popped();
        return item;
    }

    void keep(Tape& tape) {
        drop_popped();
        tape.keep_list(items_);
    }

private:
    void drop_popped() { items_.erase(items_.begin(), items_.begin() + std::exchange(first_, 0)); }

    std::vector<Item> items_;
    std::ptrdiff_t first_ = 0;
};

}  // namespace whorl::network

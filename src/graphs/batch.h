#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <utility>

#include "whorl/graph.h"

namespace whorl::graphs {

/// Gathers one thread's edges and hands them on while they are still in its nearest cache.
class Batch {
public:
    static constexpr std::size_t capacity = 4096;
    using HandOn = std::function<void(std::span<const Edge>)>;

    explicit Batch(HandOn hand_on) : hand_on_(std::move(hand_on)) {}

    void add(std::size_t from, std::size_t to) {
        edges_[count_++] = {static_cast<Vertex>(from), static_cast<Vertex>(to)};
        if (count_ == capacity) flush();
    }

    void flush() {
        if (count_ > 0) hand_on_(std::span(edges_).first(std::exchange(count_, 0)));
    }

private:
    HandOn hand_on_;
    std::size_t count_ = 0;
    std::array<Edge, capacity> edges_;
};

}  // namespace whorl::graphs

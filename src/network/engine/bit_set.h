#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "network/bits.h"

namespace whorl::network {

/// Small numbers, to be visited in ascending order.
class BitSet {
public:
    explicit BitSet(std::size_t size = 0) : words_((size + 63) / 64) {}

    void insert(std::size_t number) { insert_if(true, number); }
    void insert_if(bool wanted, std::size_t number) {
        words_[number / 64] |= static_cast<std::uint64_t>(wanted) << number % 64;
    }
    void erase(std::size_t number) { words_[number / 64] &= ~(std::uint64_t{1} << number % 64); }
    [[nodiscard]] bool contains(std::size_t number) const {
        return (words_[number / 64] >> number % 64 & 1) != 0;
    }

    /// How many numbers in a row are members, from `number` to the end of its word at most.
    [[nodiscard]] int run_from(std::size_t number) const {
        return std::countr_one(words_[number / 64] >> number % 64);
    }

    /// `visit` may erase the number that it is given.
    template <class Visit>
    void for_each(const Visit& visit) const {
        for (std::size_t word = 0; word < words_.size(); ++word)
            for_each_bit(words_[word], static_cast<int>(64 * word), visit);
    }

    /// Leaves the set empty.
    template <class Visit>
    void drain(const Visit& visit) {
        for (std::size_t word = 0; word < words_.size(); ++word)
            for_each_bit(std::exchange(words_[word], 0), static_cast<int>(64 * word), visit);
    }

private:
    std::vector<std::uint64_t> words_;
};

}  // namespace whorl::network

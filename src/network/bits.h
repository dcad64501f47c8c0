// For loops whose conditions are as good as random: a wrongly guessed branch costs more than
// working out both sides.
#pragma once

#include <bit>
#include <cstdint>

namespace whorl::network {

/// `condition ? yes : no`, which the compiler would turn into a branch.
template <class Integer>
Integer choose(bool condition, Integer yes, Integer no) {
    return no ^ ((yes ^ no) & -static_cast<Integer>(condition));
}

inline bool both(bool one, bool other) {
    return (static_cast<unsigned>(one) & static_cast<unsigned>(other)) != 0;
}

/// Calls `visit` with `first` plus the place of each bit that is set, the lowest first.
template <class Visit>
void for_each_bit(std::uint64_t bits, int first, const Visit& visit) {
    for (; bits != 0; bits &= bits - 1) visit(first + std::countr_zero(bits));
}

}  // namespace whorl::network

#pragma once

#include <string>
#include <string_view>

namespace whorl::components {

/// Parts that combine freely.
struct Algorithm {
    enum class Layout { edges, csr };
    /// A cheap way to find most of the giant component, which the finish then skips.
    enum class Sampling { none, k_out, hook, breadth_first };
    enum class Finish { async, rem, shiloach_vishkin, propagation };
    /// In the order of kernels/rules.h.
    enum class Find { plain, halve, split };

    Layout layout = Layout::edges;
    Sampling sampling = Sampling::none;
    Finish finish = Finish::rem;
    Find find = Find::halve;

    bool operator==(const Algorithm&) const = default;
};

/// From words joined by `+`, such as `csr+kout+rem+split`. Throws InputError.
Algorithm parse_algorithm(std::string_view text);
std::string name_of(const Algorithm& algorithm);

}  // namespace whorl::components

#pragma once

#include <string>
#include <string_view>

#include "components/kernels/graph_types.h"

namespace whorl::components {

/// Parts that combine freely.
struct Algorithm {
    enum class Layout { edges, csr };
    /// A cheap way to find some of the giant component, which the finish then skips.
    enum class Sampling { none, prefix, k_out, hook, breadth_first };
    enum class Finish { async, rem, shiloach_vishkin, propagation };
    enum class Find { halve, split };

    Layout layout = Layout::edges;
    Sampling sampling = Sampling::none;
    Finish finish = Finish::async;
    Find find = Find::halve;

    bool operator==(const Algorithm&) const = default;

    /// Whether the finish sweeps until nothing changes, where union-find needs one pass.
    [[nodiscard]] bool works_in_rounds() const {
        return finish == Finish::shiloach_vishkin || finish == Finish::propagation;
    }
    /// The finish as the kernels know it.
    [[nodiscard]] JoinRule rule() const;
};

/// From words joined by `+`, such as `csr+kout+rem+split`. Throws InputError.
Algorithm parse_algorithm(std::string_view text);
std::string name_of(const Algorithm& algorithm);

}  // namespace whorl::components

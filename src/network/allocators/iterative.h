#pragma once

#include <vector>

#include "network/allocator.h"
#include "network/allocators/arbiters.h"

namespace whorl::network {

/// Rounds in which each free column grants a free row, and each row accepts one grant.
class Iterative final : public Allocator {
public:
    enum class Rule {
        islip,   ///< by pointers that the first round moves (McKeown, 1999)
        select,  ///< likewise, but by priority first
        pim      ///< by pointers drawn for each round (Anderson et al., 1993)
    };

    Iterative(Matrix largest, Rule rule, int rounds);

    [[nodiscard]] std::size_t memory_size(Matrix matrix) const override;
    [[nodiscard]] bool can_join_routers() const override { return rule_ != Rule::pim; }
    void allocate(const Auction& auction) override;

private:
    struct Row {
        Claim best = no_claim;
        int column = Bid::lost;
    };

    struct Column {
        Claim best = no_claim;
        int granted_row = -1;
        bool is_matched = false;
    };

    void grant(const Auction& auction, const std::uint16_t* pointers);
    void accept(const Auction& auction, const std::uint16_t* pointers);

    Rule rule_;
    int rounds_;
    std::vector<Row> rows_;
    std::vector<Column> columns_;
};

}  // namespace whorl::network

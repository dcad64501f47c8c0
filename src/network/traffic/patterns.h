#pragma once

#include <functional>
#include <string>
#include <vector>

#include "network/input/config.h"
#include "network/model.h"
#include "network/random.h"

namespace whorl::network {

/// Gives the destination of a packet from `source`.
using Pattern = std::function<int(int source, Random)>;

/// May draw from the model's `setup_streams`, and add to its banner.
Pattern read_pattern(const Value& name, const Config& config, Model& model);

/// Numbers, each with a weight.
class Lottery {
public:
    /// The last weight is repeated, and without any all are 1.
    Lottery(const Value& entries, const Value& weights, int least, int most);
    explicit Lottery(int only) : entries_{only}, weights_{1}, total_(1) {}

    /// A single entry takes no draw.
    [[nodiscard]] int draw(Random random) const;
    [[nodiscard]] double mean() const;
    [[nodiscard]] std::vector<int>& entries() { return entries_; }

private:
    std::vector<int> entries_;
    std::vector<int> weights_;
    int total_ = 0;
};

}  // namespace whorl::network

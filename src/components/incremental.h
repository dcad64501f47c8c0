#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "components/algorithm.h"
#include "device/device.h"
#include "whorl/graph.h"

namespace whorl::components {

/// Insertions and queries, cut into batches. A query sees all up to the end of its own batch.
struct Batches {
    struct End {
        std::uint64_t insertions = 0;  ///< how many there are up to here
        std::uint64_t queries = 0;
    };

    std::span<const Edge> insertions;
    std::span<const Edge> queries;
    std::span<const End> ends;
};

struct Answers {
    std::vector<std::uint32_t> components;  ///< after each batch
    std::vector<std::uint8_t> connected;    ///< for each query
    double seconds = 0;                     ///< on the device, without the copies
};

/// The components of a graph that gains edges. All vertices must be below `vertices`.
class Incremental {
public:
    /// Throws InputError for an algorithm that cannot work in batches.
    Incremental(device::Device& device, std::size_t vertices, const Algorithm& algorithm = {});
    ~Incremental();

    /// A GPU runs all the batches in one launch, so hand over as many as are at hand.
    /// A finish in rounds passes over all vertices for each batch, and calls `checkpoint` before,
    /// which may throw.
    Answers process(
        const Batches& batches, const std::function<void()>& checkpoint = [] {});

    [[nodiscard]] std::size_t components() const;
    /// Each vertex's is the smallest vertex of its component.
    [[nodiscard]] std::vector<Vertex> labels();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace whorl::components

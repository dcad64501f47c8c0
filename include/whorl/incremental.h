// The connected components of a graph that gains edges.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "whorl/error.h"
#include "whorl/graph.h"

namespace whorl {

/// A query asks whether its two vertices are connected, once all of its batch's edges are in.
struct EdgeBatch {
    std::span<const Edge> insertions;
    std::span<const Edge> queries;
};

struct BatchAnswers {
    std::size_t components = 0;   ///< after the batch
    std::vector<bool> connected;  ///< for each query
};

/// For one thread at a time. An object that was moved from can only be assigned or destroyed.
class IncrementalComponents {
public:
    /// Each vertex starts as a component of its own.
    explicit IncrementalComponents(std::size_t vertices, const GraphOptions& options = {});
    IncrementalComponents(IncrementalComponents&& other) noexcept;
    IncrementalComponents& operator=(IncrementalComponents&& other) noexcept;
    ~IncrementalComponents();

    /// One batch. A vertex out of range throws InputError, and nothing is inserted.
    BatchAnswers add(std::span<const Edge> insertions, std::span<const Edge> queries = {});
    /// Likewise for several, in order. A GPU takes them in one launch, which is much faster.
    std::vector<BatchAnswers> add_batches(std::span<const EdgeBatch> batches);

    [[nodiscard]] std::size_t components() const;
    /// Each vertex's label is the smallest vertex of its component.
    [[nodiscard]] std::vector<Vertex> labels();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace whorl

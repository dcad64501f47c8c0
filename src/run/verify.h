// The checks of `--verify`. Each throws Error `verify_failed`, and shares no code with the kernels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "components/incremental.h"
#include "whorl/graph.h"

namespace whorl::runner {

/// `member` is what has a label, such as a cell.
void verify_labels(std::span<const std::uint32_t> labels, std::span<const std::uint32_t> searched,
                   std::string_view member);

/// That `forest` has no cycle, spans each component, and is made of `edges`.
void verify_forest(std::span<const Edge> forest, std::span<const Edge> edges,
                   std::span<const Vertex> labels);

/// Follows a stream with a list of members for each component.
class StreamVerifier {
public:
    explicit StreamVerifier(std::size_t vertices);

    void follow(const components::Batches& batches, const components::Answers& answers);
    void verify_end(std::span<const Vertex> labels) const;

private:
    void insert(Edge edge);

    std::vector<Vertex> list_of_;
    std::vector<Vertex> next_;  ///< in a ring
    std::vector<Vertex> lengths_;
    std::size_t lists_;
};

}  // namespace whorl::runner

#pragma once

#include <cstddef>
#include <cstdint>

#include "components/graph_launch.h"
#include "components/graph_layouts.h"

namespace whorl::components {

/// With fewer edges than this for each vertex, a graph is taken for a mesh or a road map.
constexpr std::uint64_t sparse_edges = 3;

/// A parent for each vertex on a device, and the passes of which every algorithm is made.
class Forest {
public:
    /// Each vertex begins as a tree of its own.
    Forest(device::Device& device, std::size_t vertices);

    [[nodiscard]] std::size_t vertices() const { return parents_.size(); }
    /// After `flatten`, the labels.
    [[nodiscard]] device::Buffer<Vertex>& parents() { return parents_; }
    [[nodiscard]] device::Buffer<std::uint32_t>& notes() { return notes_; }

    void reset();
    /// Adds lone vertices until there are so many.
    void grow(std::size_t vertices);
    /// Points every vertex at its root.
    void flatten();

    void join(const EdgeList& edges, std::uint64_t first, std::uint64_t last, const JoinRule& rule);
    /// Skips the giant, if one has been elected and the graph is symmetric.
    void join(const Adjacency& graph, const JoinRule& rule);
    /// Only the first `count` arcs of each vertex before `last`.
    void sample(const Adjacency& graph, std::size_t last, int count, const JoinRule& rule);
    /// Links all edges, and flags those that joined two trees.
    [[nodiscard]] device::Buffer<std::uint8_t> span(const EdgeList& edges);

    /// Makes the tree with the most of `ends` the giant, if it has about this share of them.
    void elect(const device::Buffer<Vertex>& ends, double share = 0);
    /// These two wait for the device.
    [[nodiscard]] bool has_giant() const;
    /// NOTE_CHANGES since it was last taken.
    std::uint32_t take_changes();

    /// For JOIN_STAND_INS: each tree of a flat forest acts as one vertex from now on.
    void contract();
    /// For JOIN_PUSH and JOIN_PULL: the giant's vertex has level 1.
    void begin_search();
    void end_search();

private:
    using Word = std::uint32_t;
    using Wide = std::uint64_t;

    device::Buffer<Word>& sized_marks();

    device::Device& device_;
    device::Buffer<Vertex> parents_;
    device::Buffer<Word> notes_{device_, NOTES};
    device::Buffer<Word> marks_{device_, 0};
    device::Buffer<ArcPiece> pieces_{device_, 0};
    device::Buffer<Wide> piece_count_{device_, 1};

    GraphProgram passes_;
    RangeKernel<Vertex*, Word*> plant_{passes_, "plant_vertices", 8};
    RangeKernel<Vertex*> flatten_{passes_, "flatten_vertices", 4};
    RangeKernel<const Vertex*, Word*> contract_{passes_, "name_stand_ins", 8};
    RangeKernel<const Word*, Word*> begin_search_{passes_, "begin_search", 8};
    RangeKernel<const Word*, const Word*, Vertex*> end_search_{passes_, "end_search", 8};
    device::Kernel<const Vertex*, Wide, Word, const Vertex*, Word*> elect_{*passes_.program,
                                                                           "elect_giant"};

    RangeKernel<const Vertex*, JoinRule, Vertex*, Word*, Word*> join_edges_{passes_, "join_edges",
                                                                            16};
    RangeKernel<const Vertex*, Vertex*, std::uint8_t*> span_edges_{passes_, "span_edges", 8};

    RangeKernel<const Wide*, const Vertex*, int, JoinRule, Vertex*, Word*> sample_arcs_{
        passes_, "sample_arcs", 1};
    using JoinArcs = RangeKernel<const Wide*, const Vertex*, int, JoinRule, Vertex*, Word*, Word*,
                                 ArcPiece*, Wide*>;
    /// A giant grows fastest if the vertices come in order. A mesh makes long paths if its rows
    /// keep step, which an odd number of turns prevents.
    JoinArcs join_arcs_in_order_{passes_, "join_arcs", 1};
    JoinArcs join_arcs_out_of_step_{passes_, "join_arcs", ARC_TURNS};
    device::Kernel<const Wide*, const Vertex*, int, JoinRule, Vertex*, Word*, Word*,
                   const ArcPiece*, const Wide*>
        join_pieces_{*passes_.program, "join_pieces"};
    device::Kernel<Wide*> clear_pieces_{*passes_.program, "clear_pieces"};
};

}  // namespace whorl::components

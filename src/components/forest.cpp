#include "components/forest.h"

#include <algorithm>
#include <array>
#include <vector>

#include "device/capacity.h"

namespace whorl::components {
namespace {

template <class T>
device::Buffer<T> forest_array(device::Device& device, std::size_t size) {
    device::require_room(device, {static_cast<double>(size) * sizeof(T)}, "labelling the graph");
    return {device, size};
}

}  // namespace

Forest::Forest(device::Device& device, std::size_t vertices)
    : device_(device),
      parents_(forest_array<Vertex>(device, vertices)),
      passes_(device, kernels::graph_passes, 256) {
    reset();
}

void Forest::reset() { plant_(0, vertices(), parents_, notes_); }

void Forest::grow(std::size_t vertices) {
    const std::vector<Vertex> old = parents_.read(0, parents_.size());
    parents_ = forest_array<Vertex>(device_, vertices);
    parents_.write(old);
    plant_(old.size(), vertices, parents_, notes_);
}

void Forest::flatten() { flatten_(0, vertices(), parents_); }

void Forest::join(const EdgeList& edges, std::uint64_t first, std::uint64_t last,
                  const JoinRule& rule) {
    join_edges_(first, last, edges.ends, rule, parents_, marks_, notes_);
}

void Forest::join(const Adjacency& graph, const JoinRule& rule) {
    const std::size_t most_pieces = graph.neighbours.size() / PIECE_ARCS;
    if (pieces_.size() < most_pieces) pieces_ = forest_array<ArcPiece>(device_, most_pieces);

    const int symmetric = graph.symmetric ? 1 : 0;
    clear_pieces_(1, piece_count_);
    const JoinArcs& join_arcs = graph.neighbours.size() < 2 * sparse_edges * vertices()
                                    ? join_arcs_out_of_step_
                                    : join_arcs_in_order_;
    join_arcs(0, vertices(), graph.offsets, graph.neighbours, symmetric, rule, parents_, marks_,
              notes_, pieces_, piece_count_);
    join_pieces_(join_pieces_.resident_groups(), graph.offsets, graph.neighbours, symmetric, rule,
                 parents_, marks_, notes_, pieces_, piece_count_);
}

void Forest::sample(const Adjacency& graph, std::size_t last, int count, const JoinRule& rule) {
    sample_arcs_(0, last, graph.offsets, graph.neighbours, count, rule, parents_, notes_);
}

device::Buffer<std::uint8_t> Forest::span(const EdgeList& edges) {
    auto spans = forest_array<std::uint8_t>(device_, edges.size());
    span_edges_(0, edges.size(), edges.ends, parents_, spans);
    return spans;
}

void Forest::elect(const device::Buffer<Vertex>& ends, double share) {
    const auto quorum = static_cast<Word>(share * double{VOTERS});
    if (ends.size() > 0) elect_(1, ends, ends.size(), quorum, parents_, notes_);
}

bool Forest::has_giant() const { return notes_.read(NOTE_GIANT, 1)[0] != no_vertex; }

std::uint32_t Forest::take_changes() {
    const Word changes = notes_.read(NOTE_CHANGES, 1)[0];
    if (changes != 0) notes_.write(std::array<Word, 1>{}, NOTE_CHANGES);
    return changes;
}

void Forest::contract() { contract_(0, vertices(), parents_, sized_marks()); }
void Forest::begin_search() { begin_search_(0, vertices(), notes_, sized_marks()); }
void Forest::end_search() { end_search_(0, vertices(), notes_, marks_, parents_); }

device::Buffer<std::uint32_t>& Forest::sized_marks() {
    if (marks_.size() < vertices()) marks_ = forest_array<Word>(device_, vertices());
    return marks_;
}

}  // namespace whorl::components

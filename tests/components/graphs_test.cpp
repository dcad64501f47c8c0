#include "components/shapes.h"

#include <gmock/gmock.h>

#include <tuple>

#include "components/graph_file.h"
#include "components/graph_labeller.h"
#include "components/search.h"
#include "labels/inputs.h"
#include "support/devices.h"
#include "support/nvrtc.h"

namespace whorl::components {
namespace {

using test::GraphMaker;
using test::Nvrtc;
using test::ShapedGraph;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<Algorithm> every_algorithm(const std::string& layout) {
    std::vector<Algorithm> all;
    for (const char* sampling : {"none", "prefix", "kout", "hook", "bfs"}) {
        for (const char* finish : {"async", "async+split", "rem", "rem+split", "sv", "lp"}) {
            all.push_back(parse_algorithm(layout + "+" + sampling + "+" + finish));
        }
    }
    return all;
}

class Graphs : public testing::TestWithParam<std::string> {
protected:
    template <class Layout>
    void expect_right(const ShapedGraph& graph, const Layout& layout,
                      const std::vector<Algorithm>& algorithms) {
        const std::vector<Vertex> right = search_graph(graph.vertices, graph.edges);
        for (const Algorithm& algorithm : algorithms) {
            GraphLabeller labeller(*device, graph.vertices, algorithm);
            labeller.label(layout);
            ASSERT_EQ(labeller.labels().read(0, graph.vertices), right)
                << name_of(algorithm) << " on " << graph.shape << " with " << graph.vertices
                << " vertices and " << graph.edges.size() << " edges";
        }
    }

    Adjacency symmetric_rows(const ShapedGraph& graph) {
        return adjacency_of(*device, graph.vertices, graph.edges, 2);
    }

    /// Each edge from its first end only, with the loops and repeats.
    Adjacency directed_rows(ShapedGraph graph) {
        std::ranges::stable_sort(graph.edges, {}, &Edge::from);
        std::vector<std::uint64_t> offsets(graph.vertices + 1);
        std::vector<Vertex> neighbours;
        for (const auto [from, to] : graph.edges) {
            ++offsets[from + 1];
            neighbours.push_back(to);
        }
        std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
        Adjacency rows{{*device, offsets.size()}, {*device, neighbours.size()}, false};
        rows.offsets.write(offsets);
        rows.neighbours.write(neighbours);
        return rows;
    }

    std::unique_ptr<device::Device> device = device::open({.name = GetParam(), .threads = 3});
};

TEST_P(Graphs, EveryAlgorithmOnAnEdgeListAgreesWithASearch) {
    for (const ShapedGraph& graph : GraphMaker(1).every_shape(1500)) {
        expect_right(graph, EdgeList(*device, graph.edges), every_algorithm("edges"));
    }
}

TEST_P(Graphs, EveryAlgorithmOnSymmetricRowsAgreesWithASearch) {
    for (const ShapedGraph& graph : GraphMaker(2).every_shape(1500)) {
        expect_right(graph, symmetric_rows(graph), every_algorithm("csr"));
    }
}

TEST_P(Graphs, NoAlgorithmSkipsAnArcThatLeavesTheGiantOfDirectedRows) {
    for (const ShapedGraph& graph : GraphMaker(3).every_shape(600)) {
        expect_right(graph, directed_rows(graph), every_algorithm("csr"));
    }
}

TEST_P(Graphs, MayHaveNoEdgesOrNoVertices) {
    for (const ShapedGraph& graph :
         {ShapedGraph{"nothing", 0, {}}, {"dust", 33, {}}, {"a loop", 1, {{0, 0}}}}) {
        expect_right(graph, EdgeList(*device, graph.edges), every_algorithm("edges"));
        expect_right(graph, symmetric_rows(graph), every_algorithm("csr"));
    }
}

TEST_P(Graphs, ManyGroupsAtOnceAgreeWithASearch) {
    for (const ShapedGraph& graph : GraphMaker(4).every_shape(30'000)) {
        expect_right(graph, EdgeList(*device, graph.edges),
                     {parse_algorithm("kout"), parse_algorithm("rem+split")});
        expect_right(graph, symmetric_rows(graph), {parse_algorithm("csr+prefix")});
    }
}

TEST_P(Graphs, ALabellerForgetsTheGraphBefore) {
    GraphMaker maker(5);
    GraphLabeller labeller(*device, 900, parse_algorithm("kout"));
    for (const Vertex parts : {1, 3, 2}) {
        const ShapedGraph graph = maker.uniform(900, 9000, parts);
        labeller.label(EdgeList(*device, graph.edges));
        EXPECT_EQ(labeller.labels().read(0, 900), search_graph(900, graph.edges));
    }
}

TEST_P(Graphs, TheGeneratedOnesHaveTheirChecksums) {
    for (const auto& [name, first, sum] :
         {std::tuple{"kron14", Edge{7350, 6468}, std::uint64_t{0x7f53541728e1c90d}},
          {"urand14", {905, 12584}, 0x40f968ba920335f8},
          {"grid256", {0, 256}, 0x0748f5ac535db150}}) {
        const bench::Graph graph = bench::make_graph(bench::InputName(name));
        EXPECT_EQ(graph.edges[0].from, first.from);
        EXPECT_EQ(graph.edges[0].to, first.to);
        EXPECT_EQ(bench::checksum(label_edges(*device, graph.vertices, graph.edges, {})), sum);
    }
}

TEST_P(Graphs, SmallestCaseThatReachesEveryKernel) {
    const ShapedGraph graph = GraphMaker(6).skewed(70, 300);
    expect_right(graph, EdgeList(*device, graph.edges),
                 {parse_algorithm("kout"), parse_algorithm("bfs+lp")});
    expect_right(graph, symmetric_rows(graph),
                 {parse_algorithm("csr+hook+sv"), parse_algorithm("csr+prefix")});
}

INSTANTIATE_TEST_SUITE_P(, Graphs, testing::ValuesIn(test::device_names()), test::device_label);

TEST(Algorithm, HasANameThatMeansItself) {
    for (const char* layout : {"edges", "csr"}) {
        for (const Algorithm& algorithm : every_algorithm(layout)) {
            EXPECT_EQ(parse_algorithm(name_of(algorithm)), algorithm);
        }
    }
    EXPECT_EQ(name_of(parse_algorithm("REM + csr")), "csr+none+rem+halve");
}

TEST(Algorithm, SaysWhatIsWrongWithAName) {
    for (const auto& [text, cause] : {std::pair{"csr+asnyc", "async"},
                                      {"sv+lp", "both sv and lp"},
                                      {"lp+split", "go with async and rem"},
                                      {"csr+", "'' is no part"}}) {
        EXPECT_THAT([text = text] { parse_algorithm(text); },
                    ThrowsMessage<InputError>(HasSubstr(cause)));
    }
}

TEST_F(Nvrtc, GraphKernelsSpillNothing) {
    for (const auto& [module, group_size] : {std::pair{&kernels::graph_passes, 256},
                                             {&kernels::graph_sieve, 1024},
                                             {&kernels::graph_batches, 256}}) {
        const std::string log =
            device::cuda::compile(*module, graph_build_options(group_size), hopper).log;
        EXPECT_THAT(log, HasSubstr("registers"));
        EXPECT_THAT(log, testing::Not(testing::ContainsRegex("[1-9][0-9]* bytes spill")));
    }
}

}  // namespace
}  // namespace whorl::components

// Edges that arrive bit by bit: in batches with queries, and from a file.
#include <gmock/gmock.h>

#include <fstream>
#include <set>
#include <thread>

#include "components/graph_file.h"
#include "components/incremental.h"
#include "components/linker.h"
#include "components/search.h"
#include "components/shapes.h"
#include "support/devices.h"
#include "support/scratch.h"

namespace whorl::components {
namespace {

class Arrivals : public testing::TestWithParam<std::string> {
protected:
    static std::size_t count_roots(const std::vector<Vertex>& labels) {
        return std::set(labels.begin(), labels.end()).size();
    }

    static void expect_spanning(std::span<const Edge> forest, std::span<const Edge> edges,
                                const std::vector<Vertex>& labels) {
        EXPECT_EQ(forest.size(), labels.size() - count_roots(labels));
        EXPECT_EQ(search_graph(labels.size(), forest), labels);
        std::set<std::pair<Vertex, Vertex>> listed;
        for (const auto [from, to] : edges) listed.emplace(from, to);
        for (const auto [from, to] : forest) ASSERT_TRUE(listed.contains({from, to}));
    }

    /// Cuts the edges into batches of any size, some empty, and hands them over in two calls.
    void expect_right_answers(const test::ShapedGraph& graph, const char* algorithm) {
        SCOPED_TRACE(graph.shape + " by " + algorithm);
        Incremental incremental(*device, graph.vertices, parse_algorithm(algorithm));
        const std::span<const Edge> edges = graph.edges;
        std::size_t done = 0;
        for (const std::size_t goal : {edges.size() / 3, edges.size()}) {
            std::vector<Edge> queries;
            std::vector<Batches::End> ends;
            Answers right;
            for (std::size_t end = done; end < goal;) {
                const auto step = maker.below(3) * maker.below(edges.size() / 8 + 2);
                end = std::min<std::size_t>(goal, end + step);
                const std::vector<Vertex> labels = search_graph(graph.vertices, edges.first(end));
                // The edges on both sides of the batch's end tell whether it is in the right place.
                for (Vertex left = maker.below(3) * maker.below(graph.vertices / 2); left > 0;
                     --left) {
                    const Edge query =
                        edges[(end + edges.size() + maker.below(60) - 30) % edges.size()];
                    queries.push_back(query);
                    right.connected.push_back(labels[query.from] == labels[query.to] ? 1 : 0);
                }
                right.components.push_back(count_roots(labels));
                ends.push_back({end - done, queries.size()});
            }
            const Answers answers =
                incremental.process({edges.first(goal).subspan(done), queries, ends});
            EXPECT_EQ(answers.components, right.components);
            EXPECT_EQ(answers.connected, right.connected);
            done = goal;
        }
        EXPECT_EQ(incremental.labels(), search_graph(graph.vertices, edges));
        EXPECT_EQ(incremental.components(), count_roots(incremental.labels()));
    }

    LabelledGraph label_text(const std::string& text, const GraphRequest& request) {
        const Scratch scratch;
        std::ofstream(scratch / "edges.txt") << text;
        io::Source source(scratch / "edges.txt");
        return label_graph_file(*device, source, {}, request);
    }

    test::GraphMaker maker{7};
    std::unique_ptr<device::Device> device = device::open({.name = GetParam(), .threads = 3});
};

TEST_P(Arrivals, AQuerySeesItsOwnBatchAndNoLaterOne) {
    for (const test::ShapedGraph& graph : maker.every_shape(1200)) {
        for (const char* algorithm : {"async", "rem+split", "sv", "lp"}) {
            expect_right_answers(graph, algorithm);
        }
    }
}

TEST_P(Arrivals, BatchesOfManyTasksEndInOrder) {
    expect_right_answers(maker.uniform(40'000, 40'000), "async");
}

TEST_P(Arrivals, BatchesRefuseAnAlgorithmForWholeGraphs) {
    EXPECT_THAT([&] { Incremental(*device, 5, parse_algorithm("csr+kout")); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("whole graph")));
}

TEST_P(Arrivals, ThreadsBringEdgesWhileTheVerticesGrow) {
    for (test::ShapedGraph& graph : maker.every_shape(5000)) {
        const auto top = [](const Edge& edge) { return std::max(edge.from, edge.to); };
        std::ranges::sort(graph.edges, {}, top);
        const std::unique_ptr<Linker> linker = make_linker(*device, true);
        const auto bring = [&](std::size_t first) {
            for (const std::span all(graph.edges); first < all.size(); first += 300) {
                const auto some =
                    all.subspan(first, std::min<std::size_t>(100, all.size() - first));
                linker->take(some, top(some.back()) + 1);
            }
        };
        {
            const std::array threads{std::jthread(bring, 0), std::jthread(bring, 100),
                                     std::jthread(bring, 200)};
        }
        const Linker::Linked linked = linker->finish(graph.vertices);
        const std::vector<Vertex> labels = search_graph(graph.vertices, graph.edges);
        EXPECT_THAT(linked.roots, testing::ElementsAreArray(labels)) << graph.shape;
        expect_spanning(linked.spanning, graph.edges, labels);
    }
}

TEST_P(Arrivals, NamesGetTheirLabelsInTheOrderOfTheirBytes) {
    for (const auto algorithm : {std::optional<Algorithm>(), {parse_algorithm("csr+lp")}}) {
        const LabelledGraph graph =
            label_text("f d\ne c\nd b\na a\ng e\n", {algorithm, true, true});
        EXPECT_THAT(graph.labels, testing::ElementsAre(0, 1, 2, 1, 2, 1, 2));
        expect_spanning(graph.forest, graph.edges, graph.labels);
    }
}

TEST_P(Arrivals, TwoSpellingsOfAnIdAddNoEdgeAndCloseNoCycle) {
    const LabelledGraph graph = label_text("7 1\n1 2\n2 007\n5 6\n", {{}, true, true});
    EXPECT_THAT(graph.labels, testing::ElementsAre(0, 0, 2, 2, 0));
    EXPECT_EQ(graph.edges.size(), 4);
    expect_spanning(graph.forest, graph.edges, graph.labels);
}

TEST_P(Arrivals, SmallestCaseThatReachesEveryKernel) {
    expect_right_answers(maker.uniform(40, 40), "async");
    EXPECT_THAT(label_text("0 2\n1 1\n", {}).labels, testing::ElementsAre(0, 1, 0));
}

INSTANTIATE_TEST_SUITE_P(, Arrivals, testing::ValuesIn(test::device_names()), test::device_label);

}  // namespace
}  // namespace whorl::components

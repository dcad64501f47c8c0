// Times labelling with the input already on the device, and writes the inputs as files.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "components/graph_labeller.h"
#include "components/incremental.h"
#include "components/mask_labeller.h"
#include "core/file.h"
#include "core/text.h"
#include "device/choice.h"
#include "device/cpu/team.h"
#include "io/array_file.h"
#include "labels/inputs.h"

namespace whorl::bench {
namespace {

using namespace components;
using namespace std::string_view_literals;

constexpr std::string_view usage = R"(Usage: bench_labels INPUT DEVICE [JOB...]
       bench_labels INPUT --write FILE

INPUT is a graph (kron24, urand24, grid4096, ...) or a mask (noise512, blocks512, ...).
For a graph a JOB is an --algorithm of `whorl label`, `auto-csr` or `auto-edges` for the default on
that layout, or `batches` for insertions in batches of 10^4 with a query each. For a mask it is a
connectivity. A graph is written as Matrix Market and a mask as .npy.
)";

constexpr std::array graph_jobs{"auto-csr"sv, "auto-edges"sv, "csr+lp"sv, "batches"sv};
constexpr std::array mask_jobs{"6"sv, "26"sv};

struct Recorded {
    std::string_view input;
    std::array<std::uint64_t, mask_jobs.size()> checksums;  ///< a graph has only one
    std::array<double, graph_jobs.size()> peer_ms;  ///< for each of the usual jobs, on an H200
};

// GConn c660e29 with its best variant for each figure, and CuPy 14.2.0.
constexpr std::array<Recorded, 6> recorded{{
    {"kron22", {0x928e7713496328d0}, {}},
    {"kron24", {0xebbd01919942e31e}, {1.35, 5.35, 22.6, 211}},
    {"urand24", {0xe6b188f8232e64ba}, {0.89, 9.25, 17.4, 178}},
    {"grid4096", {0x6c94ae45331481bf}, {1.90, 1.04, 4163, 46}},
    {"noise512", {0x988f8347331c439c, 0x5bbcc1c92a0ffdbe}, {15.1, 24.0}},
    {"blocks512", {0x4889fafecac3ef0e, 0xf5b327fd401b8512}, {6.6, 19.8}},
}};

struct Timing {
    std::vector<double> seconds;
    std::vector<Vertex> labels;
    std::string remark;
};

/// After a run to warm up.
std::vector<double> repeated(const std::function<double()>& run) {
    std::vector<double> seconds(run() < 0.1 ? 9 : 3);
    std::ranges::generate(seconds, run);
    std::ranges::sort(seconds);
    return seconds;
}

class GraphBench {
public:
    GraphBench(device::Device& device, const InputName& name)
        : device_(device), graph_(make_graph(name)) {}

    Timing time(std::string_view job) {
        if (job == "batches") return time_batches();
        const Algorithm algorithm = algorithm_for(job);
        if (algorithm.layout == Algorithm::Layout::edges) {
            if (!list_) list_.emplace(device_, graph_.edges);
            return time_labeller(*list_, algorithm);
        }
        if (!rows_) {
            rows_ = adjacency_of(device_, graph_.vertices, graph_.edges,
                                 device::cpu::default_threads());
        }
        return time_labeller(*rows_, algorithm);
    }

private:
    [[nodiscard]] Algorithm algorithm_for(std::string_view job) const {
        constexpr std::string_view prefix = "auto-";
        if (!job.starts_with(prefix)) return parse_algorithm(job);
        return choose_algorithm(parse_algorithm(job.substr(prefix.size())).layout, graph_.vertices,
                                graph_.edges.size());
    }

    template <class Layout>
    Timing time_labeller(const Layout& layout, const Algorithm& algorithm) {
        GraphLabeller labeller(device_, graph_.vertices, algorithm);
        return {repeated([&] { return device_.time([&] { labeller.label(layout); }); }),
                labeller.labels().read(0, graph_.vertices), name_of(algorithm)};
    }

    /// Each batch is asked about the ends of its last edge, which must be connected by then.
    Timing time_batches() {
        constexpr std::uint64_t batch = 10'000;
        std::vector<Edge> queries;
        std::vector<Batches::End> ends;
        for (std::uint64_t first = 0; first < graph_.edges.size(); first += batch) {
            const std::uint64_t last = std::min(first + batch, graph_.edges.size());
            queries.push_back(graph_.edges[last - 1]);
            ends.push_back({last, queries.size()});
        }
        Timing timing{{}, {}, fmt::format("{} batches", ends.size())};
        timing.seconds = repeated([&] {
            Incremental incremental(device_, graph_.vertices);
            const Answers answers = incremental.process({graph_.edges, queries, ends});
            if (std::ranges::count(answers.connected, 0) > 0) {
                throw std::runtime_error("a query missed an edge of its batch");
            }
            timing.labels = incremental.labels();
            return answers.seconds;
        });
        return timing;
    }

    device::Device& device_;
    Graph graph_;
    std::optional<EdgeList> list_;
    std::optional<Adjacency> rows_;
};

Timing time_mask(device::Device& device, const InputName& name, std::string_view connectivity) {
    const std::vector<std::uint8_t> mask = make_mask(name);
    device::Buffer<std::uint8_t> cells(device, mask.size());
    cells.write(mask);
    device::Buffer<std::uint32_t> labels(device, mask.size());
    MaskRule rule;
    rule.connectivity = std::stoi(std::string(connectivity));
    rule.binary = true;
    MaskLabeller labeller(device, name.shape(), {io::Element::Kind::unsigned_integer, 1}, rule);
    return {repeated([&] { return device.time([&] { labeller.label(cells, labels); }); }),
            labels.read(0, labels.size()), fmt::format("{} components", labeller.count())};
}

void write_input(const InputName& name, const std::string& path) {
    if (name.is_mask()) {
        const std::vector<std::uint8_t> mask = make_mask(name);
        io::write_npy(path, name.shape(), std::as_bytes(std::span(mask)), 1);
        return;
    }
    const Graph graph = make_graph(name);
    std::string text =
        fmt::format("%%MatrixMarket matrix coordinate pattern general\n{0} {0} {1}\n",
                    graph.vertices, graph.edges.size());
    for (const auto [from, to] : graph.edges) {
        text.append(fmt::format_int(from + 1).c_str()).push_back(' ');
        text.append(fmt::format_int(to + 1).c_str()).push_back('\n');
    }
    write_whole(path, text);
}

/// Prints a row for each job, and says whether all gave the right labels.
bool time_jobs(std::string_view input, device::Device& device, Words asked) {
    const InputName name(input);
    const Words usual = name.is_mask() ? Words(mask_jobs) : Words(graph_jobs);
    const auto* const found = std::ranges::find(recorded, input, &Recorded::input);
    const Recorded known = found == recorded.end() ? Recorded{} : *found;
    const std::string& description = device.properties().description;
    const bool on_h200 = description.find("H200") != std::string::npos;
    std::optional<GraphBench> graph;
    if (!name.is_mask()) graph.emplace(device, name);

    fmt::print("{} on {}\n{:<24} {:>9} {:>6} {:>7} {:>6}  checksum\n", input, description, "job",
               "ms", "spread", "peer", "ratio");
    bool right = true;
    for (const std::string_view job : asked.empty() ? usual : asked) {
        const Timing timing = graph ? graph->time(job) : time_mask(device, name, job);
        const double median = timing.seconds[timing.seconds.size() / 2];
        const std::size_t place = std::ranges::find(usual, job) - usual.begin();
        const bool is_usual = place < usual.size();
        const double peer = is_usual && on_h200 ? known.peer_ms.at(place) : 0;
        const std::uint64_t sum = checksum(timing.labels);
        const std::uint64_t expected =
            graph || is_usual ? known.checksums.at(graph ? 0 : place) : 0;
        const bool wrong = expected != 0 && sum != expected;
        right = right && !wrong;
        fmt::print("{:<24} {:>9.3f} {:>5.0f}% {:>14}  {:016x}  {}\n", job, 1e3 * median,
                   100 * (timing.seconds.back() - timing.seconds.front()) / median,
                   peer > 0 ? fmt::format("{:>7} {:>6.2f}", peer, peer / (1e3 * median)) : "", sum,
                   wrong ? "WRONG" : timing.remark);
    }
    return right;
}

int run(Words words) {
    if (words.size() < 2 || (words[1] == "--write" && words.size() != 3)) {
        fmt::print(stderr, "{}", usage);
        return 2;
    }
    if (words[1] == "--write") {
        write_input(InputName(words[0]), std::string(words[2]));
        return 0;
    }
    const auto device = device::open({.name = std::string(words[1])});
    return time_jobs(words[0], *device, words.subspan(2)) ? 0 : 1;
}

}  // namespace
}  // namespace whorl::bench

int main(int argc, char** argv) {
    try {
        return whorl::bench::run(std::vector<std::string_view>(argv + 1, argv + argc));
    } catch (const std::exception& error) {
        std::fprintf(stderr, "bench_labels: %s\n", error.what());
        return 1;
    }
}

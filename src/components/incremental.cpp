#include "components/incremental.h"

#include <fmt/format.h>

#include <algorithm>

#include "components/graph_labeller.h"
#include "core/error.h"

namespace whorl::components {
namespace {

const Algorithm& fit_for_batches(const Algorithm& algorithm) {
    if (algorithm.layout != Algorithm::Layout::edges ||
        algorithm.sampling != Algorithm::Sampling::none) {
        throw InputError(fmt::format(
            "{} needs the whole graph at once; for batches name only a finish and a find",
            name_of(algorithm)));
    }
    return algorithm;
}

/// Each batch's insertions, then its queries, in tasks of at most `size`.
std::vector<BatchTask> cut_into_tasks(std::span<const Batches::End> ends, std::uint64_t size) {
    std::vector<BatchTask> tasks;
    const auto add = [&](std::uint64_t first, std::uint64_t last, std::uint32_t batch, int asks) {
        const auto after = static_cast<std::uint32_t>(tasks.size());
        for (; first < last; first += size) {
            const auto count = static_cast<std::uint32_t>(std::min(size, last - first));
            tasks.push_back({first, count, batch, after, asks});
        }
    };
    Batches::End start;
    for (std::uint32_t batch = 0; batch < ends.size(); start = ends[batch++]) {
        add(start.insertions, ends[batch].insertions, batch, 0);
        add(start.queries, ends[batch].queries, batch, 1);
    }
    return tasks;
}

}  // namespace

struct Incremental::State {
    State(device::Device& where, std::size_t vertices, const Algorithm& parts)
        : device(where),
          algorithm(fit_for_batches(parts)),
          forest(where, vertices),
          components(static_cast<std::uint32_t>(vertices)),
          program(where, kernels::graph_batches, 256) {}

    Answers link(const Batches& batches);
    Answers sweep(const Batches& batches, const std::function<void()>& checkpoint);

    device::Device& device;
    Algorithm algorithm;
    Forest forest;
    std::uint32_t components;
    GraphProgram program;
    device::Kernel<const BatchTask*, std::uint32_t, const Vertex*, const Vertex*, JoinRule, Vertex*,
                   std::uint32_t*, std::uint8_t*, std::uint32_t*>
        run_batches{*program.program, "run_batches"};
};

Answers Incremental::State::link(const Batches& batches) {
    const bool on_cpu = program.group_size == 1;
    const auto listed = cut_into_tasks(batches.ends, on_cpu ? CPU_TASK_EDGES : program.group_size);
    device::Buffer<BatchTask> tasks(device, listed.size());
    tasks.write(listed);
    const EdgeList insertions(device, batches.insertions);
    const EdgeList queries(device, batches.queries);
    device::Buffer<std::uint32_t> merges(device, batches.ends.size());
    device::Buffer<std::uint8_t> connected(device, queries.size());
    device::Buffer<std::uint32_t> counters(device, TASK_COUNTERS);

    // A GPU's spare groups climb ahead for the next batches; a CPU's would only wait.
    const std::size_t per_batch = listed.size() / batches.ends.size();
    const std::size_t wanted = on_cpu ? per_batch / 2 : 4 * per_batch;
    const auto groups = std::clamp<std::size_t>(wanted, 1, run_batches.resident_groups());
    Answers answers;
    answers.seconds = device.time([&] {
        run_batches(static_cast<int>(groups), tasks, static_cast<std::uint32_t>(listed.size()),
                    insertions.ends, queries.ends, algorithm.rule(), forest.parents(), merges,
                    connected, counters);
    });
    answers.connected = connected.read(0, connected.size());
    answers.components = merges.read(0, merges.size());
    for (std::uint32_t& count : answers.components) count = components -= count;
    return answers;
}

/// The earlier batches' edges are not needed again: their components act as single vertices.
Answers Incremental::State::sweep(const Batches& batches, const std::function<void()>& checkpoint) {
    const EdgeList insertions(device, batches.insertions);
    Answers answers;
    std::vector<Vertex> spare;
    Batches::End start;
    for (const Batches::End& end : batches.ends) {
        checkpoint();
        answers.seconds += device.time([&] {
            converge(forest, algorithm.rule(), true, [&](const JoinRule& rule) {
                forest.join(insertions, start.insertions, end.insertions, rule);
            });
        });
        const std::span<const Vertex> labels = forest.parents().on_host(spare);
        components = 0;
        for (std::size_t vertex = 0; vertex < labels.size(); ++vertex) {
            if (labels[vertex] == vertex) ++components;
        }
        answers.components.push_back(components);
        for (const auto [from, to] : batches.queries.first(end.queries).subspan(start.queries)) {
            answers.connected.push_back(labels[from] == labels[to] ? 1 : 0);
        }
        start = end;
    }
    return answers;
}

Incremental::Incremental(device::Device& device, std::size_t vertices, const Algorithm& algorithm)
    : state_(std::make_unique<State>(device, vertices, algorithm)) {}

Incremental::~Incremental() = default;

Answers Incremental::process(const Batches& batches, const std::function<void()>& checkpoint) {
    if (batches.ends.empty()) return {};
    return state_->algorithm.works_in_rounds() ? state_->sweep(batches, checkpoint)
                                               : state_->link(batches);
}

std::size_t Incremental::components() const { return state_->components; }

std::vector<Vertex> Incremental::labels() {
    Forest& forest = state_->forest;
    forest.flatten();
    return forest.parents().read(0, forest.vertices());
}

}  // namespace whorl::components

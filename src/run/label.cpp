#include "whorl/label.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "components/graph_file.h"
#include "components/mask_array.h"
#include "components/point_array.h"
#include "components/search.h"
#include "core/stopwatch.h"
#include "device/choice.h"
#include "device/cpu/team.h"
#include "run/edges.h"
#include "run/label_files.h"
#include "run/label_kind.h"
#include "run/label_report.h"
#include "run/memory.h"
#include "run/stream_reader.h"
#include "run/verify.h"

namespace whorl::runner {
namespace {

/// Rough nanoseconds for a cell or a point, by which `auto` chooses a device.
struct UnitCost {
    double on_one_core;
    double to_copy;  ///< to a GPU and back, which more cores do not shorten
};

constexpr UnitCost cell_cost{.on_one_core = 4, .to_copy = 1};
constexpr UnitCost point_cost{.on_one_core = 300, .to_copy = 6};

void check_not_stopped(const LabelOptions& options) {
    if (options.stop()) throw Error("stopped", "stopped before the end");
}

/// One call of `label`. Each kind of input is labelled, verified, counted and saved, in that order.
class Labelling {
public:
    explicit Labelling(const LabelOptions& options)
        : options_(options),
          threads_(options.threads > 0 ? options.threads : device::cpu::default_threads()),
          source_(options.input, [&options] { check_not_stopped(options); }),
          kind_(find_label_kind(source_, options)),
          files_(options, kind_.subject, threads_, [&options] { check_not_stopped(options); }) {
        findings_.subject = kind_.subject;
    }

    LabelResult finish() && {
        switch (kind_.subject) {
            case Subject::graph: label_graph(); break;
            case Subject::stream: label_stream(); break;
            case Subject::mask: label_mask(); break;
            case Subject::points: label_points(); break;
        }
        files_.save_histogram(findings_.census, headline(findings_), members_of(kind_.subject));
        findings_.seconds.total = elapsed_.seconds();
        return report(std::move(findings_), source_.name(), options_);
    }

private:
    void label_graph() {
        const components::GraphRequest request{
            .algorithm = algorithm_named(options_.algorithm),
            .forest = !options_.forest.empty(),
            .keep_edges = options_.verify || !options_.largest_edges.empty()};
        const auto device = open_for_edges(options_.device, options_.threads);
        const graphs::ReadOptions reading{.format = options_.format,
                                          .header = options_.header,
                                          .columns = options_.columns,
                                          .weight_column = options_.weight,
                                          .min_weight = options_.min_weight,
                                          .max_weight = options_.max_weight,
                                          .threads = threads_,
                                          .warn = options_.warn,
                                          .stop = options_.stop};
        auto graph = components::label_graph_file(*device, source_, reading, request);
        note_labelled(*device, graph.seconds);
        findings_.format = graph.contents.format;
        findings_.edges = graph.contents.edges;
        findings_.algorithm = graph.algorithm;

        if (options_.verify) {
            verify_labels(graph.labels, components::search_graph(graph.labels.size(), graph.edges),
                          "vertex");
            if (request.forest) verify_forest(graph.forest, graph.edges, graph.labels);
        }
        count_and_save(graph.labels, graph.contents.vertices.get());
        files_.save_edges(graph, findings_.census.largest_label);
        findings_.labels = std::move(graph.labels);
    }

    void label_stream() {
        const auto algorithm =
            algorithm_named(options_.algorithm).value_or(components::Algorithm{});
        const auto device = open_for_edges(options_.device, options_.threads);
        const auto checkpoint = [this] { check_not_stopped(options_); };
        StreamReader reader(source_, checkpoint);
        components::Incremental graph(*device, reader.vertices(), algorithm);
        std::optional<StreamVerifier> verifier;
        if (options_.verify) verifier.emplace(reader.vertices());

        double seconds = 0;
        while (const std::optional<StreamPart> part = reader.next()) {
            const components::Answers answers = graph.process(part->batches, checkpoint);
            seconds += answers.seconds;
            findings_.edges += part->batches.insertions.size();
            findings_.queries += part->batches.queries.size();
            if (verifier) verifier->follow(part->batches, answers);
            const auto answered = by_batch(answers, part->batches.ends.first(part->closed));
            if (options_.answer) {
                options_.answer(answered);
            } else {
                append_json(answered, findings_.batches);
            }
        }
        findings_.labels = graph.labels();
        note_labelled(*device, seconds);
        findings_.format = "stream";
        findings_.algorithm = components::name_of(algorithm);

        if (verifier) verifier->verify_end(findings_.labels);
        count_and_save(findings_.labels);
    }

    void label_mask() {
        const io::Array cells = read_array();
        const std::size_t axes = cells.shape.size();
        const components::MaskRule rule = mask_rule_of(options_, axes);
        if (axes == 2 && cells.shape[1] == 2 && cells.shape[0] > 2) {
            options_.warn(source_.name() +
                          ": read as a mask that is 2 cells wide; edges must be text, and points "
                          "need --link-length");
        }
        const auto device = open_for(cells.bytes.size() / cells.element.bytes, cell_cost);
        components::LabelledMask mask = components::label_mask(*device, cells, rule);
        note_labelled(*device, mask.seconds);
        findings_.shape = cells.shape;

        std::span<std::uint32_t> labels;
        if (options_.verify || options_.return_labels || files_.need_labels()) {
            labels = mask.labels.on_host(findings_.labels);
        }
        if (options_.verify) verify_labels(labels, components::flood_mask(cells, rule), "cell");
        findings_.census = census_of_cells(labels, mask.sizes, selection(), threads_);
        files_.save_labels(labels, cells.shape);
        if (!options_.regions.empty()) {
            const auto reaches =
                components::measure_regions(labels, mask.sizes.size(), cells.shape, rule.periodic);
            files_.save_regions(mask.sizes, reaches, axes);
        }
        if (options_.return_labels && findings_.labels.empty()) {
            findings_.labels.assign(labels.begin(), labels.end());
        }
    }

    void label_points() {
        const io::Array points = read_array();
        const bool has_rows = points.shape.size() == 2;
        const components::PointRule rule = point_rule_of(options_, points.shape);
        const auto device = open_for(has_rows ? points.shape[0] : 0, point_cost);
        components::LabelledPoints groups = components::label_points(*device, points, rule);
        note_labelled(*device, groups.seconds);

        if (options_.verify) {
            verify_labels(groups.labels, components::search_points(points, rule), "point");
        }
        count_and_save(groups.labels);
        findings_.labels = std::move(groups.labels);
    }

    io::Array read_array() {
        findings_.format = name_of(kind_.array_format);
        io::Array array = io::read_array(source_, kind_.array_format, options_.dataset);
        check_not_stopped(options_);
        return array;
    }

    [[nodiscard]] std::unique_ptr<device::Device> open_for(std::size_t units, UnitCost cost) const {
        const double gain = std::max(0.0, cost.on_one_core - threads_ * cost.to_copy);
        return device::open({.name = options_.device,
                             .threads = options_.threads,
                             .core_seconds = 1e-9 * gain * static_cast<double>(units)});
    }

    void note_labelled(const device::Device& device, double seconds) {
        // A signal may have ended the writer of a pipe, and so cut the input short.
        check_not_stopped(options_);
        findings_.device = device.properties().description;
        findings_.seconds = {.setup = std::max(0.0, elapsed_.seconds() - seconds), .loop = seconds};
    }

    [[nodiscard]] Selection selection() const {
        return {options_.min_size.value_or(0), options_.keep_largest.value_or(UINT64_MAX)};
    }

    void count_and_save(std::span<Vertex> labels, const graphs::Vertices* ids = nullptr) {
        findings_.shape = {std::ssize(labels)};
        findings_.census = census_of_vertices(labels, selection(), threads_);
        files_.save_labels(labels, findings_.shape, ids);
    }

    Stopwatch elapsed_;
    const LabelOptions& options_;
    int threads_;
    io::Source source_;
    LabelKind kind_;
    LabelFiles files_;
    Findings findings_;
};

}  // namespace
}  // namespace whorl::runner

whorl::LabelResult whorl::label(const LabelOptions& options) try {
    return runner::Labelling(options).finish();
} catch (const InputError&) {
    runner::check_not_stopped(options);  // What a signal has cut short is not bad input.
    throw;
} catch (const std::bad_alloc&) {
    throw runner::out_of_memory();
}

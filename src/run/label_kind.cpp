#include "run/label_kind.h"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <utility>
#include <vector>

#include "core/text.h"
#include "graphs/reader.h"
#include "run/stream_reader.h"

namespace whorl::runner {
namespace {

// In the order of their enumerations.
constexpr std::array<std::string_view, 3> array_format_names{"npy", "tiff", "hdf5"};
constexpr std::array<std::string_view, 4> subject_names{"a graph", "a stream", "a mask", "points"};

std::optional<io::ArrayFormat> array_format_named(const std::string& name) {
    const auto* const found = std::ranges::find(array_format_names, name);
    if (found != array_format_names.end()) {
        return static_cast<io::ArrayFormat>(found - array_format_names.begin());
    }
    std::vector<std::string_view> known(graphs::format_names().begin(),
                                        graphs::format_names().end());
    if (std::ranges::count(known, name) > 0) return std::nullopt;
    known.insert(known.end(), array_format_names.begin(), array_format_names.end());
    throw InputError(fmt::format("--as {}: unknown format{}; use {}", name, suggestion(name, known),
                                 alternatives(known)));
}

LabelKind kind_in(io::Source& source, const LabelOptions& options) {
    if (options.stream) return {Subject::stream};
    const bool is_named = !options.format.empty();
    if (const auto format =
            is_named ? array_format_named(options.format) : io::array_format(source)) {
        return {options.link_length ? Subject::points : Subject::mask, *format};
    }
    // It would pass for an edge list with the names `n`, `+` and `?`.
    if (!is_named && resembles_stream(source.peek(4096))) {
        throw InputError(fmt::format(
            "{}: this looks like a stream of batches; add --stream, or name a format with --as",
            source.name()));
    }
    return {Subject::graph};
}

void check_options_apply(const LabelOptions& options, const LabelKind& kind,
                         const std::string& input) {
    using enum Subject;
    const auto only_for = [&](std::initializer_list<Subject> subjects, std::string_view takers,
                              std::initializer_list<std::pair<std::string_view, bool>> given) {
        const auto* const option =
            std::ranges::find(given, true, &std::pair<std::string_view, bool>::second);
        if (option == given.end() || std::ranges::count(subjects, kind.subject) > 0) return;
        throw InputError(fmt::format("{} applies only to {}, but {} is read as {}", option->first,
                                     takers, input,
                                     subject_names.at(static_cast<int>(kind.subject))));
    };
    only_for(
        {graph}, "a graph",
        {{options.header.value_or(false) ? "--header" : "--no-header", options.header.has_value()},
         {"--columns", !options.columns.empty()},
         {"--weight", !options.weight.empty()},
         {"--min-weight", options.min_weight.has_value()},
         {"--max-weight", options.max_weight.has_value()},
         {"--forest", !options.forest.empty()},
         {"--largest-edges", !options.largest_edges.empty()}});
    only_for({graph, stream}, "a graph or a stream", {{"--algorithm", !options.algorithm.empty()}});
    only_for({graph, mask, points}, "a graph or an array", {{"--as", !options.format.empty()}});
    only_for({mask}, "a mask",
             {{"--connectivity", options.connectivity != 0},
              {"--binary", options.binary},
              {"--threshold", options.threshold.has_value()},
              {"--regions", !options.regions.empty()}});
    only_for({mask, points}, "a mask or points", {{"--periodic", !options.periodic.empty()}});
    only_for({points}, "points in an .npy, TIFF or HDF5 file",
             {{"--link-length", options.link_length.has_value()}});
    only_for({points}, "points with a --link-length", {{"--box", !options.box.empty()}});
    if (!options.weight.empty() && !options.min_weight && !options.max_weight) {
        throw InputError("--weight needs a --min-weight or a --max-weight");
    }
    if (options.min_weight && options.max_weight && *options.min_weight > *options.max_weight) {
        throw InputError("--min-weight is above --max-weight, so no row would join anything");
    }
    if (!options.dataset.empty() && kind.array_format != io::ArrayFormat::hdf5) {
        throw InputError(
            fmt::format("--dataset applies only to an HDF5 file, but {} is not one", input));
    }
}

std::array<bool, 3> periodic_axes(const LabelOptions& options, std::size_t axes) {
    std::array<bool, 3> periodic{};
    // An array of any other shape is refused for that.
    if (options.periodic.empty() || axes < 2 || axes > periodic.size()) return periodic;
    if (options.periodic == "all") return {true, true, axes == 3};
    for (const std::string_view word : split(options.periodic, ',')) {
        const std::int64_t axis = parse_integer(trimmed(word)).value_or(-1);
        if (axis < 0 || std::cmp_greater_equal(axis, axes)) {
            throw InputError(
                fmt::format("--periodic {}: there is no axis '{}'; use all, or axes from 0 to {} "
                            "between commas",
                            options.periodic, word, axes - 1));
        }
        periodic.at(axis) = true;
    }
    return periodic;
}

}  // namespace

LabelKind find_label_kind(io::Source& source, const LabelOptions& options) {
    const LabelKind kind = kind_in(source, options);
    check_options_apply(options, kind, source.name());
    return kind;
}

std::string_view name_of(io::ArrayFormat format) {
    return array_format_names.at(static_cast<int>(format));
}

components::MaskRule mask_rule_of(const LabelOptions& options, std::size_t axes) {
    return {.connectivity = options.connectivity,
            .periodic = periodic_axes(options, axes),
            .binary = options.binary,
            .threshold = options.threshold};
}

components::PointRule point_rule_of(const LabelOptions& options,
                                    std::span<const std::int64_t> shape) {
    if (!options.box.empty() && options.periodic.empty()) {
        options.warn("--box has no effect without --periodic; the space is open");
    }
    return {.link_length = options.link_length.value_or(0),
            .box = options.box,
            .periodic = periodic_axes(options, shape.size() == 2 ? shape[1] : 0)};
}

}  // namespace whorl::runner

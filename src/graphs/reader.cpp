#include "graphs/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "graphs/detect.h"
#include "graphs/formats.h"

namespace whorl::graphs {
namespace {

struct Format {
    std::string_view name;
    VerticesRead (*read)(Input&, Sink&);
    bool is_text;
};

constexpr std::array known_formats{Format{"edgelist", read_table, true},
                                   Format{"csv", read_table, true},
                                   Format{"mtx", read_matrix_market, true},
                                   Format{"metis", read_metis, true},
                                   Format{"dimacs", read_dimacs, true},
                                   Format{"adjacency", read_adjacency, true},
                                   Format{"ligra", read_ligra, false},
                                   Format{"weighted-ligra", read_weighted_ligra, false},
                                   Format{"sg", read_sg, false},
                                   Format{"wsg", read_wsg, false},
                                   Format{"egr", read_egr, false}};

const Format& format_named(std::string_view name) {
    const auto* const found = std::ranges::find(known_formats, name, &Format::name);
    if (found == known_formats.end()) {
        throw InputError(fmt::format("there is no graph format {}{}; use {}", shown(name),
                                     suggestion(name, format_names()),
                                     alternatives(format_names())));
    }
    return *found;
}

/// Leaves the input where the format's reader starts.
const Format& choose_format(Input& input) {
    std::string_view name = input.options().format;
    if (name.empty()) name = binary_format(input);
    if (name.empty() || format_named(name).is_text) input.begin_text();
    return format_named(name.empty() ? text_format(input) : name);
}

}  // namespace

Words format_names() {
    static constexpr auto names = [] {
        std::array<std::string_view, known_formats.size()> all;
        std::ranges::transform(known_formats, all.begin(), &Format::name);
        return all;
    }();
    return names;
}

Contents read_graph(io::Source& source, const ReadOptions& options, const TakeEdges& take) {
    Input input(source, options);
    const Format& format = choose_format(input);
    if (format.read != read_table && has_table_options(options)) {
        input.fail(fmt::format("columns and weights can be chosen only in a table, and this is {}",
                               format.name));
    }
    Sink sink{take};
    Contents contents;
    contents.format = format.name;
    contents.vertices = format.read(input, sink);
    contents.edges = sink.edges;
    return contents;
}

}  // namespace whorl::graphs

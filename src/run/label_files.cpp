#include "run/label_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <system_error>
#include <utility>

#include "core/file.h"
#include "core/text.h"
#include "io/array_file.h"
#include "io/table.h"
#include "view/plot.h"

namespace whorl::runner {
namespace {

namespace fs = std::filesystem;

std::string suffix_of(const fs::path& name) { return lower_case(name.extension().native()); }

io::Table empty_table(const fs::path& name, std::span<const std::string> columns) {
    io::Table table;
    table.style = suffix_of(name) == ".csv" ? io::TableStyle::csv : io::TableStyle::tabs;
    io::RowWriter head(table.style, table.head);
    for (const std::string& column : columns) head.name(column);
    head.end_row();
    return table;
}

void add_id(io::RowWriter& row, const graphs::Vertices* ids, Vertex vertex) {
    if (ids == nullptr) {
        row.integer(vertex);
    } else if (ids->are_named()) {
        std::string name;
        ids->append_id(vertex, name);
        row.name(name);
    } else {
        ids->append_id(vertex, row.field());
    }
}

/// Checks the files one by one, and each against those before it.
class OutputCheck {
public:
    explicit OutputCheck(const LabelOptions& options)
        : out_(options.out), input_(options.input == "-" ? "/dev/stdin" : options.input) {}

    void operator()(std::string_view option, const fs::path& name,
                    std::initializer_list<std::string_view> suffixes, std::string_view advice) {
        const auto refuse = [&](std::string_view cause) {
            throw InputError(fmt::format("{} {}: {}", option, name.string(), cause));
        };
        if (std::ranges::count(suffixes, suffix_of(name)) == 0) {
            refuse(fmt::format("cannot write this suffix; use {}", advice));
        }
        check_folder((out_ / name).parent_path());
        std::error_code absent;
        const fs::path path = fs::weakly_canonical(fs::absolute(out_ / name), absent);
        if (absent) refuse(absent.message());
        if (fs::is_directory(path, absent)) refuse("this is a folder");
        if (fs::equivalent(path, input_, absent)) refuse("this would overwrite the input");
        if (!taken_.insert(path).second) refuse("another output has this name");
    }

private:
    fs::path out_;
    fs::path input_;
    std::set<fs::path> taken_;
};

}  // namespace

LabelFiles::LabelFiles(const LabelOptions& options, Subject subject, int threads,
                       std::function<void()> checkpoint)
    : options_(options), subject_(subject), threads_(threads), checkpoint_(std::move(checkpoint)) {
    if (options.out.empty()) throw InputError("--out: the name is empty; use . for this folder");
    OutputCheck check(options);
    for (const fs::path& save : options.saves) {
        if (subject == Subject::mask) {
            check("--save", save, {".npy", ".png"},
                  ".npy for a mask's labels, .png for the sizes, or --regions for a table");
        } else {
            check("--save", save, {".npy", ".csv", ".txt", ".png"},
                  ".npy, .csv or .txt for the labels, or .png for the sizes");
        }
    }
    for (const auto& [option, name] : {std::pair{"--forest", options.forest},
                                       std::pair{"--largest-edges", options.largest_edges}}) {
        if (name.empty()) continue;
        check(option, name, {".csv", ".txt", ".el", ".mtx"}, ".csv, .txt, .el or .mtx");
    }
    if (!options.regions.empty()) {
        check("--regions", options.regions, {".csv", ".txt"}, ".csv or .txt");
    }
}

bool LabelFiles::need_labels() const {
    const auto has_labels = [](const fs::path& save) { return suffix_of(save) != ".png"; };
    return !options_.regions.empty() || std::ranges::any_of(options_.saves, has_labels);
}

fs::path LabelFiles::prepare(const fs::path& name) const {
    checkpoint_();
    fs::path path = options_.out / name;
    make_folder(path.parent_path());
    return path;
}

void LabelFiles::save_labels(std::span<const std::uint32_t> labels,
                             std::span<const std::int64_t> shape,
                             const graphs::Vertices* ids) const {
    const std::array<std::string, 2> columns{subject_ == Subject::points ? "point" : "id", "label"};
    for (const fs::path& save : options_.saves) {
        if (suffix_of(save) == ".png") continue;
        if (suffix_of(save) == ".npy") {
            io::write_npy(prepare(save), shape, std::as_bytes(labels), sizeof(Vertex));
            continue;
        }
        io::Table table = empty_table(save, columns);
        table.rows = labels.size();
        table.fill = [&](std::size_t vertex, io::RowWriter& row) {
            if (labels[vertex] == no_vertex) return;
            add_id(row, ids, static_cast<Vertex>(vertex));
            add_id(row, ids, labels[vertex]);
        };
        io::write_table(prepare(save), table, threads_, checkpoint_);
    }
}

void LabelFiles::save_histogram(const Census& census, const std::string& caption,
                                std::string_view members) const {
    for (const fs::path& save : options_.saves) {
        if (suffix_of(save) != ".png") continue;
        view::Plot plot{.title = "Sizes of the components",
                        .caption = caption,
                        .x_name = fmt::format("size in {}", members),
                        .y_name = "components of that size",
                        .points = {}};
        for (const auto& [size, count] : census.histogram) {
            plot.points.push_back({static_cast<double>(size), static_cast<double>(count)});
        }
        io::write_png(prepare(save), view::draw_log_log(plot));
    }
}

void LabelFiles::save_edges(components::LabelledGraph& graph, Vertex largest) const {
    const std::vector<Vertex>& labels = graph.labels;
    if (!options_.forest.empty()) {
        std::erase_if(graph.forest, [&](Edge edge) { return labels[edge.from] == no_vertex; });
        write_edges(options_.forest, graph.forest, *graph.contents.vertices);
    }
    if (!options_.largest_edges.empty()) {
        std::erase_if(graph.edges, [&](Edge edge) {
            return largest == no_vertex || labels[edge.from] != largest;
        });
        write_edges(options_.largest_edges, graph.edges, *graph.contents.vertices);
    }
}

void LabelFiles::write_edges(const fs::path& name, std::span<const Edge> edges,
                             const graphs::Vertices& ids) const {
    // No header: above names it could not be told from an edge.
    io::Table table = empty_table(name, {});
    table.rows = edges.size();
    if (suffix_of(name) == ".mtx") {
        table.head = fmt::format("%%MatrixMarket matrix coordinate pattern general\n{0} {0} {1}\n",
                                 ids.count(), edges.size());
        table.fill = [&](std::size_t k, io::RowWriter& row) {
            row.integer(edges[k].from + 1);
            row.integer(edges[k].to + 1);
        };
    } else {
        table.fill = [&](std::size_t k, io::RowWriter& row) {
            add_id(row, &ids, edges[k].from);
            add_id(row, &ids, edges[k].to);
        };
    }
    io::write_table(prepare(name), table, threads_, checkpoint_);
}

void LabelFiles::save_regions(std::span<const std::uint64_t> sizes,
                              std::span<const components::Reach> reaches, std::size_t axes) const {
    std::vector<std::string> columns{"label", "size"};
    for (const char* measure : {"centroid", "low", "high"}) {
        for (std::size_t axis = 0; axis < axes; ++axis) {
            columns.push_back(fmt::format("{}_{}", measure, axis));
        }
    }
    io::Table table = empty_table(options_.regions, columns);
    table.rows = sizes.size();
    table.fill = [&](std::size_t k, io::RowWriter& row) {
        const auto region = reaches.subspan(k * axes, axes);
        row.integer(k + 1);
        row.integer(sizes[k]);
        for (const components::Reach& reach : region) row.real(reach.centroid);
        for (const components::Reach& reach : region) row.integer(reach.low);
        for (const components::Reach& reach : region) row.integer(reach.high);
    };
    io::write_table(prepare(options_.regions), table, threads_, checkpoint_);
}

}  // namespace whorl::runner

#include "graphs/detect.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <initializer_list>
#include <vector>

#include "graphs/formats.h"
#include "graphs/metis.h"
#include "graphs/scan.h"
#include "graphs/vertices.h"

namespace whorl::graphs {
namespace {

using WordRows = std::vector<std::vector<std::string_view>>;

bool has_suffix(const Input& input, std::initializer_list<std::string_view> suffixes) {
    return std::ranges::count(suffixes, input.source().suffix()) > 0;
}

/// The first lines that are not comments. Blank ones are kept.
WordRows first_rows(std::string_view text) {
    WordRows rows;
    while (!text.empty() && rows.size() < 1000) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        if (!is_comment(line)) rows.push_back(words_of(line));
    }
    return rows;
}

bool is_id_up_to(std::string_view word, std::uint64_t largest) {
    return whole_number(word).value_or(0) - 1 < largest;
}

bool starts_as_dimacs(const WordRows& rows) {
    const auto first = std::ranges::find_if(
        rows, [](const auto& row) { return !row.empty() && !row[0].starts_with('c'); });
    if (first == rows.end()) return false;
    const auto& row = *first;
    constexpr std::array<std::string_view, 7> kinds{"sp",  "edge", "edges", "col",
                                                    "max", "min",  "tw"};
    return row.size() == 4 && row[0] == "p" && whole_number(row[2]) && whole_number(row[3]) &&
           std::ranges::count(kinds, row[1]) > 0;
}

/// `rows columns entries`, and entries within those bounds.
bool starts_as_matrix(const WordRows& rows) {
    if (rows.empty() || rows[0].size() != 3 || !whole_number(rows[0][2])) return false;
    const std::uint64_t height = whole_number(rows[0][0]).value_or(0);
    const std::uint64_t width = whole_number(rows[0][1]).value_or(0);
    return std::ranges::all_of(rows, [&](const auto& row) {
        return row.size() < 2 || (is_id_up_to(row[0], height) && is_id_up_to(row[1], width));
    });
}

/// What the lines after a possible METIS header would mean.
class MetisReading {
public:
    MetisReading(const WordRows& rows, const MetisShape& shape)
        : vertices_(whole_number(rows[0][0]).value_or(0)),
          ends_(2 * whole_number(rows[0][1]).value_or(0)),
          neighbours_(rows.size()) {
        for (std::size_t vertex = 1; vertex < rows.size(); ++vertex) {
            const auto& row = rows[vertex];
            if (row.empty()) continue;
            ++filled_;
            has_gaps_ = filled_ < vertex;
            is_ragged_ |= row.size() != rows[0].size();
            for (std::size_t k = shape.leading; k < row.size();
                 k += shape.has_edge_weights ? 2 : 1) {
                neighbours_[vertex].push_back(whole_number(row[k]).value_or(0));
            }
            listed_ += neighbours_[vertex].size();
            // Allows for ids from 0, which are a fault of the METIS file.
            const auto is_id = [&](std::string_view word) {
                return whole_number(word).has_value();
            };
            const bool fits = neighbours_[vertex].empty() || neighbours_[vertex][0] <= vertices_;
            if (fits && std::ranges::all_of(row, is_id)) ++fitting_;
        }
    }

    /// A majority is enough, since a broken METIS file must still be taken for one.
    [[nodiscard]] bool fits() const { return filled_ > 0 && 2 * fitting_ > filled_; }
    /// As no table is.
    [[nodiscard]] bool is_ragged() const { return is_ragged_; }

    /// Whether rows of one width are yet the lines of a graph whose vertices have one degree.
    [[nodiscard]] bool is_regular_graph() const {
        std::size_t arcs = 0;
        std::size_t mirrored = 0;
        for (std::size_t vertex = 1; vertex < neighbours_.size(); ++vertex) {
            for (const std::uint64_t other : neighbours_[vertex]) {
                if (other >= neighbours_.size()) continue;
                ++arcs;
                if (other != vertex && std::ranges::count(neighbours_[other], vertex) > 0)
                    ++mirrored;
            }
        }
        const bool counts_agree = ends_ == listed_ || ends_ == vertices_ * (listed_ / filled_);
        return vertices_ <= most_vertices && filled_ >= 2 && 2 * mirrored >= arcs &&
               (mirrored >= 2 || (arcs == 0 && filled_ > 100)) &&
               (counts_agree || (has_gaps_ && mirrored == arcs && arcs >= 6));
    }

private:
    std::uint64_t vertices_;
    std::uint64_t ends_;
    std::vector<std::vector<std::uint64_t>> neighbours_;
    std::size_t filled_ = 0;
    std::size_t fitting_ = 0;
    std::uint64_t listed_ = 0;
    bool has_gaps_ = false;
    bool is_ragged_ = false;
};

bool starts_as_metis(const Input& input, const WordRows& rows) {
    const auto shape = rows.empty() ? std::nullopt : metis_shape(rows[0]);
    if (!shape) return false;
    const MetisReading reading(rows, *shape);
    if (!reading.fits()) return false;
    if (!reading.is_ragged() && reading.is_regular_graph()) {
        input.fail(input.line(),
                   "this may be a METIS header or an edge; say --as metis or --as edgelist");
    }
    return reading.is_ragged();
}

/// GAP and ECL files have no magic number, but their first offset is 0.
std::string_view format_of_bytes(Input& input) {
    const std::string_view start = input.source().peek(25);
    if (start.size() == 25 && (start[0] == 0 || start[0] == 1) &&
        load<std::uint64_t>(&start[17]) == 0) {
        const auto arcs = load<std::uint64_t>(&start[1]);
        const auto vertices = load<std::uint64_t>(&start[9]);
        if (vertices > 0 && vertices <= most_vertices && arcs <= most_edges &&
            load<std::uint32_t>(&start[8]) != 0) {
            const std::uint64_t weighted = 17 + (vertices + 1 + arcs) * 8 * (1 + start[0]);
            if (input.source().size() == weighted) return "wsg";
            input.set_hint(" (read as a GAP .sg file; --as wsg reads one with weights)");
            return "sg";
        }
    }
    if (start.size() >= 12 && load<std::int32_t>(start.data()) > 0 &&
        load<std::int32_t>(&start[8]) == 0 &&
        start.substr(0, 8).find('\0') != std::string_view::npos) {
        input.set_hint(
            " (read as an ECL .egr file, since it is not text; --as names another format)");
        return "egr";
    }
    return {};
}

}  // namespace

bool has_table_options(const ReadOptions& options) {
    return !options.columns.empty() || !options.weight_column.empty() || options.min_weight ||
           options.max_weight;
}

bool is_declared_table(const Input& input) {
    return !input.options().format.empty() ||
           has_suffix(input, {".csv", ".tsv", ".el", ".wel", ".edges", ".edgelist", ".konect"});
}

std::string_view binary_format(Input& input) {
    const std::string_view start = trimmed(input.source().peek(64));
    if (is_matrix_market_banner(start) || is_adjacency_banner(start)) return {};
    if (has_suffix(input, {".sg"})) return "sg";
    if (has_suffix(input, {".wsg"})) return "wsg";
    if (has_suffix(input, {".egr"})) return "egr";
    std::error_code absent;
    const auto config = std::filesystem::path(input.source().name()).replace_extension(".config");
    if (has_suffix(input, {".config", ".idx"}) ||
        (has_suffix(input, {".adj"}) && exists(config, absent))) {
        return "ligra";
    }
    return format_of_bytes(input);
}

std::string_view text_format(Input& input) {
    input.skip_comments(comment_marks);
    if (is_matrix_market_banner(input.line_start())) return "mtx";
    if (is_adjacency_banner(input.line_start())) return "adjacency";
    const Sample sample = input.sample();
    const WordRows rows = first_rows(sample.text);
    if (starts_as_dimacs(rows)) return "dimacs";

    if (has_suffix(input, {".graph", ".metis"})) {
        input.set_hint(" (read as METIS by its suffix; --as names another format)");
        return "metis";
    }
    if (has_suffix(input, {".gr", ".col", ".clq", ".dimacs"})) {
        input.set_hint(" (read as DIMACS by its suffix; --as names another format)");
        return "dimacs";
    }
    const ReadOptions& options = input.options();
    if (is_declared_table(input) || options.header || has_table_options(options)) return "edgelist";
    if (has_suffix(input, {".mtx"}) && starts_as_matrix(rows)) {
        input.set_hint(
            " (read as Matrix Market without a banner; --as edgelist reads edges alone)");
        return "mtx";
    }
    if (starts_as_metis(input, rows)) {
        input.set_hint(
            " (read as METIS, since the lines differ in length; if each is an edge, say "
            "--as edgelist, with --header if the first holds counts)");
        return "metis";
    }
    return "edgelist";
}

}  // namespace whorl::graphs

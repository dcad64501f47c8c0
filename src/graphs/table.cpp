// Edge lists and CSV: the vertices are the ids that occur.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <utility>

#include "graphs/doubts.h"
#include "graphs/formats.h"
#include "graphs/layout.h"
#include "graphs/pieces.h"
#include "graphs/scan.h"
#include "graphs/slots.h"

namespace whorl::graphs {
namespace {

/// The first line on which any thread has met something.
struct Sighting {
    std::mutex mutex;
    std::uint64_t line = 0;
    std::string text;

    void note(std::uint64_t number, std::string_view seen) {
        const std::scoped_lock lock(mutex);
        if (line != 0 && line < number) return;
        line = number;
        text = shown(seen);
    }
};

struct Table {
    const Input& input;
    const Layout& layout;
    Sink& sink;
    Slots slots;
    Sighting name{};
    Sighting missing{};     ///< such as `NA`, which among names may be one
    Sighting marked_row{};  ///< a comment that has the look of an edge
};

/// Rows whose ids wait to be looked up together.
class WaitingRows {
public:
    void add_slot(std::uint64_t slot) { ends_.push_back(slot); }

    void add_id(const Id& id) {
        places_.push_back({ends_.size(), texts_.size(), id.text.size()});
        ends_.push_back(id.integer);
        texts_ += id.text;
    }

    /// Follows the row's two ends. Says whether it is time to `release`.
    bool end_row(bool is_edge) {
        are_edges_.push_back(is_edge);
        return are_edges_.size() == Batch::capacity;
    }

    void release(Slots& slots, Batch& edges, Batch& dropped) {
        ids_.clear();
        for (const Place& place : places_) {
            ids_.push_back({static_cast<std::int64_t>(ends_[place.end]),
                            std::string_view(texts_).substr(place.text, place.length)});
        }
        found_.resize(ids_.size());
        slots.look_up(ids_, found_);
        for (std::size_t k = 0; k < places_.size(); ++k) ends_[places_[k].end] = found_[k];
        for (std::size_t row = 0; row < are_edges_.size(); ++row) {
            (are_edges_[row] ? edges : dropped).add(ends_[2 * row], ends_[2 * row + 1]);
        }
        ends_.clear();
        are_edges_.clear();
        places_.clear();
        texts_.clear();
    }

private:
    struct Place {
        std::size_t end;
        std::size_t text;
        std::size_t length;
    };

    std::vector<std::uint64_t> ends_;  ///< slots, or for now integer ids
    std::vector<bool> are_edges_;
    std::vector<Place> places_;
    std::string texts_;
    std::vector<Id> ids_;
    std::vector<std::uint64_t> found_;
};

class TableReader final : public PieceReader {
public:
    explicit TableReader(Table& table)
        : table_(table),
          input_(table.input),
          layout_(table.layout),
          fields_(layout_.separator),
          lane_(table.slots.take_lane()),
          edges_([this](std::span<const Edge> edges) {
              table_.slots.mark(edges, lane_);
              table_.sink.give(edges, table_.slots.count());
          }),
          dropped_([this](std::span<const Edge> edges) { table_.slots.mark(edges, lane_); }) {}

    void read(const Piece& piece) override {
        piece_ = piece;
        hidden_lines_ = 0;
        const char separator = layout_.separator;
        const std::size_t width =
            layout_.needs_only_two_cells() ? std::max<std::size_t>(layout_.width, 2) : SIZE_MAX;
        std::uint64_t dense_end = table_.slots.dense_end();
        for_each_line(piece.bytes, piece.line, [&](std::string_view line, std::uint64_t number) {
            const PlainRow row = plain_row(line, separator);
            const std::uint64_t larger = std::max(row.from, row.to);
            if (row.fields == width && larger < dense_end) [[likely]] {
                edges_.add(row.from, row.to);
                return;
            }
            if (row.fields == width && larger != not_plain) {
                add_integers(row);
            } else {
                read_carefully(line, number + hidden_lines_);
            }
            dense_end = table_.slots.dense_end();
        });
        waiting_.release(table_.slots, edges_, dropped_);
        edges_.flush();
        dropped_.flush();
    }

private:
    [[gnu::noinline]] void add_integers(PlainRow row) {
        add_integer(static_cast<std::int64_t>(row.from));
        add_integer(static_cast<std::int64_t>(row.to));
        end_row(true);
    }

    [[gnu::noinline]] void read_carefully(std::string_view line, std::uint64_t number) {
        const bool is_cut_off = piece_.lacked_newline && line.end() + 1 == piece_.bytes.end();
        // Files that were put end to end bring their marks and headers along.
        if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
        if (is_comment(line)) return note_comment(line, number);
        if (const std::string_view fault = fields_.split(line); !fault.empty())
            input_.fail(number, fault);
        if (line.find('"') != std::string_view::npos)
            hidden_lines_ += std::ranges::count(line, hidden_newline);
        if (fields_.filled() == 0 || repeats_header()) return;

        const std::string_view from = cell(layout_.id_columns[0], "an id", line, number);
        const std::string_view to = cell(layout_.id_columns[1], "an id", line, number);
        if (fields_.size() != layout_.width) check_width(is_cut_off, number);
        const bool is_edge =
            !layout_.weight_column ||
            passes(cell(*layout_.weight_column, "the weight", line, number), number);
        add(from, number);
        add(to, number);
        end_row(is_edge);
    }

    void note_comment(std::string_view line, std::uint64_t number) {
        if (!fields_.split(line).empty()) return;
        if (marks_missing(fields_[0])) refuse_missing(input_, number, shown(fields_[0]));
        if (has_met_marked_row_) return;
        has_met_marked_row_ =
            fields_.size() == layout_.width && fields_[0].size() > 1 && !is_blank(fields_[0][1]);
        if (has_met_marked_row_) table_.marked_row.note(number, fields_[0]);
    }

    [[nodiscard]] bool repeats_header() const {
        const std::vector<std::string>& header = layout_.header;
        // Among names, only a header with more than the ids is surely no edge.
        if (header.size() != fields_.size() ||
            (header.size() == 2 && !layout_.has_mostly_integers)) {
            return false;
        }
        for (std::size_t k = 0; k < header.size(); ++k) {
            if (header[k] != fields_[k]) return false;
        }
        return !parse_real(header[0]);
    }

    [[nodiscard]] std::string_view cell(std::size_t column, std::string_view what,
                                        std::string_view line, std::uint64_t number) const {
        if (fields_[column].empty()) {
            std::string_view cause =
                "the row is truncated, or is a title or note that needs a # before it";
            if (column < fields_.size()) cause = "the cell is empty, or the row is truncated";
            if (line.find(" {") != std::string_view::npos)
                cause = "attributes in braces are not read; NetworkX has write_weighted_edgelist";
            input_.fail(number, fmt::format("{} lacks {} in column {}; {}", shown(trimmed(line)),
                                            what, column + 1, cause));
        }
        return fields_[column];
    }

    /// A separator within a cell would shift the later ones, so it must be sure that none matters.
    [[nodiscard]] bool may_be_ragged() const {
        const std::vector<std::string>& columns = input_.options().columns;
        const bool has_blanks = layout_.separator == any_blanks;
        if (!has_blanks && !layout_.needs_only_two_cells()) return false;
        if (!columns.empty() && (has_blanks || whole_number(columns[0]))) return true;
        return (layout_.is_surely_table || !columns.empty()) && whole_number(fields_[0]) &&
               whole_number(fields_[1]);
    }

    void check_width(bool is_cut_off, std::uint64_t number) const {
        const bool is_shorter = fields_.size() < layout_.width;
        const bool is_truncated = is_shorter && is_cut_off;
        if (!is_truncated) {
            // Spreadsheets drop and add empty cells at the end.
            if (layout_.separator != any_blanks && fields_.filled() <= layout_.width) return;
            if (may_be_ragged()) return;
        }
        input_.fail(
            number,
            fmt::format(
                "this row has {} fields and line {} has {}, so {}", fields_.size(),
                layout_.first_line, layout_.width,
                is_truncated
                    ? "the file seems truncated; if it is whole, end its last line"
                    : "a cell may lack its quotes or the file may be no edge list; --columns 1,2 "
                      "takes the first two of every row, and --as names another format"));
    }

    bool passes(std::string_view text, std::uint64_t number) {
        std::optional<double> weight = parse_real(text);
        if (!weight && layout_.separator == ';') {
            std::string with_point(text);
            std::ranges::replace(with_point, ',', '.');
            weight = parse_real(with_point);
        }
        if (!weight || std::isnan(*weight)) {
            input_.fail(number,
                        fmt::format("the weight {} is not a number such as 0.5; --weight names "
                                    "another column, and --header passes a header",
                                    shown(text)));
        }
        const ReadOptions& options = input_.options();
        return *weight >= options.min_weight.value_or(*weight) &&
               *weight <= options.max_weight.value_or(*weight);
    }

    /// `007` is looked up as a text, since a name on a later line would make it differ from `7`.
    void add(std::string_view text, std::uint64_t number) {
        if (const auto value = plain_integer(text)) return add_integer(*value);
        if (!has_met_name_ && marks_missing(text)) {
            if (!std::exchange(has_met_missing_, true)) table_.missing.note(number, text);
        } else if (!has_met_name_ && !canonical_integer(text)) {
            if (layout_.presumed_header) {
                input_.fail(number,
                            fmt::format("the id {} is a name, so line {} may be a header or an "
                                        "edge; say --header or --no-header",
                                        shown(text), *layout_.presumed_header));
            }
            table_.name.note(number, text);
            has_met_name_ = true;
        }
        waiting_.add_id({.text = text});
    }

    void add_integer(std::int64_t value) {
        if (table_.slots.admits(value, piece_.offset)) {
            waiting_.add_slot(value);
        } else {
            waiting_.add_id({.integer = value, .text = {}});
        }
    }

    void end_row(bool is_edge) {
        if (waiting_.end_row(is_edge)) waiting_.release(table_.slots, edges_, dropped_);
    }

    Table& table_;
    const Input& input_;
    const Layout& layout_;
    Fields fields_;
    std::size_t lane_;
    Batch edges_;
    Batch dropped_;  ///< by the threshold; their ends are vertices all the same
    WaitingRows waiting_;
    Piece piece_;
    std::uint64_t hidden_lines_ = 0;  ///< of the piece, so far
    bool has_met_name_ = false;
    bool has_met_missing_ = false;
    bool has_met_marked_row_ = false;
};

void question_counts(const Table& table) {
    const auto& counts = table.layout.counts;
    if (!counts || (*counts)[1] < 2 || (*counts)[1] + 1 != table.sink.edges) return;
    constexpr std::string_view doubt =
        "this row may be an edge or the numbers of vertices and edges; say --header or --no-header";
    // Only a number beyond all ids is unlikely to be one.
    if ((*counts)[1] > (*counts)[0] || table.layout.width > 2) {
        table.input.fail(table.layout.first_line, doubt);
    }
    table.input.warn(table.layout.first_line, doubt);
}

void remark_on_names(const Table& table) {
    if (table.layout.has_mostly_integers) {
        table.input.warn(
            table.name.line,
            fmt::format("{} is not an integer, so all ids are read as names", table.name.text));
    }
    if (table.marked_row.line != 0) {
        table.input.warn(table.marked_row.line,
                         fmt::format("{} starts a comment; put it in quotes if it is a name",
                                     table.marked_row.text));
    }
}

}  // namespace

VerticesRead read_table(Input& input, Sink& sink) {
    const Layout layout = read_layout(input);
    Table table{input, layout, sink, Slots(input, layout.first_ids, layout.bytes)};
    const Cutting cutting{.quoted_between =
                              layout.separator == any_blanks ? '\0' : layout.separator};
    read_pieces(input, cutting, [&] { return std::make_unique<TableReader>(table); });
    question_counts(table);
    const bool are_named = table.name.line != 0;
    if (!are_named && table.missing.line != 0)
        refuse_missing(input, table.missing.line, table.missing.text);
    if (are_named) remark_on_names(table);
    return table.slots.finish(are_named, sink.take);
}

}  // namespace whorl::graphs

#include "graphs/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "graphs/detect.h"
#include "graphs/doubts.h"
#include "graphs/fields.h"
#include "graphs/numbers.h"
#include "graphs/sampled_rows.h"
#include "graphs/separator.h"

namespace whorl::graphs {
namespace {

constexpr std::size_t most_title_rows = 32;

bool is_column_name(std::string_view given) { return !given.empty() && !parse_integer(given); }

/// Works out a layout from the first rows.
class Surveyor {
public:
    Surveyor(const Input& input, Layout& layout, std::vector<SampledRow> rows)
        : input_(input), options_(input.options()), layout_(layout), rows_(std::move(rows)) {
        Fields fields(layout.separator);
        comment_ = {input.line() - 1, 0, cells_of(input.last_comment(), fields)};
    }

    /// Returns how many bytes of the sample lie above the edges.
    std::size_t survey() {
        if (const std::string mark = '#' + std::string(comment_[0]); marks_missing(mark)) {
            refuse_missing(input_, comment_.line, shown(mark));
        }
        std::vector<std::string> names = options_.columns;
        names.push_back(options_.weight_column);
        std::erase_if(names, [](const std::string& given) { return !is_column_name(given); });
        if (!names.empty()) find_header_with(names);
        choose_columns();
        if (names.empty() && !rows_.empty()) {
            if (!options_.header) presume_header();
            if (options_.header.value_or(false)) find_header();
        }
        for (const SampledRow& row : std::span(rows_).first(above_)) {
            if (row[0].find(hidden_newline) != std::string_view::npos) {
                input_.fail(row.line, "a quote is not closed");
            }
        }
        if (!layout_.header.empty()) {
            const std::uint64_t line = above_ > 0 ? rows_[above_ - 1].line : comment_.line;
            question_columns(input_, layout_, line, edges(), !names.empty());
        }
        if (options_.columns.empty() && !edges().empty()) refuse_other_tables(input_, edges());
        describe_edges();
        return above_ == 0 ? 0 : rows_[above_ - 1].end;
    }

private:
    [[nodiscard]] std::string_view id(const SampledRow& row, int end) const {
        return row[layout_.id_columns.at(end)];
    }
    [[nodiscard]] bool has_ids(const SampledRow& row) const {
        return !id(row, 0).empty() && !id(row, 1).empty();
    }
    [[nodiscard]] int integer_ids(const SampledRow& row) const {
        return (canonical_integer(id(row, 0)) ? 1 : 0) + (canonical_integer(id(row, 1)) ? 1 : 0);
    }
    [[nodiscard]] bool is_usual_header(const SampledRow& row) const {
        return name_the_ends(id(row, 0), id(row, 1));
    }
    [[nodiscard]] std::span<const SampledRow> edges() const {
        return std::span(rows_).subspan(above_);
    }

    [[nodiscard]] std::size_t first_with_ids() const {
        const auto found =
            std::ranges::find_if(rows_, [&](const auto& row) { return has_ids(row); });
        return found == rows_.end() ? 0 : found - rows_.begin();
    }

    void take_as_header(std::size_t row) {
        layout_.header = rows_[row].cells;
        above_ = row + 1;
    }

    /// The rows above the first with integer ids, if they are few and no names come after it.
    [[nodiscard]] std::span<const SampledRow> above_integers() const {
        const auto first =
            std::ranges::find_if(rows_, [&](const auto& row) { return integer_ids(row) == 2; });
        const std::span<const SampledRow> above(rows_.begin(), first);
        if (first == rows_.end() || above.empty() || above.size() > most_title_rows) return {};
        const bool stays = std::all_of(first, rows_.end(), [&](const SampledRow& row) {
            return !has_ids(row) || marks_missing(id(row, 0)) || marks_missing(id(row, 1)) ||
                   integer_ids(row) == 2 || row.cells == above.back().cells;
        });
        return stays ? above : std::span<const SampledRow>();
    }

    /// Those of the rows above the integers that could be edges between names, or broken edges.
    [[nodiscard]] std::vector<std::size_t> edge_like(std::span<const SampledRow> above) const {
        const std::size_t width = rows_[above.size()].cells.size();
        std::vector<std::size_t> found;
        for (std::size_t k = 0; k < above.size(); ++k) {
            const bool fits = layout_.separator != any_blanks || above[k].cells.size() == width;
            if ((fits && has_ids(above[k])) || canonical_integer(id(above[k], 0)) ||
                (id(above[k], 0).empty() && integer_ids(above[k]) > 0))
                found.push_back(k);
        }
        return found;
    }

    void find_header_with(const std::vector<std::string>& names) {
        if (!options_.header.value_or(true)) {
            input_.fail(fmt::format("with --no-header a column goes by its number, not by {}",
                                    shown(names.front())));
        }
        const auto missing = [&](const SampledRow& row) {
            return std::ranges::find_if(
                names, [&](const auto& name) { return std::ranges::count(row.cells, name) == 0; });
        };
        for (std::size_t k = 0; k < std::min(rows_.size(), most_title_rows); ++k) {
            if (missing(rows_[k]) == names.end()) return take_as_header(k);
        }
        if (missing(comment_) == names.end()) {
            layout_.header = comment_.cells;
            return;
        }
        if (rows_.empty()) input_.fail("has no header that could name the columns");
        const SampledRow& row = rows_[first_with_ids()];
        const std::vector<std::string_view> known(row.cells.begin(), row.cells.end());
        const std::string& name = *missing(row);
        input_.fail(row.line, fmt::format("no column is named {}{}; the header has {}", shown(name),
                                          suggestion(name, known), alternatives(known)));
    }

    [[nodiscard]] std::size_t column(const std::string& given) const {
        if (is_column_name(given)) {
            if (std::ranges::count(layout_.header, given) > 1) {
                input_.fail(
                    fmt::format("several columns are named {}; give a number", shown(given)));
            }
            return std::ranges::find(layout_.header, given) - layout_.header.begin();
        }
        const std::int64_t number = parse_integer(given).value_or(0);
        if (number < 1)
            input_.fail(fmt::format("has no column {}; they count from 1", shown(given)));
        return number - 1;
    }

    void choose_columns() {
        if (!options_.columns.empty()) {
            if (options_.columns.size() != 2) input_.fail("--columns takes two columns, as in 1,2");
            layout_.id_columns = {column(options_.columns[0]), column(options_.columns[1])};
            if (layout_.id_columns[0] == layout_.id_columns[1]) {
                input_.fail("--columns names one column twice; an edge takes two");
            }
        }
        if (options_.min_weight || options_.max_weight) {
            const bool is_given = !options_.weight_column.empty();
            layout_.weight_column = is_given ? column(options_.weight_column) : 2;
            if (!is_given && std::ranges::count(layout_.id_columns, 2) > 0) {
                input_.fail("the third column holds ids; say with --weight which has the weights");
            }
        }
    }

    /// The user has said that there is one.
    void find_header() {
        const auto above = above_integers();
        if (!above.empty()) {
            const auto doubtful = edge_like(above);
            const bool is_last = doubtful.empty() || is_usual_header(above.back());
            take_as_header(is_last ? above.size() - 1 : doubtful.front());
        } else if (is_usual_header(comment_) && !is_usual_header(rows_[first_with_ids()])) {
            layout_.header = comment_.cells;
        } else {
            question_comment(rows_[first_with_ids()]);
            take_as_header(first_with_ids());
        }
    }

    /// `numpy.savetxt` and others write the header as a comment.
    void question_comment(const SampledRow& row) const {
        if (comment_.cells.size() != row.cells.size() || is_usual_header(row)) return;
        constexpr std::string_view doubt =
            "the header may be this row or the comment above it; if it is the comment, say "
            "--no-header, or else name the columns with --columns";
        // Any remark has blanks between its words.
        if (layout_.separator != any_blanks) input_.fail(row.line, doubt);
        input_.warn(row.line, doubt);
    }

    /// The user has not said whether there is one.
    void presume_header() {
        const auto above = above_integers();
        if (above.empty()) return refuse_header_over_names();
        const auto doubtful = edge_like(above);
        const bool is_usual = is_usual_header(above.back());
        if (is_usual || doubtful.empty() ||
            (doubtful.size() == 1 && integer_ids(above[doubtful.front()]) == 0)) {
            take_as_header(above.size() - 1);
            layout_.presumed_header = above.back().line;
            if (!is_usual || (!doubtful.empty() && doubtful.front() + 1 < above.size())) {
                input_.warn(above.back().line,
                            "taken as a title or header, since the ids below are integers; "
                            "--no-header reads names from the first row on");
            }
            return;
        }
        std::set<std::string_view> names;
        for (const std::size_t k : doubtful) names.insert({id(above[k], 0), id(above[k], 1)});
        const bool names_recur = names.size() < 2 * doubtful.size();
        if (names_recur || rows_.size() <= 2 * above.size()) return refuse_header_over_names();
        input_.fail(above[doubtful.front()].line,
                    doubtful.size() == 1
                        ? "this row may be a header or an edge, as only integers follow it; say "
                          "--header, or --no-header to read all ids as names"
                        : "the first rows may be a title or edges, as only integers follow them; "
                          "put # before a title, or say --no-header to read all ids as names");
    }

    /// A header over names cannot be told from an edge, but it can be suspected.
    void refuse_header_over_names() const {
        const std::size_t first = first_with_ids();
        const SampledRow& row = rows_[first];
        const auto below = std::span(rows_).subspan(first + 1);
        bool is_suspect =
            is_usual_header(row) || (options_.columns.empty() && misplaced_ends(row.cells));
        for (std::size_t k = 0; k < row.cells.size() && !is_suspect; ++k) {
            const bool holds_ids = std::ranges::count(layout_.id_columns, k) > 0;
            is_suspect = below.size() >= (holds_ids ? 8 : 1) && !row[k].empty() &&
                         !parse_real(row[k]) &&
                         std::ranges::all_of(below, [&](const SampledRow& other) {
                             return parse_real(other[k]) && id(other, 0) != id(row, 0);
                         });
        }
        if (is_suspect) {
            input_.fail(
                row.line,
                "this row may be a header or an edge between names; say --header or --no-header");
        }
    }

    void describe_edges() {
        if (edges().empty()) return;
        const SampledRow& first = edges().front();
        layout_.first_line = first.line;
        layout_.width = first.cells.size();
        if (layout_.separator != any_blanks)
            layout_.width = std::max(layout_.width, layout_.header.size());

        std::size_t integer_rows = 0;
        std::int64_t largest_later = 0;
        layout_.is_surely_table = is_declared_table(input_);
        for (const SampledRow& row : edges()) {
            if (integer_ids(row) == 2) ++integer_rows;
            // A list of neighbours has no fractions.
            if (parse_real(row[2]) && !canonical_integer(row[2])) layout_.is_surely_table = true;
            for (const int end : {0, 1}) {
                layout_.first_ids.push_back(plain_integer(id(row, end)).value_or(-1));
                if (&row != &first)
                    largest_later = std::max(largest_later, layout_.first_ids.back());
            }
        }
        layout_.has_mostly_integers = 2 * integer_rows > edges().size();

        // `vertices edges`, or `rows columns entries`.
        const auto count = whole_number(first.cells.back());
        const bool is_short =
            first.cells.size() == 2 || (first.cells.size() == 3 && first[0] == first[1]);
        if (above_ == 0 && !options_.header && options_.columns.empty() && is_short && count &&
            integer_rows == edges().size() && layout_.first_ids[0] >= largest_later) {
            layout_.counts = {static_cast<std::uint64_t>(layout_.first_ids[0]), *count};
        }
    }

    const Input& input_;
    const ReadOptions& options_;
    Layout& layout_;
    std::vector<SampledRow> rows_;
    SampledRow comment_;     ///< the last above the rows, which may name the columns
    std::size_t above_ = 0;  ///< how many rows are no edges
};

/// Excel's `sep=;`.
std::optional<char> take_declared_separator(Input& input) {
    const std::string_view start = input.line_start();
    if (start.size() != 5 || !start.starts_with("sep=")) return std::nullopt;
    const char separator = start.back();
    input.take_line();
    input.skip_comments(comment_marks);
    return separator;
}

}  // namespace

Layout read_layout(Input& input) {
    input.skip_comments(comment_marks);
    const std::optional<char> declared = take_declared_separator(input);
    Sample sample = input.sample();
    Layout layout;
    layout.separator = declared ? *declared : find_separator(sample.text);
    layout.bytes = sample.is_all ? sample.text.size() : input.source().size();
    Surveyor surveyor(input, layout,
                      sampled_rows(std::move(sample.text), layout.separator, input.line()));
    input.take(surveyor.survey());
    return layout;
}

}  // namespace whorl::graphs

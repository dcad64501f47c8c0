// Matrix Market and DIMACS: a header with the counts, then one edge on each line, counted from 1.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "graphs/formats.h"
#include "graphs/pieces.h"
#include "graphs/scan.h"
#include "graphs/vertices.h"

namespace whorl::graphs {
namespace {

struct EntryList {
    std::uint64_t header_line = 0;
    std::uint64_t rows = 0;
    std::uint64_t columns = 0;
    std::uint64_t entries = 0;
    std::size_t values = 0;  ///< that must follow the ids
    bool is_dimacs = false;

    [[nodiscard]] std::uint64_t vertices() const { return std::max(rows, columns); }
};

class EntryReader final : public PieceReader {
public:
    EntryReader(const Input& input, const EntryList& list, Sink& sink)
        : input_(input), list_(list), batch_(sink.among(list.vertices())) {}

    void read(const Piece& piece) override {
        for_each_line(piece.bytes, piece.line, [&](std::string_view line, std::uint64_t number) {
            if (list_.is_dimacs && line.size() > 2 && is_edge_mark(line[0]) && is_blank(line[1])) {
                line.remove_prefix(2);
            }
            const PlainRow row = plain_row(line, any_blanks);
            if (row.from - 1 < list_.rows && row.to - 1 < list_.columns &&
                row.fields >= 2 + list_.values) [[likely]] {
                batch_.add(row.from - 1, row.to - 1);
            } else {
                read_carefully(line, number);
            }
        });
        batch_.flush();
    }

private:
    static bool is_edge_mark(char letter) { return letter == 'a' || letter == 'e'; }

    [[gnu::noinline]] void read_carefully(std::string_view line, std::uint64_t number) {
        std::string_view rest = line;
        std::string_view first = take_word(rest);
        if (first.empty() || is_comment(first)) return;
        if (list_.is_dimacs) {
            // Comments, and what is said of a single node.
            if (first.starts_with('c') || first == "n") return;
            if (first.size() == 1 && is_edge_mark(first[0])) first = take_word(rest);
        }
        const std::string_view second = take_word(rest);
        bool is_whole = !second.empty();
        for (std::size_t value = 0; value < list_.values; ++value)
            is_whole = !take_word(rest).empty();
        if (!is_whole) {
            constexpr std::array wanted{"two ids", "two ids and a value", "two ids and two values"};
            input_.fail(number, fmt::format("{} is truncated or is no entry; each has {}",
                                            shown(trimmed(line)), wanted.at(list_.values)));
        }
        const std::uint64_t from = index_of(first, list_.rows, number);
        batch_.add(from, index_of(second, list_.columns, number));
    }

    [[nodiscard]] std::uint64_t index_of(std::string_view word, std::uint64_t count,
                                         std::uint64_t line) const {
        const std::uint64_t index = word_value(word).value_or(0) - 1;
        if (index >= count) refuse_id(input_, line, word, 1, count);
        return index;
    }

    const Input& input_;
    EntryList list_;
    Batch batch_;
};

VerticesRead read_entries(Input& input, const EntryList& list, Sink& sink) {
    const FileEnd end =
        read_pieces(input, {}, [&] { return std::make_unique<EntryReader>(input, list, sink); });
    if (sink.edges != list.entries) {
        refuse_count(input, list.header_line, end.line, list.is_dimacs ? "edges" : "entries",
                     list.entries, sink.edges);
    }
    return numbered_vertices(list.vertices(), 1);
}

/// The symmetry is of no account, since an edge has no direction.
std::size_t values_in_banner(Input& input) {
    const std::uint64_t line = input.line();
    const std::string banner = lower_case(input.take_line());
    const auto words = words_of(banner);
    const auto has = [&](std::string_view word) { return std::ranges::count(words, word) > 0; };
    if (!has("matrix") || !has("coordinate")) {
        input.fail(line, has("array") ? "this is a dense array; a graph is a `matrix coordinate`"
                                      : "the banner must go on with `matrix coordinate`");
    }
    if (has("pattern")) return 0;
    if (has("real") || has("double") || has("integer")) return 1;
    if (has("complex")) return 2;
    input.fail(line, "the banner must say pattern, integer, real or complex");
}

}  // namespace

VerticesRead read_matrix_market(Input& input, Sink& sink) {
    EntryList list;
    input.skip_comments(comment_marks);
    if (is_matrix_market_banner(input.line_start())) list.values = values_in_banner(input);
    input.skip_comments(comment_marks);
    list.header_line = input.line();
    const std::string header = input.take_line();
    const auto words = words_of(header);
    if (words.size() != 3) {
        input.fail(list.header_line, fmt::format("{} where `rows columns entries` should be",
                                                 words.empty() ? "the file is truncated"
                                                               : shown(trimmed(header)) + " is"));
    }
    list.rows = declared_vertices(input, list.header_line, words[0]);
    list.columns = declared_vertices(input, list.header_line, words[1]);
    list.entries = declared_edges(input, list.header_line, words[2]);
    return read_entries(input, list, sink);
}

VerticesRead read_dimacs(Input& input, Sink& sink) {
    input.skip_comments("c#%");
    EntryList list{.header_line = input.line(), .is_dimacs = true};
    const std::string header = input.take_line();
    const auto words = words_of(header);
    if (words.size() != 4 || words[0] != "p") {
        input.fail(list.header_line, "`p KIND vertices edges` must come first, after any comments");
    }
    list.rows = list.columns = declared_vertices(input, list.header_line, words[2]);
    list.entries = declared_edges(input, list.header_line, words[3]);
    list.values = words[1] == "sp" ? 1 : 0;
    return read_entries(input, list, sink);
}

}  // namespace whorl::graphs

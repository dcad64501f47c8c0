// METIS: line k after the header lists the neighbours of vertex k, even if the line is blank.
#include "graphs/metis.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "graphs/formats.h"
#include "graphs/pieces.h"
#include "graphs/scan.h"
#include "graphs/vertices.h"

namespace whorl::graphs {
namespace {

struct MetisBody {
    std::uint64_t header_line = 0;
    std::uint64_t vertices = 0;
    MetisShape shape;
    std::uint64_t lines = 0;  ///< placed so far, without comments
    std::atomic<std::uint64_t> loops = 0;
    std::atomic<std::uint64_t> imbalance = 0;  ///< the sum of all arcs' `signature`
};

/// A hash that an arc's mirror image cancels.
std::uint64_t signature(std::uint64_t from, std::uint64_t to) {
    const auto hash = [](std::uint64_t pair) {
        pair *= 0x9E3779B97F4A7C15;
        return pair * (pair >> 32);
    };
    return hash(from << 32 | to) - hash(to << 32 | from);
}

class MetisReader final : public PieceReader {
public:
    MetisReader(const Input& input, MetisBody& body, Sink& sink)
        : input_(input), body_(body), batch_(sink.among(body.vertices)) {}

    void survey(const Piece& piece) override {
        lines_ = 0;
        for_each_line(piece.bytes, piece.line, [&](std::string_view line, std::uint64_t) {
            if (!is_comment(line)) ++lines_;
        });
    }

    void place(const Piece& /*piece*/) override {
        vertex_ = body_.lines;
        body_.lines += lines_;
    }

    void read(const Piece& piece) override {
        for_each_line(piece.bytes, piece.line, [&](std::string_view line, std::uint64_t number) {
            if (is_comment(line)) return;
            if (vertex_ < body_.vertices) {
                read_neighbours(line, number);
            } else if (!take_word(line).empty()) {
                input_.fail(number,
                            fmt::format("a line for vertex {}, but the header on line {} has "
                                        "{} vertices; a blank line is a vertex too",
                                        vertex_ + 1, body_.header_line, body_.vertices));
            }
            ++vertex_;
        });
        batch_.flush();
        body_.imbalance += std::exchange(imbalance_, 0);
    }

private:
    void read_neighbours(std::string_view line, std::uint64_t number) {
        for (std::size_t k = 0; k < body_.shape.leading; ++k) skip_weight(line, number, "vertex");
        for (auto word = take_word(line); !word.empty(); word = take_word(line)) {
            const std::uint64_t neighbour = word_value(word).value_or(0) - 1;
            if (neighbour >= body_.vertices) refuse_id(input_, number, word, 1, body_.vertices);
            if (body_.shape.has_edge_weights) skip_weight(line, number, "edge");
            if (neighbour == vertex_) ++body_.loops;
            imbalance_ += signature(vertex_, neighbour);
            batch_.add(vertex_, neighbour);
        }
    }

    void skip_weight(std::string_view& line, std::uint64_t number, std::string_view owner) const {
        const std::string_view word = take_word(line);
        if (parse_real(word)) return;
        input_.fail(number,
                    fmt::format("{} where the header's format calls for the {}'s weight",
                                word.empty() ? "the line ends" : shown(word) + " is", owner));
    }

    const Input& input_;
    MetisBody& body_;
    Batch batch_;
    std::uint64_t lines_ = 0;
    std::uint64_t vertex_ = 0;
    std::uint64_t imbalance_ = 0;
};

}  // namespace

std::optional<MetisShape> metis_shape(std::span<const std::string_view> header) {
    const auto is_whole = [](std::string_view word) { return whole_number(word).has_value(); };
    if (header.size() < 2 || header.size() > 4 || !std::ranges::all_of(header, is_whole)) {
        return std::nullopt;
    }
    const std::uint64_t format = header.size() > 2 ? whole_number(header[2]).value_or(0) : 0;
    const std::uint64_t weights = header.size() > 3 ? whole_number(header[3]).value_or(0) : 1;
    const std::uint64_t has_size = format / 100;
    const std::uint64_t has_weights = format / 10 % 10;
    if (has_size > 1 || has_weights > 1 || format % 10 > 1 || weights > longest_row) {
        return std::nullopt;
    }
    return MetisShape{.leading = has_size + has_weights * std::max<std::uint64_t>(weights, 1),
                      .has_edge_weights = format % 10 == 1};
}

VerticesRead read_metis(Input& input, Sink& sink) {
    input.skip_comments(comment_marks);
    MetisBody body;
    body.header_line = input.line();
    const std::string header = input.take_line();
    const auto words = words_of(header);
    const auto shape = metis_shape(words);
    if (!shape) {
        input.fail(
            body.header_line,
            fmt::format("{} is no METIS header; that is `vertices edges [format [weights]]`, "
                        "with up to three digits 0 or 1 for the format",
                        shown(trimmed(header))));
    }
    body.shape = *shape;
    body.vertices = declared_vertices(input, body.header_line, words[0]);
    const std::uint64_t ends = 2 * declared_edges(input, body.header_line, words[1]);
    require_bytes(input, body.header_line, body.vertices, body.vertices);

    const Cutting cutting{.longest = longest_row + 32 * body.vertices};
    const FileEnd end = read_pieces(
        input, cutting, [&] { return std::make_unique<MetisReader>(input, body, sink); });
    if (body.lines < body.vertices) {
        refuse_count(input, body.header_line, end.line,
                     "vertex lines (blank for a vertex without neighbours)", body.vertices,
                     body.lines);
    }
    // Some programs list a loop once and some twice.
    if (sink.edges != ends && sink.edges + body.loops != ends) {
        refuse_count(input, body.header_line, end.line, "neighbours (two for each edge)", ends,
                     sink.edges);
    }
    if (body.imbalance != 0) {
        input.fail(body.header_line,
                   "some vertex lists a neighbour that does not list it; METIS has each edge from "
                   "both ends");
    }
    return numbered_vertices(body.vertices, 1);
}

}  // namespace whorl::graphs

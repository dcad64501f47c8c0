// The text of Ligra and PBBS: a banner, n, m, then n offsets, m targets and perhaps m weights.
#include <fmt/format.h>

#include <algorithm>

#include "graphs/formats.h"
#include "graphs/offsets.h"
#include "graphs/pieces.h"
#include "graphs/scan.h"
#include "graphs/vertices.h"

namespace whorl::graphs {
namespace {

constexpr std::string_view plain_banner = "AdjacencyGraph";
constexpr std::string_view weighted_banner = "WeightedAdjacencyGraph";

struct AdjacencyBody {
    std::uint64_t vertices = 0;
    std::uint64_t arcs = 0;
    std::uint64_t numbers = 0;  ///< that the header calls for
    Offsets offsets;
    std::uint64_t placed = 0;  ///< numbers
};

class AdjacencyReader final : public PieceReader {
public:
    AdjacencyReader(const Input& input, AdjacencyBody& body, Sink& sink)
        : input_(input), body_(body), batch_(sink.among(body.vertices)) {}

    void survey(const Piece& piece) override {
        rest_ = piece.bytes;
        words_ = 0;
        for (std::size_t at = 1; at < rest_.size(); ++at) {
            words_ +=
                static_cast<int>(is_blank(rest_[at])) & static_cast<int>(!is_blank(rest_[at - 1]));
        }
    }

    /// The offsets are read here, so that they are all known before any target is.
    void place(const Piece& piece) override {
        next_ = body_.placed;
        body_.placed += words_;
        end_ = body_.placed;
        for (; next_ < std::min(end_, body_.vertices); ++next_) {
            const std::string_view word = take_word(rest_);
            if (!body_.offsets.add(word_value(word).value_or(UINT64_MAX))) {
                input_.fail(line_of(word, piece),
                            fmt::format("{} cannot be the next offset; {}", shown(word),
                                        body_.offsets.allowed()));
            }
        }
    }

    void read(const Piece& piece) override {
        if (next_ == end_) return;
        std::size_t owner = body_.offsets.owner(next_ - body_.vertices);
        for (; next_ < std::min(end_, body_.vertices + body_.arcs); ++next_) {
            const std::string_view word = take_word(rest_);
            const std::uint64_t target = word_value(word).value_or(UINT64_MAX);
            if (target >= body_.vertices)
                refuse_id(input_, line_of(word, piece), word, 0, body_.vertices);
            owner = body_.offsets.owner(next_ - body_.vertices, owner);
            batch_.add(owner, target);
        }
        batch_.flush();
        for (; next_ < std::min(end_, body_.numbers); ++next_) {
            const std::string_view word = take_word(rest_);
            if (!parse_real(word)) input_.fail(line_of(word, piece), shown(word) + " is no weight");
        }
    }

private:
    static std::uint64_t line_of(std::string_view word, const Piece& piece) {
        return piece.line + std::count(piece.bytes.data(), word.data(), '\n');
    }

    const Input& input_;
    AdjacencyBody& body_;
    Batch batch_;
    std::string_view rest_;
    std::uint64_t words_ = 0;
    std::uint64_t next_ = 0;  ///< of the file's numbers
    std::uint64_t end_ = 0;
};

/// Leaves the input on the word's line.
std::string take_header_word(Input& input) {
    io::Source& source = input.source();
    while (!source.peek(1).empty() && is_blank(source.peek(1).front())) input.take(1);
    std::string_view ahead = source.peek(256);
    return input.take(take_word(ahead).size());
}

}  // namespace

bool is_adjacency_banner(std::string_view line) {
    const std::string_view word = take_word(line);
    return word == plain_banner || word == weighted_banner;
}

VerticesRead read_adjacency(Input& input, Sink& sink) {
    input.skip_comments(comment_marks);
    const std::string banner = take_header_word(input);
    if (!is_adjacency_banner(banner)) {
        input.fail(input.line(), fmt::format("{} is neither {} nor {}", shown(banner), plain_banner,
                                             weighted_banner));
    }
    std::string word = take_header_word(input);
    const std::uint64_t vertices = declared_vertices(input, input.line(), word);
    require_bytes(input, input.line(), vertices, 2 * vertices);
    word = take_header_word(input);
    const std::uint64_t header_line = input.line();
    const std::uint64_t arcs = declared_edges(input, header_line, word);

    const bool is_weighted = banner == weighted_banner;
    AdjacencyBody body{.vertices = vertices,
                       .arcs = arcs,
                       .numbers = vertices + (is_weighted ? 2 : 1) * arcs,
                       .offsets = Offsets(arcs)};
    if (input.source().size()) body.offsets.reserve(vertices);
    const FileEnd end = read_pieces(input, {.cut = Cut::at_words}, [&] {
        return std::make_unique<AdjacencyReader>(input, body, sink);
    });
    if (body.placed != body.numbers) {
        refuse_count(input, header_line, std::max(end.line, header_line),
                     is_weighted ? "offsets, targets and weights" : "offsets and targets",
                     body.numbers, body.placed);
    }
    return numbered_vertices(vertices, 0);
}

}  // namespace whorl::graphs

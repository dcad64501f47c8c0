#include "graphs/formats.h"

#include <fmt/format.h>

#include "graphs/numbers.h"
#include "graphs/vertices.h"

namespace whorl::graphs {
namespace {

std::uint64_t declared_count(const Input& input, std::uint64_t line, std::string_view word,
                             std::string_view what, std::uint64_t most) {
    const auto count = whole_number(word);
    if (!count) {
        input.fail(line, fmt::format("the header has {} for the number of {}",
                                     word.empty() ? "nothing" : shown(word), what));
    }
    if (*count > most) {
        input.fail(line, fmt::format("the header claims {} {}; at most {} are allowed", shown(word),
                                     what, most));
    }
    return *count;
}

}  // namespace

std::uint64_t declared_vertices(const Input& input, std::uint64_t line, std::string_view word) {
    return declared_count(input, line, word, "vertices", most_vertices);
}

std::uint64_t declared_edges(const Input& input, std::uint64_t line, std::string_view word) {
    return declared_count(input, line, word, "edges", most_edges);
}

void require_bytes(const Input& input, std::uint64_t line, std::uint64_t vertices,
                   std::uint64_t bytes) {
    const auto size = input.source().size();
    if (!size || *size >= input.offset() + bytes) return;
    input.fail(line, fmt::format("the header claims {} vertices, too many for a file of {} bytes; "
                                 "it is truncated, or the header is wrong",
                                 vertices, *size));
}

void refuse_id(const Input& input, std::uint64_t line, std::string_view word, std::uint64_t first,
               std::uint64_t count) {
    const std::string allowed =
        count == 0 ? "no vertices" : fmt::format("ids from {} to {}", first, first + count - 1);
    const std::string_view fault =
        canonical_integer(word) ? "is out of range" : "is not an integer";
    input.fail(line,
               fmt::format("the id {} {}; the header allows {}", shown(word), fault, allowed));
}

void refuse_count(const Input& input, std::uint64_t header_line, std::uint64_t last_line,
                  std::string_view what, std::uint64_t declared, std::uint64_t found) {
    if (found > declared) {
        input.fail(header_line, fmt::format("the header calls for {} {}, but the file has {}",
                                            declared, what, found));
    }
    input.fail(last_line, fmt::format("the file ends after {} of the {} {} that line {} calls for; "
                                      "it is truncated, or the header is wrong",
                                      found, declared, what, header_line));
}

}  // namespace whorl::graphs

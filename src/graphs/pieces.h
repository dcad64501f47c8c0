// Shares the body of a file among threads, piece by piece.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "graphs/input.h"

namespace whorl::graphs {

/// Where a piece may end.
enum class Cut { at_lines, at_words, at_eight_bytes };

struct Cutting {
    Cut cut = Cut::at_lines;
    std::size_t longest = longest_row;  ///< line or word
    char quoted_between = '\0';         ///< if set, fields between these may quote a newline
};

struct Piece {
    /// Followed by `scan_padding` bytes. Lines end with a newline, whatever the file has.
    std::string_view bytes;
    std::uint64_t offset = 0;
    std::uint64_t line = 0;
    bool lacked_newline = false;  ///< whether its last line had none in the file
};

/// One thread's work. Each of its pieces goes through the three steps.
class PieceReader {
public:
    virtual ~PieceReader() = default;

    virtual void survey(const Piece& /*piece*/) {}
    /// Called for one piece at a time, in the file's order. It should be brief.
    virtual void place(const Piece& /*piece*/) {}
    virtual void read(const Piece& piece) = 0;
};

struct FileEnd {
    std::uint64_t offset = 0;
    std::uint64_t line = 0;  ///< the last
};

/// Reads all the rest of `input`. If steps throw, so does this: what the earliest piece threw.
FileEnd read_pieces(Input& input, const Cutting& cutting,
                    const std::function<std::unique_ptr<PieceReader>()>& make_reader);

}  // namespace whorl::graphs

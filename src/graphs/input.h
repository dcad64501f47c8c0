#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "graphs/reader.h"

namespace whorl::graphs {

/// No line of a header or a table is longer.
inline constexpr std::size_t longest_row = std::size_t{16} << 20;

/// A text's next lines, each ended by a newline.
struct Sample {
    std::string text;
    bool is_all = false;  ///< whether the file ends with them
};

/// A source whose head one thread reads. It knows where it is, and words the messages.
class Input {
public:
    Input(io::Source& source, const ReadOptions& options) : source_(source), options_(options) {}

    [[nodiscard]] io::Source& source() const { return source_; }
    [[nodiscard]] const ReadOptions& options() const { return options_; }
    /// Of the next byte.
    [[nodiscard]] std::uint64_t offset() const { return offset_; }
    [[nodiscard]] std::uint64_t line() const { return line_; }
    /// A newline, or in a file that has none a carriage return.
    [[nodiscard]] char line_end() const { return line_end_; }

    /// The next bytes; fewer only at the end.
    std::string take(std::size_t count);

    /// Passes a byte-order mark and blank lines, and refuses what is not text.
    void begin_text();
    /// The first bytes of the next line, less leading blanks.
    std::string_view line_start();
    /// Without its line end. Empty at the end of the file.
    std::string take_line();
    /// Passes blank lines and those that start with one of `marks`, but no banner.
    void skip_comments(std::string_view marks);
    /// The last comment that was passed, without its mark.
    [[nodiscard]] const std::string& last_comment() const { return last_comment_; }
    Sample sample();

    /// Goes at the end of every later failure's message.
    void set_hint(std::string hint) { hint_ = std::move(hint); }
    void warn(std::uint64_t line, std::string_view message) const;
    [[noreturn]] void fail(std::string_view message) const;
    [[noreturn]] void fail(std::uint64_t line, std::string_view message) const;
    [[noreturn]] void fail_at_offset(std::uint64_t offset, std::string_view message) const;

private:
    io::Source& source_;
    const ReadOptions& options_;
    std::uint64_t offset_ = 0;
    std::uint64_t line_ = 1;
    char line_end_ = '\n';
    std::string last_comment_;
    std::string hint_;
};

bool is_matrix_market_banner(std::string_view line);

/// A part of a file, in quotes and fit for a message: short, and without control characters.
std::string shown(std::string_view text);

}  // namespace whorl::graphs

#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "core/text.h"
#include "io/source.h"

namespace whorl::network {

/// A text file, line by line, as words between blanks, commas, semicolons and quotes. Empty lines
/// and comments after `#` or `//` are passed over. Every failure throws InputError.
class WordLines {
public:
    static constexpr std::size_t longest_line = std::size_t{1} << 20;

    explicit WordLines(const std::filesystem::path& path);

    /// Moves to the next line that has words, if there is one.
    bool next();

    [[nodiscard]] const std::vector<std::string_view>& words() const { return words_; }
    [[nodiscard]] const Position& where() const { return where_; }

    /// The word at `place`, which is the `meaning` of the line.
    [[nodiscard]] std::int64_t integer(std::size_t place, std::string_view meaning,
                                       std::int64_t least, std::int64_t most) const;
    [[noreturn]] void refuse(std::string_view cause) const;

private:
    bool read_line(std::string_view& line);

    io::Source source_;
    Position where_;
    std::string buffer_;
    std::size_t start_ = 0;  ///< of what has not been read
    bool has_ended_ = false;
    std::vector<std::string_view> words_;
};

}  // namespace whorl::network

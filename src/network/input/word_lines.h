#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "core/text.h"
#include "io/lines.h"

namespace whorl::network {

/// A text file, line by line, as words between blanks, commas, semicolons and quotes. Empty lines
/// and comments after `#` or `//` are passed over. Every failure throws InputError.
class WordLines {
public:
    explicit WordLines(const std::filesystem::path& path) : source_(path) {}

    /// Moves to the next line that has words, if there is one.
    bool next();

    [[nodiscard]] const std::vector<std::string_view>& words() const { return words_; }
    [[nodiscard]] const Position& where() const { return lines_.where(); }

    /// The word at `place`, which is the `meaning` of the line.
    [[nodiscard]] std::int64_t integer(std::size_t place, std::string_view meaning,
                                       std::int64_t least, std::int64_t most) const;
    [[noreturn]] void refuse(std::string_view cause) const { lines_.refuse(cause); }

private:
    io::Source source_;
    io::Lines lines_{source_};
    std::vector<std::string_view> words_;
};

}  // namespace whorl::network

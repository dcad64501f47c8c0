// Places in what the user wrote, and errors that show them.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace whorl::expr {

struct Source {
    std::string name, text;
    bool is_file = true;  ///< else an argument, which has no lines to count
};

/// Bytes of a source.
struct Place {
    /// All of an argument.
    static Place of_argument(std::string name, std::string text);

    [[nodiscard]] std::string_view text() const {
        return std::string_view(source->text).substr(begin, end - begin);
    }
    [[nodiscard]] Place through(const Place& last) const { return {source, begin, last.end}; }

    std::shared_ptr<const Source> source;
    std::size_t begin = 0, end = 0;
};

/// `FILE:LINE: message`, then the line, then a mark under the place.
std::string shown(const Place& place, std::string_view message);

/// Throws that as an InputError.
[[noreturn]] void refuse(const Place& place, std::string_view message);

/// Whether this byte of UTF-8 begins a character.
constexpr bool begins_character(char byte) { return (byte & 0xC0) != 0x80; }

}  // namespace whorl::expr

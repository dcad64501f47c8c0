// The careful way to take a line apart. See scan.h for the quick one.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace whorl::graphs {

inline constexpr std::string_view comment_marks = "#%";
/// As a separator it stands for any run of blanks and tabs.
inline constexpr char any_blanks = ' ';
/// Stands for a newline within quotes, so that a row is one line.
inline constexpr char hidden_newline = '\v';

inline bool is_blank(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
}

inline bool is_control(char letter) {
    return static_cast<unsigned char>(letter) < ' ' && letter != '\t';
}

/// Drops the next word and the blanks before it from `text`. Empty if there is none.
inline std::string_view take_word(std::string_view& text) {
    std::size_t begin = 0;
    while (begin < text.size() && is_blank(text[begin])) ++begin;
    std::size_t end = begin;
    while (end < text.size() && !is_blank(text[end])) ++end;
    const std::string_view word = text.substr(begin, end - begin);
    text.remove_prefix(end);
    return word;
}

std::vector<std::string_view> words_of(std::string_view line);

bool is_comment(std::string_view line);

/// Whether it is what R, pandas, a database or a spreadsheet writes where there is no value.
bool marks_missing(std::string_view field);

/// `text` starts with a row.
void hide_quoted_newlines(std::span<char> text, char separator);

/// The fields of a table's row, without their quotes and the blanks around them.
class Fields {
public:
    explicit Fields(char separator) : separator_(separator) {}

    /// Returns what is wrong with the row, if anything. The fields last as long as `row`.
    std::string_view split(std::string_view row);

    [[nodiscard]] std::size_t size() const { return fields_.size(); }
    /// The size without the empty fields at the end.
    [[nodiscard]] std::size_t filled() const;
    /// Empty past the end.
    std::string_view operator[](std::size_t column) const {
        return column < size() ? fields_[column] : std::string_view();
    }

private:
    std::string_view take_quoted(std::string_view& rest, char separator);
    std::string_view take_bare(std::string_view& rest, char separator);

    char separator_;
    std::vector<std::string_view> fields_;
    std::string unquoted_;
};

}  // namespace whorl::graphs

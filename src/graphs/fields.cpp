#include "graphs/fields.h"

#include <algorithm>
#include <array>

namespace whorl::graphs {
namespace {

bool ends_field(char letter, char separator) {
    return letter == separator || (separator == any_blanks && letter == '\t');
}

/// Whether it is a blank to be dropped, as opposed to a tab that ends an empty field.
bool is_padding(char letter, char separator) {
    return is_blank(letter) && (letter != separator || separator == any_blanks);
}

void skip_padding(std::string_view& text, char separator) {
    while (!text.empty() && is_padding(text.front(), separator)) text.remove_prefix(1);
}

std::string_view without_trailing_blanks(std::string_view text) {
    constexpr std::string_view no_break_space = "\xC2\xA0";
    while (!text.empty()) {
        if (is_blank(text.back())) {
            text.remove_suffix(1);
        } else if (text.ends_with(no_break_space)) {
            text.remove_suffix(no_break_space.size());
        } else {
            break;
        }
    }
    return text;
}

/// Where the quote that closes a field is, given the one that opens it.
std::size_t closing_quote(std::string_view text, std::size_t opening) {
    std::size_t at = text.find('"', opening + 1);
    while (at != std::string_view::npos && text.substr(at).starts_with("\"\"")) {
        at = text.find('"', at + 2);
    }
    return at;
}

}  // namespace

std::vector<std::string_view> words_of(std::string_view line) {
    std::vector<std::string_view> words;
    for (auto word = take_word(line); !word.empty(); word = take_word(line)) words.push_back(word);
    return words;
}

bool is_comment(std::string_view line) {
    skip_padding(line, any_blanks);
    return !line.empty() && comment_marks.find(line.front()) != std::string_view::npos;
}

bool marks_missing(std::string_view field) {
    constexpr std::array<std::string_view, 14> marks{"NA",    "N/A",     "<NA>",   "NaN",    "nan",
                                                     "NULL",  "null",    "None",   "\\N",    "#N/A",
                                                     "#REF!", "#VALUE!", "#NAME?", "#DIV/0!"};
    return std::ranges::count(marks, field) > 0;
}

void hide_quoted_newlines(std::span<char> text, char separator) {
    const std::string_view view(text.data(), text.size());
    bool starts_row = true;
    bool starts_field = true;
    for (std::size_t at = 0; at < view.size(); ++at) {
        if (starts_row && is_comment(view.substr(at, 1))) {
            at = std::min(view.find('\n', at), view.size() - 1);
        } else if (starts_field && view[at] == '"') {
            const std::size_t end = std::min(closing_quote(view, at), view.size());
            std::ranges::replace(text.subspan(at, end - at), '\n', hidden_newline);
            at = std::min(end, view.size() - 1);
        }
        const char letter = view[at];
        starts_row = letter == '\n' || (starts_row && is_blank(letter));
        starts_field = starts_row || letter == separator || (starts_field && is_blank(letter));
    }
}

std::string_view Fields::split(std::string_view row) {
    fields_.clear();
    unquoted_.clear();
    unquoted_.reserve(row.size());  // so that it never moves
    // An editor may have turned the tabs of some rows into blanks.
    const bool lacks_tabs =
        separator_ == '\t' && without_trailing_blanks(row).find('\t') == std::string_view::npos;
    const char separator = lacks_tabs ? any_blanks : separator_;
    while (true) {
        skip_padding(row, separator);
        if (separator == any_blanks) {
            // After the ids: a remark, or the attributes that NetworkX writes.
            const bool is_tail = size() >= 2 && (row.starts_with('#') || row.starts_with('{'));
            if (row.empty() || is_tail) return {};
        }
        const std::string_view fault =
            row.starts_with('"') ? take_quoted(row, separator) : take_bare(row, separator);
        if (!fault.empty() || row.empty()) return fault;
        row.remove_prefix(1);
    }
}

std::size_t Fields::filled() const {
    std::size_t count = size();
    while (count > 0 && fields_[count - 1].empty()) --count;
    return count;
}

std::string_view Fields::take_quoted(std::string_view& rest, char separator) {
    const std::size_t end = closing_quote(rest, 0);
    if (end == std::string_view::npos) return "a quote is not closed";
    const std::size_t begin = unquoted_.size();
    for (std::size_t at = 1; at < end; at += rest[at] == '"' ? 2 : 1) {
        unquoted_ += rest[at] == hidden_newline ? '\n' : rest[at];
    }
    fields_.push_back(std::string_view(unquoted_).substr(begin));
    rest.remove_prefix(end + 1);
    while (!rest.empty() && !ends_field(rest.front(), separator)) {
        if (!is_blank(rest.front())) {
            return "text follows a closing quote; a quote within quotes is written twice";
        }
        rest.remove_prefix(1);
    }
    return {};
}

std::string_view Fields::take_bare(std::string_view& rest, char separator) {
    std::size_t end = 0;
    while (end < rest.size() && !ends_field(rest[end], separator)) ++end;
    const std::string_view field = without_trailing_blanks(rest.substr(0, end));
    rest.remove_prefix(end);
    if (!field.empty() || separator != any_blanks) fields_.push_back(field);
    if (std::ranges::none_of(field, is_control)) return {};
    return field.find('\r') != std::string_view::npos
               ? "a carriage return within the line; all lines must end alike"
               : "a control character; the file is damaged or is not text";
}

}  // namespace whorl::graphs

#include "hydro/deck_words.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/error.h"
#include "core/text.h"

namespace whorl::hydro {
namespace {

/// What editors and web pages put in place of a blank or a minus.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> lookalikes{
    {{"\u00a0", " "}, {"\u202f", " "}, {"\ufeff", " "}, {"\u2212", "-"}}};

bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

/// In lower case and without its comment, its lookalikes or its last blanks.
std::string plain_line(std::string_view written) {
    std::string line = lower_case(written.substr(0, written.find_first_of("!;")));
    for (const auto& [from, to] : lookalikes) {
        for (auto at = line.find(from); at != std::string::npos; at = line.find(from, at)) {
            line.replace(at, from.size(), to);
        }
    }
    while (!line.empty() && is_blank(line.back())) line.pop_back();
    return line;
}

/// A comma between digits stays in its word, so that `2,5` is refused and not read as 2.
bool separates(std::string_view line, std::size_t at) {
    if (line[at] != ',') return is_blank(line[at]) || line[at] == '=';
    return at == 0 || at + 1 == line.size() || !is_digit(line[at - 1]) || !is_digit(line[at + 1]);
}

void check_word(const Word& word, const Input& input) {
    const Position where{input.name, word.line};
    const auto odd = std::ranges::find_if_not(word.text, is_ascii);
    if (odd != word.text.end()) {
        const std::string before(word.text.begin(), odd);
        throw InputError(located(
            where, fmt::format("a character{} is not ASCII, perhaps a typographic dash or quote; "
                               "only a comment may hold one",
                               before.empty() ? "" : fmt::format(" after '{}'", before))));
    }
    if (word.starts_line && word.text.starts_with('*')) {
        throw InputError(located(
            where,
            fmt::format("{} lies inside the *clover block; only *endclover may", word.text)));
    }
}

auto is_marker(std::string_view marker) {
    return [marker](const Word& word) { return word.starts_line && word.text == marker; };
}

}  // namespace

std::vector<std::string_view> split_lines(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
        lines.push_back(text.substr(0, end));
        text.remove_prefix(end);
        if (text.starts_with('\r')) text.remove_prefix(1);
        if (text.starts_with('\n')) text.remove_prefix(1);
    }
    return lines;
}

std::vector<Word> split_words(std::string_view text) {
    std::vector<Word> words;
    int number = 0;
    bool starts_line = true;
    for (const std::string_view written : split_lines(text)) {
        ++number;
        std::string line = plain_line(written);
        if (line.empty()) continue;
        const bool continues = line.ends_with('\\');
        if (continues) line.pop_back();
        for (std::size_t at = 0; at < line.size(); ++at) {
            if (separates(line, at)) {
                if (line[at] == '=' && !words.empty()) words.back().assigns = true;
            } else if (at > 0 && !separates(line, at - 1)) {
                words.back().text += line[at];
            } else {
                // A marker such as `*endclover` is one even after a stray `\`.
                const bool marker =
                    line[at] == '*' && (words.empty() || words.back().line < number);
                words.push_back({{line[at]}, number, std::exchange(starts_line, false) || marker});
            }
        }
        starts_line = !continues;
    }
    return words;
}

Block find_block(const Input& input) {
    std::vector<Word> words = split_words(input.text);
    const auto marker = std::ranges::find_if(words, is_marker("*clover"));
    if (marker == words.end()) {
        throw InputError(located({input.name, words.empty() ? 1 : words.front().line},
                                 "no line begins with *clover; a deck's keys lie between a line "
                                 "*clover and a line *endclover"));
    }
    const auto begin =
        std::find_if(marker + 1, words.end(), [](const Word& word) { return word.starts_line; });
    const auto end = std::find_if(begin, words.end(), is_marker("*endclover"));

    std::vector<Word> inside(begin, end);
    for (const Word& word : inside) check_word(word, input);
    words.erase(begin, end);
    return {.inside = std::move(inside), .outside = std::move(words)};
}

}  // namespace whorl::hydro

#include "grains/script/lines.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/text.h"
#include "grains/fault.h"

namespace whorl::grains {
namespace {

constexpr std::string_view triple_quote = R"(""")";
constexpr std::size_t nowhere = std::string_view::npos;

constexpr bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

/// The quote that `text` begins with, if any.
std::string_view opening_quote(std::string_view text) {
    if (text.starts_with(triple_quote)) return triple_quote;
    return text.substr(0, text.starts_with('"') || text.starts_with('\'') ? 1 : 0);
}

/// The first `wanted` that is not in quotes.
std::size_t find_unquoted(std::string_view text, char wanted) {
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == wanted) return at;
        const std::string_view quote = opening_quote(text.substr(at));
        if (quote.empty()) continue;
        at = text.find(quote, at + quote.size());
        if (at == nowhere) break;
        at += quote.size() - 1;
    }
    return nowhere;
}

bool has_odd_triple_quotes(std::string_view text) {
    bool is_odd = false;
    for (std::size_t at = 0; (at = text.find(triple_quote, at)) != nowhere;
         at += triple_quote.size()) {
        is_odd = !is_odd;
    }
    return is_odd;
}

/// `text` begins with the opening one.
std::size_t closing_parenthesis(std::string_view text) {
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '(') ++depth;
        if (text[at] == ')' && --depth == 0) return at;
    }
    return nowhere;
}

}  // namespace

std::string in_plain_ascii(std::string_view line) {
    using Pair = std::pair<std::string_view, std::string_view>;
    static constexpr auto stand_ins = std::to_array<Pair>({{"\u00a0", " "},
                                                           {"\u2002", " "},
                                                           {"\u2003", " "},
                                                           {"\u2009", " "},
                                                           {"\u202f", " "},
                                                           {"\u3000", " "},
                                                           {"\u200b", ""},
                                                           {"\ufeff", ""},
                                                           {"\u2212", "-"},
                                                           {"\u2018", "'"},
                                                           {"\u2019", "'"},
                                                           {"\u201c", "\""},
                                                           {"\u201d", "\""}});
    std::string plain(line);
    if (std::ranges::all_of(line, [](unsigned char c) { return c < 0x80; })) return plain;
    for (plain.clear(); !line.empty();) {
        const auto* found = std::ranges::find_if(
            stand_ins, [&](const Pair& p) { return line.starts_with(p.first); });
        const Pair pair =
            found == stand_ins.end() ? Pair(line.substr(0, 1), line.substr(0, 1)) : *found;
        plain += pair.second;
        line.remove_prefix(pair.first.size());
    }
    return plain;
}

std::vector<Line> logical_lines(const std::string& name, std::string_view text) {
    std::vector<Line> lines;
    bool goes_on = false;
    bool is_quoted = false;
    for (int number = 1; !text.empty(); ++number) {
        if (!goes_on) lines.push_back({{}, {name, number}});
        std::string piece = in_plain_ascii(take_first_line(text));
        is_quoted = is_quoted != has_odd_triple_quotes(piece);
        goes_on = trimmed(piece).ends_with('&');
        if (goes_on) {
            piece.resize(piece.rfind('&'));
        } else if (is_quoted) {
            piece += '\n';
            goes_on = true;
        }
        lines.back().text += piece;
    }
    if (is_quoted) throw InputError(located(lines.back().where, "a triple quote is left open"));
    return lines;
}

std::string_view without_comment(std::string_view line) {
    return line.substr(0, find_unquoted(line, '#'));
}

std::string_view before_substitution(std::string_view line) {
    return line.substr(0, find_unquoted(line, '$'));
}

std::string substituted(std::string_view line, const Substitutes& substitutes) {
    std::string result;
    for (;;) {
        const std::size_t dollar = find_unquoted(line, '$');
        result += line.substr(0, dollar);
        if (result.size() > longest_line) fault("a line may have {} letters at most", longest_line);
        if (dollar == nowhere) return result;
        line.remove_prefix(dollar + 1);
        std::size_t last = line.empty() || is_blank(line.front()) ? nowhere : 0;
        if (line.starts_with('{')) last = line.find('}');
        if (line.starts_with('(')) last = closing_parenthesis(line);
        if (last == nowhere)
            fault("a $ must begin $x, ${{name}} or $(formula), closed on its line");
        const std::string inner(last == 0 ? line.substr(0, 1) : line.substr(1, last - 1));
        result += line.starts_with('(') ? substitutes.formula(inner) : substitutes.variable(inner);
        line.remove_prefix(last + 1);
    }
}

std::vector<std::string> words_of(std::string_view line) {
    std::vector<std::string> words;
    for (;;) {
        line = {std::ranges::find_if_not(line, is_blank), line.end()};
        if (line.empty()) return words;
        const std::string_view quote = opening_quote(line);
        line.remove_prefix(quote.size());
        const std::size_t end =
            quote.empty() ? std::ranges::find_if(line, is_blank) - line.begin() : line.find(quote);
        if (end == nowhere) fault("the quote {} is left open", quote);
        words.emplace_back(line.substr(0, end));
        line.remove_prefix(end + quote.size());
        if (!line.empty() && !is_blank(line.front())) fault("a blank must follow a closing quote");
    }
}

std::vector<std::string_view> blank_separated(std::string_view text) {
    std::vector<std::string_view> words;
    words.reserve(16);
    for (const auto* at = text.begin();
         (at = std::find_if_not(at, text.end(), is_blank)) != text.end();) {
        const auto* end = std::find_if(at, text.end(), is_blank);
        words.emplace_back(std::exchange(at, end), end);
    }
    return words;
}

}  // namespace whorl::grains

#include "expr/syntax.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>
#include <optional>
#include <utility>

#include "core/text.h"

namespace whorl::expr {
namespace {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}
constexpr bool is_in_word(char c) { return is_letter(c) || is_digit(c); }

/// The longer come first.
constexpr auto signs =
    std::to_array<std::string_view>({"**", "<=", ">=", "==", "!=", "+", "-", "*", "/", "^", "<",
                                     ">", "(", ")", "[", "]", ",", "."});
constexpr auto keywords = std::to_array<std::string_view>({"and", "or", "not"});

/// What other languages, and text that was pasted from a paper, have in the place of our signs.
constexpr auto strangers =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"&", "and"},
                                                                  {"|", "or, or abs(...)"},
                                                                  {"!", "not"},
                                                                  {"=", "== to compare"},
                                                                  {"%", "mod(a, b)"},
                                                                  {"?", "if(condition, a, b)"},
                                                                  {"\u2212", "-"},
                                                                  {"\u2013", "-"},
                                                                  {"\u00D7", "* or cross(a, b)"},
                                                                  {"\u00B7", "* or dot(a, b)"},
                                                                  {"\u00B2", "^2"},
                                                                  {"\u03C0", "pi"},
                                                                  {"\u2207", "grad, div or curl"}});

struct Token {
    enum class Kind { number, name, sign, end };

    Kind kind = Kind::end;
    std::string_view text{};
    Place place{};
};

class Lexer {
public:
    Lexer(std::string_view text, const Place& place) : text_(text), place_(place) {
        // An escape is longer than what it stands for, and mostly that is a blank.
        const std::string_view written = place.text();
        std::size_t at = 0;
        for (const char c : text) {
            const bool is_blank = c == '\n' || c == '\t' || c == '\r';
            const std::size_t found = is_blank ? std::string_view::npos : written.find(c, at);
            offsets_.push_back(place.begin + (found == std::string_view::npos ? at : found));
            if (found != std::string_view::npos) at = found + 1;
        }
        offsets_.push_back(place.begin + (text.empty() ? written.size() / 2 : at));
    }

    Token next() {
        skip_blanks();
        const std::size_t begin = at_;
        const Token::Kind kind = scan();
        return {kind, text_.substr(begin, at_ - begin), since(begin)};
    }

private:
    [[nodiscard]] char peek(std::size_t ahead = 0) const {
        return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
    }
    [[nodiscard]] Place since(std::size_t begin) const {
        return {place_.source, offsets_[begin],
                at_ > begin ? offsets_[at_ - 1] + 1 : offsets_[begin]};
    }

    void skip_blanks() {
        constexpr std::string_view no_break_space = "\u00A0";
        for (;;) {
            at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
            if (peek() == '#') {
                at_ = std::min(text_.find('\n', at_), text_.size());
            } else if (text_.substr(at_).starts_with(no_break_space)) {
                at_ += no_break_space.size();
            } else {
                return;
            }
        }
    }

    void scan_number() {
        while (is_digit(peek()) || peek() == '.') ++at_;
        const std::size_t sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
        if ((peek() != 'e' && peek() != 'E') || !is_digit(peek(1 + sign))) return;
        at_ += 1 + sign;
        while (is_digit(peek())) ++at_;
    }

    Token::Kind scan() {
        if (at_ == text_.size()) return Token::Kind::end;
        const std::size_t begin = at_;
        if (is_digit(peek()) || (peek() == '.' && is_digit(peek(1)))) {
            scan_number();
            return Token::Kind::number;
        }
        if (is_letter(peek())) {
            while (is_in_word(peek())) ++at_;
            return is_name(text_.substr(begin, at_ - begin)) ? Token::Kind::name
                                                             : Token::Kind::sign;
        }
        for (const std::string_view sign : signs) {
            if (!text_.substr(at_).starts_with(sign)) continue;
            at_ += sign.size();
            return Token::Kind::sign;
        }
        for (++at_; !begins_character(peek());) ++at_;
        for (const auto& [stranger, ours] : strangers) {
            if (stranger == text_.substr(begin, at_ - begin))
                refuse(since(begin),
                       fmt::format("a formula cannot have {}; write {}", stranger, ours));
        }
        refuse(since(begin),
               "a formula cannot have this character; names are of A to Z, a to z, digits and _");
    }

    std::string_view text_;
    Place place_;
    std::vector<std::size_t> offsets_;  ///< in the source, of each byte and of the end
    std::size_t at_ = 0;
};

// NOLINTBEGIN(misc-no-recursion): `nested` limits the depth
class Parser {
public:
    Parser(std::string_view text, const Place& place)
        : lexer_(text, place), ahead_(lexer_.next()) {}

    Formula formula() && {
        disjunction();
        if (ahead_.kind != Token::Kind::end) refuse_ahead("an operator, or the formula's end");
        return {std::move(terms_)};
    }

private:
    using Rule = void (Parser::*)();

    Token take() { return std::exchange(ahead_, lexer_.next()); }

    std::optional<Token> take_any(std::initializer_list<std::string_view> wanted) {
        if (std::ranges::count(wanted, ahead_.text) == 0) return std::nullopt;
        return take();
    }

    [[noreturn]] void refuse_ahead(std::string_view wanted) const {
        refuse(ahead_.place,
               ahead_.kind == Token::Kind::end
                   ? fmt::format("the formula ends where it needs {}", wanted)
                   : fmt::format("{} stands in the place of {}", ahead_.text, wanted));
    }

    [[nodiscard]] Place last() const { return terms_.back().whole; }

    void call(const Token& sign, int count, const Place& whole) {
        const std::string name(sign.text == "**" ? "^" : sign.text);
        terms_.push_back({Term::Kind::call, name, 0, count, sign.place, whole});
    }

    void nested(Rule rule) {
        if (++depth_ > deepest_nesting) {
            refuse(ahead_.place,
                   fmt::format("a formula may be nested {} deep; name its parts", deepest_nesting));
        }
        (this->*rule)();
        --depth_;
    }

    void from_left(Rule part, std::initializer_list<std::string_view> wanted) {
        (this->*part)();
        while (const auto sign = take_any(wanted)) {
            const Place left = last();
            (this->*part)();
            call(*sign, 2, left.through(last()));
        }
    }

    void prefixed(Rule self, Rule part, std::initializer_list<std::string_view> wanted) {
        const auto sign = take_any(wanted);
        if (!sign) return (this->*part)();
        nested(self);
        call(*sign, 1, sign->place.through(last()));
    }

    void disjunction() { from_left(&Parser::conjunction, {"or"}); }
    void conjunction() { from_left(&Parser::negation, {"and"}); }
    void negation() { prefixed(&Parser::negation, &Parser::comparison, {"not"}); }
    void sum() { from_left(&Parser::product, {"+", "-"}); }
    void product() { from_left(&Parser::signed_power, {"*", "/"}); }
    void signed_power() { prefixed(&Parser::signed_power, &Parser::power, {"+", "-"}); }

    /// `a < b < c` is `a < b and b < c`.
    void comparison() {
        sum();
        const Place first = last();
        std::vector<Term> middle;
        while (const auto sign = take_any({"<", "<=", ">", ">=", "==", "!="})) {
            terms_.insert(terms_.end(), middle.begin(), middle.end());
            if (terms_.size() > longest_formula)
                refuse(sign->place, "too many comparisons in a row");
            const bool continues = !middle.empty();
            const auto start = std::ssize(terms_);
            sum();
            middle.assign(terms_.begin() + start, terms_.end());
            call(*sign, 2, first.through(last()));
            if (continues) call({Token::Kind::sign, "and", sign->place}, 2, last());
        }
    }

    void power() {
        operand();
        while (take_any({"."})) {
            if (ahead_.kind != Token::Kind::name) refuse_ahead("a component, such as x or xy");
            const Token name = take();
            terms_.push_back({Term::Kind::component, std::string(name.text), 0, 1, name.place,
                              last().through(name.place)});
        }
        if (ahead_.kind == Token::Kind::name || ahead_.kind == Token::Kind::number ||
            ahead_.text == "(")
            refuse(ahead_.place, "an operator is missing before this; a product needs its *");
        if (ahead_.text == "[") refuse(ahead_.place, "a component is picked by .x, .y or .z");
        if (const auto sign = take_any({"^", "**"})) {
            const Place base = last();
            nested(&Parser::signed_power);
            call(*sign, 2, base.through(last()));
        }
    }

    Place close(const Token& opening) {
        const std::string_view closing = opening.text == "(" ? ")" : "]";
        if (ahead_.kind == Token::Kind::end)
            refuse(opening.place, fmt::format("this {} has no {}", opening.text, closing));
        if (ahead_.text != closing) refuse_ahead(closing);
        return take().place;
    }

    void items(Term term, const Token& opening) {
        do {
            nested(&Parser::disjunction);
            ++term.count;
        } while (take_any({","}));
        term.whole = term.mark.through(close(opening));
        terms_.push_back(std::move(term));
    }

    void operand() {
        if (const auto opening = take_any({"("})) {
            nested(&Parser::disjunction);
            if (ahead_.text == ",")
                refuse(ahead_.place, "a vector is written [a, b], and a fraction 0.5");
            terms_.back().whole = opening->place.through(close(*opening));
        } else if (const auto bracket = take_any({"["})) {
            items({.kind = Term::Kind::list, .mark = bracket->place}, *bracket);
        } else if (ahead_.kind == Token::Kind::number) {
            const Token token = take();
            const std::optional<double> number = parse_real(token.text);
            if (!number) refuse(token.place, "this is no number");
            terms_.push_back(Formula::of_number(*number, token.place).terms.front());
        } else if (ahead_.kind == Token::Kind::name) {
            const Token name = take();
            Term term{Term::Kind::name, std::string(name.text), 0, 0, name.place, name.place};
            const auto parenthesis = take_any({"("});
            if (!parenthesis) return terms_.push_back(term);
            term.kind = Term::Kind::call;
            items(term, *parenthesis);
        } else {
            refuse_ahead("a number, a name or a bracket");
        }
    }

    Lexer lexer_;
    Token ahead_;
    std::vector<Term> terms_;
    int depth_ = 0;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

Formula Formula::of_number(double number, const Place& place) {
    if (!std::isfinite(number)) refuse(place, "a number must be finite, and under 1.8e308");
    return {{{.number = number, .mark = place, .whole = place}}};
}

Formula Formula::of_list(const std::vector<Formula>& items, const Place& place) {
    Formula list;
    for (const Formula& item : items)
        list.terms.insert(list.terms.end(), item.terms.begin(), item.terms.end());
    list.terms.push_back({Term::Kind::list, {}, 0, static_cast<int>(items.size()), place, place});
    return list;
}

std::vector<Formula> Formula::items() const {
    if (terms.back().kind != Term::Kind::list) return {*this};
    std::vector<Formula> all;
    for (auto end = terms.end() - 1; end != terms.begin();) {
        auto begin = end;
        for (int lacking = 1; lacking > 0;) lacking += (--begin)->count - 1;
        all.push_back({{begin, std::exchange(end, begin)}});
    }
    std::ranges::reverse(all);
    return all;
}

Formula parse(std::string_view text, const Place& place) {
    if (text.size() > longest_formula)
        refuse(place, fmt::format("a formula may have {} bytes", longest_formula));
    return Parser(text, place).formula();
}

void require_name(const std::string& name, const Place& place) {
    constexpr std::size_t longest_name = 64;
    if (is_name(name) && name.size() <= longest_name) return;
    refuse(place, fmt::format("a name has up to {} of A to Z, a to z, digits and _, begins with "
                              "no digit, and is none of and, or, not",
                              longest_name));
}

bool is_name(std::string_view text) {
    return !text.empty() && is_letter(text.front()) && std::ranges::all_of(text, is_in_word) &&
           std::ranges::count(keywords, text) == 0;
}

}  // namespace whorl::expr

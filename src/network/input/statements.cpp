#include "network/input/statements.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/text.h"
#include "network/input/keys.h"

namespace whorl::network {
namespace {

/// Text that is copied from a page or a paper has no-break spaces.
std::string with_plain_spaces(std::string_view text) {
    constexpr std::string_view no_break = "\xC2\xA0";
    std::string plain;
    for (std::size_t at = text.find(no_break); at != std::string_view::npos;
         at = text.find(no_break)) {
        plain.append(text.substr(0, at)) += ' ';
        text.remove_prefix(at + no_break.size());
    }
    return plain.append(text);
}

class StatementScanner {
public:
    StatementScanner(std::string_view text, Position start)
        : rest_(text), here_(std::move(start)) {}

    std::vector<Statement> scan() {
        std::vector<Statement> statements;
        while (skip_space(), !rest_.empty()) {
            if (!accept(';')) statements.push_back(statement());
        }
        return statements;
    }

private:
    [[nodiscard]] bool at_comment() const {
        return rest_.starts_with("//") || rest_.starts_with('#');
    }
    [[nodiscard]] bool at_one_of(std::string_view letters) const {
        return !rest_.empty() && letters.find(rest_.front()) != std::string_view::npos;
    }

    std::string_view take(std::size_t count) {
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    bool accept(char letter) { return rest_.starts_with(letter) && !take(1).empty(); }

    /// Returns whether a line has ended.
    bool skip_space() {
        bool line_ended = false;
        while (at_comment() || at_one_of(" \t\r\n")) {
            if (at_comment()) {
                take(rest_.find_first_of("\r\n"));
                continue;
            }
            const char blank = take(1).front();
            if (blank == '\n' || (blank == '\r' && !rest_.starts_with('\n'))) {
                line_ended = true;
                if (here_.line > 0) ++here_.line;
            }
        }
        return line_ended;
    }

    Statement statement() {
        Statement next{.key = {}, .value = {}, .where = here_};
        next.key = take(rest_.find_first_of(" \t\r\n=;"));
        skip_space();
        if (next.key.empty() || !accept('=')) refuse(next, "a setting reads key = value;");
        skip_space();
        next.value = at_one_of("\"'") ? quoted_value(next) : plain_value(next);
        const bool line_ended = skip_space();
        if (rest_.starts_with('=')) refuse(next, "the value is missing");
        if (!accept(';') && !line_ended && !rest_.empty()) {
            refuse(next, "a value has no blanks, unless it is in quotes, and ends with ;");
        }
        return next;
    }

    std::string quoted_value(const Statement& within) {
        const char quote = take(1).front();
        std::string value(take(rest_.find_first_of(std::string{quote, '\r', '\n'})));
        if (!accept(quote)) refuse(within, "the quote is not closed");
        return value;
    }

    std::string plain_value(const Statement& within) {
        std::string value;
        std::string closers;
        while (!rest_.empty() && !at_one_of(";=") && !rest_.starts_with("//")) {
            if (closers.empty() && at_one_of(" \t\r\n")) break;
            const char letter = take(1).front();
            if (letter == '{' || letter == '(') closers += letter == '{' ? '}' : ')';
            if (letter == '}' || letter == ')') {
                if (!closers.ends_with(letter)) refuse(within, "the brackets do not match");
                closers.pop_back();
            }
            value += letter;
            if (!closers.empty()) skip_space_in_list(value, within);
        }
        if (!closers.empty()) refuse(within, "a bracket is not closed");
        if (value.empty()) refuse(within, "the value is missing");
        return value;
    }

    /// Joining `{1 2}` would make it twelve.
    void skip_space_in_list(std::string_view value, const Statement& within) {
        const std::size_t before = rest_.size();
        skip_space();
        const bool is_inside_entry = value.find_last_of("{(,") != value.size() - 1;
        if (rest_.size() != before && is_inside_entry && !rest_.empty() && !at_one_of(",});")) {
            refuse(within, "commas stand between the entries of a list");
        }
    }

    [[noreturn]] static void refuse(const Statement& within, std::string_view cause) {
        throw InputError(located(within.where, fmt::format("'{:.40}': {}", within.key, cause)));
    }

    std::string_view rest_;
    Position here_;
};

}  // namespace

std::vector<Statement> parse_statements(std::string_view text, const Position& start) {
    return StatementScanner(with_plain_spaces(text), start).scan();
}

bool sets_known_key(std::string_view text) {
    const std::string plain = with_plain_spaces(text);
    text = plain;
    for (std::size_t equals = text.find('='); equals != std::string_view::npos;
         equals = text.find('=')) {
        const std::string_view before = text.substr(0, equals);
        const std::string_view key = trimmed(before.substr(before.find_last_of(";\r\n") + 1));
        // One letter, such as k, tells nothing.
        if (key.size() > 2 && find_key(lower_case(key)) != nullptr) return true;
        text.remove_prefix(equals + 1);
    }
    return false;
}

}  // namespace whorl::network

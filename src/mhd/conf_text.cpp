#include "mhd/conf_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/text.h"

namespace whorl::mhd {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;
constexpr std::string_view key_letters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.";

bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

std::optional<double> parse_plain_or_fortran(std::string_view text) {
    std::string number = lower_case(trimmed(text));
    std::ranges::replace(number, 'd', 'e');
    return parse_real(number);
}

/// With one kind of line end, and blanks for the no-break spaces of text pasted from a web page.
std::string plain_text(std::string_view text) {
    std::string plain;
    for (std::size_t k = 0; k < text.size(); ++k) {
        const std::string_view pair = text.substr(k, 2);
        if (pair == "\xC2\xA0") {
            plain += ' ';
            ++k;
        } else if (pair != "\r\n") {
            plain += text[k] == '\r' ? '\n' : text[k];
        }
    }
    return plain;
}

/// The setting around the first `=` of `text`. Like Astaroth, it skips any words before the key.
struct Assignment {
    std::string_view key, value;
    bool key_stands_apart;  ///< from what comes before it
    bool blank_before_sign;
};

std::optional<Assignment> assignment_in(std::string_view text) {
    const std::size_t sign = text.find('=');
    if (sign == nowhere) return std::nullopt;
    const std::string_view before = trimmed(text.substr(0, sign));
    const std::size_t start = before.find_last_not_of(key_letters) + 1;
    if (start == before.size()) return std::nullopt;
    std::string_view value = trimmed(text.substr(sign + 1));
    if (value.ends_with(';') || value.ends_with(',')) value.remove_suffix(1);
    if (value.size() > 1 && value.starts_with('"') && value.ends_with('"')) {
        value = value.substr(1, value.size() - 2);
    }
    return Assignment{.key = before.substr(start),
                      .value = trimmed(value),
                      .key_stands_apart = start == 0 || is_blank(before[start - 1]),
                      .blank_before_sign = is_blank(text[sign - 1])};
}

/// `line` without its comments. `open_comment` is the start of a `/* */` that is under way.
std::string code_of(std::string_view line, const Position& where,
                    std::optional<Position>& open_comment) {
    // Astaroth skips whatever is no setting, so its users mark comments in many ways.
    if (!open_comment && trimmed(line).find_first_of("*%;") == 0) return {};
    std::string code;
    for (std::size_t k = 0; k < line.size(); ++k) {
        const std::string_view pair = line.substr(k, 2);
        if (pair == (open_comment ? "*/" : "/*")) {
            open_comment = open_comment ? std::nullopt : std::optional(where);
            code += ' ';
            ++k;
        } else if (!open_comment) {
            if (pair == "//" || line[k] == '#' || line[k] == '!') break;
            code += line[k];
        }
    }
    return code;
}

/// Past the `hostdefine` of a switch that was copied from Astaroth's sources.
std::string_view first_word(std::string_view code) {
    constexpr std::string_view directive = "hostdefine";
    code = trimmed(code);
    if (code.starts_with(directive)) code = trimmed(code.substr(directive.size()));
    return code.substr(0, code.find_first_not_of(key_letters));
}

/// Astaroth compares all that is left of a line, or between two commas, with three words.
bool is_true_but_misread(std::string_view meant, std::string_view read) {
    const bool is_true_word = Spelling::flag(meant) == true && !parse_integer(meant);
    return is_true_word && read != "T" && read != "True" && read != "true";
}

std::string trap_in(const Assignment& found, std::string_view line) {
    if (!found.key.starts_with("AC_")) return {};
    if (!found.blank_before_sign) {
        return fmt::format("Astaroth skips {} for want of a blank before its =; here it counts",
                           found.key);
    }
    const bool is_list = found.value.starts_with('{') && found.value.ends_with('}');
    const auto parts = is_list ? split(found.value.substr(1, found.value.size() - 2), ',')
                               : std::vector{found.value};
    for (const std::string_view part : parts) {
        const std::string_view item = trimmed(part);
        if (is_true_but_misread(item, is_list ? part : trimmed(line.substr(line.find('=') + 1)))) {
            return fmt::format(
                "Astaroth takes '{}' in {} for false, unless it is a bare T, True "
                "or true with no blank or comment; here it is true",
                item, found.key);
        }
        if (const auto number = Spelling::real(item); number && !parse_real(item)) {
            return fmt::format("Astaroth reads only the first part of {} = {}; here it is {}",
                               found.key, item, *number);
        }
    }
    return {};
}

}  // namespace

std::optional<double> Spelling::real(std::string_view text) {
    const std::size_t bar = text.find('/');
    const auto numerator = parse_plain_or_fortran(text.substr(0, bar));
    if (!numerator || bar == nowhere) return numerator;
    const auto denominator = parse_plain_or_fortran(text.substr(bar + 1));
    if (!denominator || *denominator == 0) return std::nullopt;
    return *numerator / *denominator;
}

std::optional<std::int64_t> Spelling::integer(std::string_view text) {
    if (const auto whole = parse_integer(text)) return whole;
    const auto number = real(text);
    if (!number || *number != std::trunc(*number) || std::abs(*number) > 0x1p62)
        return std::nullopt;
    return static_cast<std::int64_t>(*number);
}

std::optional<bool> Spelling::flag(std::string_view text) {
    if (const auto number = parse_integer(text)) return *number != 0;
    const std::string word = lower_case(text);
    if (word == "t" || word == "true" || word == ".true." || word == "on") return true;
    if (word == "f" || word == "false" || word == ".false." || word == "off") return false;
    return std::nullopt;
}

std::vector<std::string_view> items_of(std::string_view list) {
    if (list.starts_with('{') && list.ends_with('}')) list = list.substr(1, list.size() - 2);
    std::vector<std::string_view> items = split(list, ',');
    std::ranges::transform(items, items.begin(), trimmed);
    return items;
}

ConfText parse_conf(const std::string& name, std::string_view text) {
    std::string plain = plain_text(text);
    if (plain.ends_with('\n')) plain.pop_back();

    ConfText conf;
    Position where{name};
    for (const std::string_view line : split(plain, '\n')) {
        ++where.line;
        const auto setting = [&](std::string_view key, std::string_view value) {
            return Setting{std::string(key), std::string(value), where};
        };
        const std::string code = code_of(line, where, conf.open_comment);
        if (const auto found = assignment_in(code)) {
            conf.settings.push_back({setting(found->key, found->value), trap_in(*found, line)});
            continue;
        }
        if (const std::string_view word = first_word(code); !word.empty()) {
            conf.unfinished.push_back(setting(word, {}));
        }
        if (const auto hidden = assignment_in(line);
            hidden && hidden->key_stands_apart && hidden->blank_before_sign) {
            conf.commented.push_back(setting(hidden->key, hidden->value));
        }
    }
    conf.end = std::move(where);
    return conf;
}

}  // namespace whorl::mhd

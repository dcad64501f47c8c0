#include "grains/script/arguments.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "grains/script/formula.h"

namespace whorl::grains {

std::optional<std::int64_t> ScriptSpelling::integer(std::string_view text) {
    if (const auto number = parse_integer(text)) return number;
    const auto number = parse_real(text);
    if (!number || *number != std::floor(*number) || std::abs(*number) > 1e18) return std::nullopt;
    return static_cast<std::int64_t>(*number);
}

Arguments::Arguments(std::vector<std::string> words, Position where)
    : words_(std::move(words)), where_(std::move(where)) {}

std::string_view Arguments::peek() const { return is_done() ? std::string_view() : words_[next_]; }

bool Arguments::accept(std::string_view word) {
    if (is_done() || peek() != word) return false;
    ++next_;
    return true;
}

Setting Arguments::setting(std::string_view what) {
    if (is_done()) refuse(fmt::format("{} is missing", what));
    return {fmt::format("{}: {}", words_.front(), what), words_[next_++], where_};
}

std::string Arguments::name(std::string_view what) {
    const Setting given = setting(what);
    if (given.value.empty() || !std::ranges::all_of(given.value, is_name_letter)) {
        given.refuse("made of letters, digits and underscores");
    }
    return given.value;
}

std::optional<double> Arguments::real_or_null(std::string_view what, const Interval& allowed) {
    return accept("NULL") ? std::nullopt : std::optional(real(what, allowed));
}

Triple Arguments::triple(std::string_view what, const Interval& allowed) {
    return {real(what, allowed), real(what, allowed), real(what, allowed)};
}

std::int64_t Arguments::integer(std::string_view what, std::int64_t low, std::int64_t high) {
    return setting(what).integer(low, high);
}

bool Arguments::yes_or_no(std::string_view what) {
    const Setting given = setting(what);
    for (const char* yes : {"yes", "on", "true", "1"}) {
        if (given.value == yes) return true;
    }
    for (const char* no : {"no", "off", "false", "0"}) {
        if (given.value == no) return false;
    }
    given.refuse("yes or no");
}

std::size_t Arguments::choice(std::string_view what, Words words) {
    if (is_done()) refuse(fmt::format("the {} is missing; use {}", what, alternatives(words)));
    const std::string& given = words_[next_++];
    const auto found = std::ranges::find(words, given);
    if (found == words.end()) {
        refuse(fmt::format("the {} '{}' is not supported{}; use {}", what, given,
                           suggestion(given, words), alternatives(words)));
    }
    return static_cast<std::size_t>(found - words.begin());
}

void Arguments::drop_suffix() {
    for (const std::string_view suffix :
         {"/omp", "/kk", "/kk/device", "/kk/host", "/gpu", "/opt"}) {
        if (peek().ends_with(suffix)) words_[next_].resize(peek().size() - suffix.size());
    }
}

std::vector<std::string> Arguments::rest(std::string_view what) {
    std::vector words{word(what)};
    while (!is_done()) words.push_back(word(what));
    return words;
}

void Arguments::branch(std::string_view what, Branches branches, std::vector<Branch> more) {
    more.insert(more.begin(), branches);
    more[choice(what, column_of(more, &Branch::word))].read();
}

void Arguments::keywords(Branches branches) {
    while (!is_done()) branch("keyword", branches);
}

void Arguments::finish() const {
    if (!is_done())
        refuse(
            fmt::format("'{}' is not supported here; the command is complete without it", peek()));
}

void Arguments::refuse(std::string_view cause) const {
    throw InputError(located(where_, fmt::format("{}: {}", words_.front(), cause)));
}

}  // namespace whorl::grains

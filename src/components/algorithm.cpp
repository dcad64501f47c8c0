#include "components/algorithm.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "core/error.h"
#include "core/text.h"

namespace whorl::components {
namespace {

using namespace std::string_view_literals;

// In the order of the enumerations.
constexpr std::array layout_words{"edges"sv, "csr"sv};
constexpr std::array sampling_words{"none"sv, "prefix"sv, "kout"sv, "hook"sv, "bfs"sv};
constexpr std::array finish_words{"async"sv, "rem"sv, "sv"sv, "lp"sv};
constexpr std::array find_words{"halve"sv, "split"sv};

/// The one of `words` that names this part, if any.
template <class Part>
std::optional<Part> named_part(Words words, Words known) {
    std::optional<std::size_t> chosen;
    for (const std::string_view word : words) {
        const auto place = std::ranges::find(known, word);
        if (place == known.end()) continue;
        if (chosen) {
            throw InputError(fmt::format("the algorithm has both {} and {}; it takes one of {}",
                                         known[*chosen], word, alternatives(known)));
        }
        chosen = place - known.begin();
    }
    if (!chosen) return std::nullopt;
    return static_cast<Part>(*chosen);
}

void require_known_parts(Words words) {
    std::vector<std::string_view> known;
    for (const Words part :
         std::array<Words, 4>{layout_words, sampling_words, finish_words, find_words}) {
        known.insert(known.end(), part.begin(), part.end());
    }
    for (const std::string_view word : words) {
        if (std::ranges::find(known, word) != known.end()) continue;
        throw InputError(fmt::format(
            "'{}' is no part of an algorithm{}; join with + a layout ({}), a sampling ({}), a "
            "finish ({}) and a find ({}), or some of them",
            word, suggestion(word, known), alternatives(layout_words), alternatives(sampling_words),
            alternatives(finish_words), alternatives(find_words)));
    }
}

}  // namespace

JoinRule Algorithm::rule() const {
    constexpr std::array joins{JOIN_ASYNC, JOIN_REM, JOIN_ROOTS, JOIN_LABELS};
    return {joins.at(static_cast<std::size_t>(finish)),
            find == Find::halve ? FIND_HALVE : FIND_SPLIT, 0};
}

Algorithm parse_algorithm(std::string_view text) {
    const std::string lower = lower_case(text);
    std::vector<std::string_view> words = split(lower, '+');
    std::ranges::transform(words, words.begin(), trimmed);
    require_known_parts(words);

    Algorithm parts;
    parts.layout = named_part<Algorithm::Layout>(words, layout_words).value_or(parts.layout);
    parts.sampling =
        named_part<Algorithm::Sampling>(words, sampling_words).value_or(parts.sampling);
    parts.finish = named_part<Algorithm::Finish>(words, finish_words).value_or(parts.finish);
    const auto find = named_part<Algorithm::Find>(words, find_words);
    if (find && parts.works_in_rounds()) {
        throw InputError("sv and lp search for no roots; halve and split go with async and rem");
    }
    parts.find = find.value_or(parts.find);
    return parts;
}

std::string name_of(const Algorithm& algorithm) {
    const auto word = [](Words known, auto part) { return known[static_cast<std::size_t>(part)]; };
    std::string name =
        fmt::format("{}+{}+{}", word(layout_words, algorithm.layout),
                    word(sampling_words, algorithm.sampling), word(finish_words, algorithm.finish));
    if (algorithm.works_in_rounds()) return name;
    return fmt::format("{}+{}", name, word(find_words, algorithm.find));
}

}  // namespace whorl::components

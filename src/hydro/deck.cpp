#include "hydro/deck.h"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <limits>
#include <span>
#include <string>
#include <utility>

#include "core/text.h"
#include "hydro/deck_keys.h"
#include "hydro/deck_states.h"
#include "hydro/deck_words.h"

namespace whorl::hydro {
namespace {

template <class Target>
const Key<Target>* find_key(std::span<const Key<Target>> keys, std::string_view name) {
    const auto key = std::ranges::find(keys, name, &Key<Target>::name);
    return key == keys.end() ? nullptr : &*key;
}

bool is_key(std::string_view word) {
    return word == "state" || find_key(deck_keys(), word) != nullptr ||
           find_key(state_keys(), word) != nullptr;
}

template <class Target>
std::vector<std::string_view> names_of(std::span<const Key<Target>> keys) {
    std::vector<std::string_view> names(keys.size());
    std::ranges::transform(keys, names.begin(), &Key<Target>::name);
    return names;
}

bool is_number(std::string word) {
    std::erase(word, ',');
    return parse_fortran_real(word).has_value();
}

/// Applies a deck's words and then its overrides, and checks what depends on several keys.
class Reader {
public:
    Reader(const Input& input, const Warn& warn) : warn_(warn), block_(find_block(input)) {
        deck_.input = input;
    }

    Deck read() && {
        refuse_3d();
        warn_of_key_outside();
        while (peek() != nullptr) read_key();
        for (const Override& change : deck_.input.overrides) apply_override(change);

        Problem& problem = deck_.problem;
        check_axis('x', problem.xmin, problem.xmax, problem.dx());
        check_axis('y', problem.ymin, problem.ymax, problem.dy());
        order_states();
        problem.regions = regions_of(deck_, warn_);
        problem.limits.end_time =
            deck_.input.steps ? std::numeric_limits<double>::infinity() : deck_.end_time;
        return std::move(deck_);
    }

private:
    [[nodiscard]] Position at(const Word& word) const { return {deck_.input.name, word.line}; }

    [[nodiscard]] const Word* peek() const {
        return next_ < block_.inside.size() ? &block_.inside[next_] : nullptr;
    }
    [[nodiscard]] bool line_goes_on() const { return peek() != nullptr && !peek()->starts_line; }
    const Word& take() { return block_.inside[next_++]; }

    /// A value may lie on the next line.
    Setting take_value(const Word& key) {
        const bool has_value = peek() != nullptr && !is_key(peek()->text);
        return {key.text, has_value ? take().text : "", at(key)};
    }

    Setting take_flag(const Word& key) {
        if (key.assigns || (line_goes_on() && parse_flag(peek()->text))) return take_value(key);
        return {key.text, "true", at(key)};
    }

    void read_key() {
        const Word& word = take();
        if (word.text == "state") {
            read_state(word);
        } else if (const auto* key = find_key(deck_keys(), word.text)) {
            apply(*key, key->is_flag ? take_flag(word) : take_value(word));
        } else if (is_key(word.text)) {
            skip(word, fmt::format("{} is ignored here; it belongs on a state's line, which a "
                                   "final \\ continues",
                                   word.text));
        } else {
            auto names = names_of(deck_keys());
            names.emplace_back("state");
            skip_unknown(word, names);
        }
    }

    void read_state(const Word& opening) {
        State state{.number = take_value(opening).integer(1), .where = at(opening)};
        const auto twin = std::ranges::find(deck_.states, state.number, &State::number);
        if (twin != deck_.states.end()) {
            throw InputError(located(
                state.where, fmt::format("state {} is defined on line {} already; each state needs "
                                         "a number of its own",
                                         state.number, twin->where.line)));
        }
        std::vector<std::string_view> given;
        while (line_goes_on()) {
            const Word& word = take();
            if (const auto* key = find_key(state_keys(), word.text)) {
                key->set(state.region, take_value(word));
                given.push_back(key->name);
            } else if (word.text == "state") {
                throw InputError(located(at(word),
                                         "a second state shares this line; each state "
                                         "needs a line of its own"));
            } else if (is_key(word.text)) {
                skip(word, fmt::format("{} is ignored on a state's line; give it a line of its own",
                                       word.text));
            } else {
                skip_unknown(word, names_of(state_keys()));
            }
        }
        require_keys(state, given);
        if (state.number == 1 && state.region.geometry != EVERYWHERE) {
            warn_(located(state.where, "state 1 fills the whole domain; its geometry is ignored"));
            state.region.geometry = EVERYWHERE;
        }
        deck_.states.push_back(state);
    }

    void skip_unknown(const Word& word, Words known) {
        // Most likely the rest of the value before it, which would then be misread.
        if (is_number(word.text)) {
            throw InputError(located(
                at(word), fmt::format("the number {} belongs to no key; a key takes one value, "
                                      "with no blank or comma in it",
                                      word.text)));
        }
        if (word.text.starts_with('#') || word.text.starts_with("//")) {
            skip(word, "only ! and ; start a comment; any keys on this line still count");
        } else {
            skip(word, fmt::format("unknown key '{}' is ignored; the nearest known key is {}",
                                   word.text, nearest_word(word.text, known)));
        }
    }

    /// Warns once for a word and all that may be its value.
    void skip(const Word& word, std::string_view warning) {
        warn_(located(at(word), warning));
        while (line_goes_on() && !peek()->assigns && !is_key(peek()->text) &&
               !is_number(peek()->text)) {
            take();
        }
        while (peek() != nullptr && is_number(peek()->text)) take();
    }

    void apply(const Key<Deck>& key, Setting setting) {
        key.set(deck_, setting);
        settings_.push_back(std::move(setting));
    }

    void apply_override(const Override& change) {
        const Setting setting{lower_case(change.key), lower_case(change.value), {"command line"}};
        if (const auto* key = find_key(deck_keys(), setting.key)) return apply(*key, setting);
        throw InputError(located(
            setting.where,
            is_key(setting.key)
                ? fmt::format("{} cannot be overridden; states are set in the deck", setting.key)
                : fmt::format("unknown key '{}'; the nearest known key is {}", change.key,
                              nearest_word(setting.key, names_of(deck_keys())))));
    }

    /// Where the last of these keys was set. The defaults alone are never at fault.
    [[nodiscard]] Position last_of(std::initializer_list<std::string> keys) const {
        return std::find_first_of(settings_.rbegin(), settings_.rend(), keys.begin(), keys.end(),
                                  [](const Setting& s, const auto& key) { return s.key == key; })
            ->where;
    }

    void check_axis(char axis, double low, double high, double width) const {
        const std::string min = fmt::format("{}min", axis);
        const std::string max = fmt::format("{}max", axis);
        if (high <= low) {
            throw InputError(
                located(last_of({min, max}),
                        fmt::format("{0} is {1} and {2} is {3}; {0} must be the greater", max, high,
                                    min, low)));
        }
        if (!cell_width_range.holds(width)) {
            throw InputError(located(last_of({min, max, fmt::format("{}_cells", axis)}),
                                     fmt::format("a cell's width in {} is {:g}; it must be {}",
                                                 axis, width, cell_width_range.allowed)));
        }
    }

    void order_states() {
        std::vector<State>& states = deck_.states;
        std::ranges::sort(states, {}, &State::number);
        if (!states.empty() && states.front().number == 1) return;
        const int line = block_.inside.empty() ? block_.outside.back().line : block_.inside[0].line;
        throw InputError(
            located(states.empty() ? Position{deck_.input.name, line} : states[0].where,
                    "there is no state 1; a deck needs one to fill the domain, such "
                    "as 'state 1 density=1 energy=2.5'"));
    }

    void refuse_3d() const {
        const auto word = std::ranges::find_if(block_.inside, is_3d_word, &Word::text);
        if (word == block_.inside.end()) return;
        throw InputError(located(at(*word), fmt::format("{} belongs to CloverLeaf3D; Whorl runs "
                                                        "only 2D CloverLeaf decks",
                                                        word->text)));
    }

    void warn_of_key_outside() const {
        const auto key = std::ranges::find_if(block_.outside, [](const Word& word) {
            return (word.starts_line || word.assigns) && is_key(word.text);
        });
        if (key == block_.outside.end()) return;
        warn_(located(at(*key), fmt::format("{} is ignored; only the lines between *clover and the "
                                            "first *endclover count",
                                            key->text)));
    }

    const Warn& warn_;
    Block block_;
    std::size_t next_ = 0;
    std::vector<Setting> settings_;
    Deck deck_;
};

}  // namespace

bool looks_like_deck(std::string_view text) {
    // The last two let a deck that has lost its `*clover` be told so.
    return std::ranges::any_of(split_words(text), [](const Word& word) {
        return word.starts_line &&
               (word.text == "*clover" || word.text == "*endclover" || word.text == "x_cells");
    });
}

Deck read_deck(const Input& input, const Warn& warn) { return Reader(input, warn).read(); }

}  // namespace whorl::hydro

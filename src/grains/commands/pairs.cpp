// The laws of pairs, and their lists.
#include <algorithm>

#include "grains/commands/command.h"
#include "grains/commands/laws.h"
#include "grains/script/names.h"

namespace whorl::grains {
namespace {

constexpr std::array<std::string_view, 6> pair_styles{
    "gran/hooke", "gran/hooke/history", "gran/hertz/history", granular_style, "hybrid", "none"};
constexpr Words plain_pair_styles = Words(pair_styles).first(4);

/// A style of `plain_pair_styles`, after its name.
ContactLaw parse_pair_settings(Arguments& arguments, std::size_t style) {
    if (pair_styles[style] != granular_style) return parse_classic_law(arguments, style);
    if (parse_real(arguments.peek())) arguments.real("the cutoff");
    return {};
}

Action parse_pair_style(Arguments& arguments) {
    arguments.drop_suffix();
    const std::size_t style = arguments.choice("style", pair_styles);
    Pairs pairs;
    pairs.is_hybrid = pair_styles[style] == "hybrid";
    if (pair_styles[style] == granular_style) {
        pairs.styles.emplace(granular_style, parse_pair_settings(arguments, style));
    } else if (style < plain_pair_styles.size()) {
        pairs.lone_law = parse_pair_settings(arguments, style);
    }
    while (pairs.is_hybrid && (pairs.styles.empty() || !arguments.is_done())) {
        arguments.drop_suffix();
        const std::size_t part = arguments.choice("style", plain_pair_styles);
        if (!pairs.styles.emplace(pair_styles[part], parse_pair_settings(arguments, part)).second)
            arguments.refuse(
                "a hybrid may have each style once; 'granular' takes other numbers for each pair "
                "of types");
    }
    return [=](Session& session) {
        World& world = session.world;
        if (world.pairs.is_like(pairs)) {
            world.pairs.lone_law = pairs.lone_law;
        } else {
            world.pairs = pairs;
            world.keeps_pairs = false;
        }
    };
}

Action parse_pair_coeff(Arguments& arguments) {
    Pairs::Coefficients given;
    given.types = {parse_range(arguments, "a type"), parse_range(arguments, "a type")};
    if (given.types[0][0] == given.types[0][1] && given.types[1][0] == given.types[1][1])
        std::ranges::sort(given.types);
    arguments.drop_suffix();
    if (arguments.peek() == "none" || std::ranges::count(plain_pair_styles, arguments.peek()) > 0)
        given.style = arguments.word("the style");
    const bool has_recipe =
        given.style == granular_style || (given.style.empty() && !arguments.is_done());
    if (has_recipe) given.recipe = parse_recipe(arguments);
    return [=](Session& session) {
        Pairs& pairs = session.world.pairs;
        if (!pairs.are_set()) fault("pair_coeff: a pair_style must come first");
        for (const auto& range : given.types) static_cast<void>(session.checked_type(range[0]));
        if (given.types[0][0] > given.types[1][1])
            fault("pair_coeff: the first types must not all be above the second");
        if (pairs.is_hybrid == given.style.empty())
            fault(
                "pair_coeff: the name of a style follows the types under 'pair_style hybrid', and "
                "only then");
        if (pairs.is_hybrid && given.style != "none")
            named(pairs.styles, given.style, "style in the hybrid called");
        if (!pairs.is_hybrid && has_recipe == pairs.lone_law.has_value())
            fault("pair_coeff: models follow the types under 'pair_style granular', and only then");
        pairs.has_coefficients = true;
        if (pairs.lone_law) return;
        std::erase_if(pairs.coefficients,
                      [&](const auto& old) { return old.types == given.types; });
        pairs.coefficients.push_back(given);
        if (has_recipe) pairs.coefficients.back().style = granular_style;
    };
}

Action parse_neighbor(Arguments& arguments) {
    const double skin = arguments.real("the skin", not_negative);
    arguments.choice("style", {"bin", "nsq", "multi", "multi/old"});
    return [=](Session& session) { session.world.skin = skin; };
}

Action parse_exclusion(Arguments& arguments) {
    const std::size_t style = arguments.choice("exclusion", {"type", "group", "none"});
    if (style == 2) return [](Session& session) { session.world.exclusions.clear(); };
    if (style == 1) {
        return [names = std::array{arguments.word("a group"), arguments.word("a group")}](
                   Session& session) {
            session.world.exclusions.push_back(
                {{session.group(names[0]), session.group(names[1])}, {}});
        };
    }
    return [types = std::array{arguments.integer("a type", 1), arguments.integer("a type", 1)}](
               Session& session) {
        const auto type = [&](int side) {
            return static_cast<unsigned>(session.checked_type(types[side]));
        };
        session.world.exclusions.push_back({{}, {type(0), type(1)}});
    };
}

/// Only the exclusions matter: the lists are rebuilt when they must be, and grow as they must.
Action parse_neigh_modify(Arguments& arguments) {
    std::vector<Action> actions;
    const auto number = [&] { arguments.real("the value", not_negative); };
    const auto flag = [&] { arguments.yes_or_no("the value"); };
    arguments.keywords({{"exclude", [&] { actions.push_back(parse_exclusion(arguments)); }},
                        {"every", number},
                        {"delay", number},
                        {"check", flag},
                        {"once", flag},
                        {"cluster", flag},
                        {"page", number},
                        {"one", number},
                        {"binsize", number},
                        {"collection/interval", [&] {
                             for (auto n = arguments.integer("the count", 1); n > 0; --n) number();
                         }}});
    return [=](Session& session) {
        for (const Action& action : actions) action(session);
    };
}

constexpr auto pair_table = std::to_array<Command>({
    {"pair_style", Command::setting, parse_pair_style},
    {"pair_coeff", Command::in_box, parse_pair_coeff},
    {"neighbor", Command::setting, parse_neighbor},
    {"neigh_modify", Command::setting, parse_neigh_modify},
});

}  // namespace

std::span<const Command> pair_commands() { return pair_table; }

}  // namespace whorl::grains

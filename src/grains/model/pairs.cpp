#include "grains/model/pairs.h"

#include <algorithm>

#include "grains/fault.h"

namespace whorl::grains {

bool Pairs::is_like(const Pairs& other) const {
    if (lone_law && other.lone_law) {
        return lone_law->normal == other.lone_law->normal &&
               lone_law->tangential == other.lone_law->tangential;
    }
    return !is_hybrid && !other.is_hybrid && !styles.empty() && !other.styles.empty();
}

/// `first` is not above `second`.
const Pairs::Coefficients* Pairs::given_for(int first, int second) const {
    const auto last =
        std::find_if(coefficients.rbegin(), coefficients.rend(), [&](const auto& one) {
            return is_among(first, one.types[0]) && is_among(second, one.types[1]);
        });
    return last == coefficients.rend() ? nullptr : &*last;
}

ContactLaw Pairs::law_from(const Coefficients& given) const {
    return given.style == granular_style ? pair_law(given.recipe) : styles.at(given.style);
}

ContactLaw Pairs::mixed_for(int first, int second) const {
    const Coefficients* a = given_for(first, first);
    const Coefficients* b = given_for(second, second);
    if (!a || !b) fault("'pair_coeff {0} {0}' is missing; each type needs one", a ? second : first);
    if (a->style == b->style && a->style != "none") {
        if (a->style != granular_style) return styles.at(a->style);
        if (const auto law = mixed_law(a->recipe, b->recipe)) return *law;
    }
    fault(
        "the types {0} and {1} have different models, which cannot be mixed; give 'pair_coeff {0} "
        "{1}'",
        first, second);
}

void Pairs::add_laws(int types, Rules& rules) const {
    if (lone_law) return rules.pair_laws.push_back(*lone_law);
    const Coefficients& last = coefficients.back();
    if (std::ranges::all_of(last.types,
                            [&](const TypeRange& all) { return all[0] == 1 && all[1] >= types; })) {
        if (last.style != "none") rules.pair_laws.push_back(law_from(last));
        return;
    }
    if (types > most_distinct_types)
        fault("laws may differ between {} types at most, and the box has {}", most_distinct_types,
              types);

    rules.types = types;
    rules.choices.resize(static_cast<std::size_t>(types) * types);
    std::map<const Coefficients*, std::size_t> known;
    for (int first = 1; first <= types; ++first) {
        for (int second = first; second <= types; ++second) {
            const Coefficients* given = given_for(first, second);
            if (given && given->style == "none") {
                rules.exclusions.push_back(
                    {{}, {static_cast<unsigned>(first), static_cast<unsigned>(second)}});
                continue;
            }
            const std::size_t next = rules.pair_laws.size();
            const std::size_t choice = given ? known.try_emplace(given, next).first->second : next;
            if (choice == next)
                rules.pair_laws.push_back(given ? law_from(*given) : mixed_for(first, second));
            rules.choices[(first - 1) * types + second - 1] = static_cast<std::uint32_t>(choice);
            rules.choices[(second - 1) * types + first - 1] = static_cast<std::uint32_t>(choice);
        }
    }
}

}  // namespace whorl::grains

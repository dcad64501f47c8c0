#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grains/engine/rules.h"
#include "grains/model/law.h"

namespace whorl::grains {

inline constexpr std::string_view granular_style = "granular";
/// For laws that go by the types.
inline constexpr int most_distinct_types = 256;

/// From the first to the last.
using TypeRange = std::array<std::int64_t, 2>;

constexpr bool is_among(std::int64_t type, const TypeRange& range) {
    return type >= range[0] && type <= range[1];
}

/// What `pair_style` and `pair_coeff` have set.
struct Pairs {
    struct Coefficients {
        void keep(Archive& archive) { archive("types", types)("style", style)("recipe", recipe); }

        std::array<TypeRange, 2> types{};
        std::string style;  ///< or `none`
        Recipe recipe;      ///< for `granular`
    };

    /// Its members stand beside the world's.
    void keep(Archive& archive) {
        archive("pair_law", lone_law)("has_pair_coeff", has_coefficients);
        archive("pair_styles", styles)("is_hybrid", is_hybrid)("pair_coefficients", coefficients);
    }

    [[nodiscard]] bool are_set() const { return lone_law || !styles.empty(); }
    /// Whether it is the same style with other numbers, which keeps its contacts.
    [[nodiscard]] bool is_like(const Pairs& other) const;
    /// Of pairs that have coefficients. Throws Fault if a pair of the types has no law.
    void add_laws(int types, Rules& rules) const;

    std::optional<ContactLaw> lone_law;  ///< of a classic style, unless that is in a hybrid
    bool has_coefficients = false;
    std::map<std::string, ContactLaw> styles;  ///< `granular`, or those of a hybrid
    bool is_hybrid = false;
    std::vector<Coefficients> coefficients;  ///< for those; the later ones count

private:
    [[nodiscard]] const Coefficients* given_for(int first, int second) const;
    [[nodiscard]] ContactLaw law_from(const Coefficients& given) const;
    [[nodiscard]] ContactLaw mixed_for(int first, int second) const;
};

}  // namespace whorl::grains

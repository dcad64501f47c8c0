#include "grains/commands/laws.h"

#include <algorithm>

namespace whorl::grains {
namespace {

constexpr Interval friction_range{0, 10000, "from 0 to 10000"};

class RecipeReader {
public:
    explicit RecipeReader(Arguments& arguments) : arguments_(arguments) {
        parts_.dashpot = DASHPOT_VISCOELASTIC;
    }

    void read_model(Words followers) {
        std::vector<Arguments::Branch> others;
        for (const std::string_view word : followers)
            others.push_back({word, {}});  // for the message
        arguments_.branch("model",
                          {{"hooke", [&] { read_normal(NORMAL_HOOKE, false); }},
                           {"hertz", [&] { read_normal(NORMAL_HERTZ, false); }},
                           {"hertz/material", [&] { read_normal(NORMAL_HERTZ, true); }},
                           {"dmt", [&] { read_normal(NORMAL_DMT, true); }},
                           {"jkr", [&] { read_normal(NORMAL_JKR, true); }},
                           {"damping", [&] { read_damping(); }},
                           {"tangential", [&] { read_tangential(); }},
                           {"rolling", [&] { read_rolling(); }},
                           {"twisting", [&] { read_twisting(); }},
                           {"limit_damping", [&] { law_.damping = DAMPING_NEVER_PULLS; }},
                           {"cutoff", [&] { arguments_.real("the cutoff"); }}},
                          others);
    }

    [[nodiscard]] Recipe finish() const {
        if (!has_normal_)
            arguments_.refuse(
                "the normal model is missing; use hooke, hertz, hertz/material, dmt or jkr");
        if (!has_tangential_) arguments_.refuse("the model after 'tangential' is missing");
        if (recipe_.derives_kt && !recipe_.poisson)
            arguments_.refuse("NULL for kt needs a material's moduli: hertz/material, dmt or jkr");
        if (law_.damping == DAMPING_NEVER_PULLS && law_.normal >= NORMAL_DMT)
            arguments_.refuse("limit_damping would undo the cohesion of dmt and jkr");
        if (parts_.dashpot == DASHPOT_TSUJI && law_.gamma_n > 1)
            arguments_.refuse(fmt::format(
                "under 'damping tsuji' the damping is the restitution, from 0 to 1; it is {}",
                law_.gamma_n));
        return recipe_;
    }

private:
    void read_normal(int model, bool is_material) {
        has_normal_ = true;
        law_.normal = model;
        law_.kn = is_material ? arguments_.real("Young's modulus", positive)
                              : arguments_.real("kn", not_negative);
        law_.gamma_n = arguments_.real("the damping", not_negative);
        recipe_.poisson.reset();
        if (is_material)
            recipe_.poisson =
                arguments_.real("Poisson's ratio", {-0.999, 0.999, "between -1 and 1"});
        recipe_.cohesion = model >= NORMAL_DMT ? arguments_.real("the cohesion", not_negative) : 0;
    }

    void read_damping() {
        parts_.dashpot =
            DASHPOT_VELOCITY +
            static_cast<int>(arguments_.choice(
                "damping model", {"velocity", "mass_velocity", "viscoelastic", "tsuji"}));
    }

    void read_tangential() {
        has_tangential_ = true;
        const std::string name(arguments_.peek());
        const std::size_t model = arguments_.choice(
            "tangential model", {"linear_nohistory", "linear_history", "mindlin", "mindlin/force",
                                 "mindlin_rescale", "mindlin_rescale/force"});
        law_.tangential = std::min<int>(static_cast<int>(model), TANGENTIAL_MINDLIN);
        parts_.keeps_force = name.ends_with("/force") ? 1 : 0;
        parts_.rescales = name.starts_with("mindlin_rescale") ? 1 : 0;
        recipe_.derives_kt = law_.tangential == TANGENTIAL_MINDLIN && arguments_.accept("NULL");
        law_.kt = model == 0 || recipe_.derives_kt ? 0 : arguments_.real("kt", not_negative);
        law_.gamma_t = arguments_.real("the factor on the damping", not_negative);
        law_.friction = arguments_.real("the friction coefficient", friction_range);
    }

    Resistance read_resistance() {
        return {arguments_.real("the stiffness", not_negative),
                arguments_.real("the damping", not_negative),
                arguments_.real("the friction coefficient", friction_range)};
    }

    void read_rolling() {
        parts_.rolls = static_cast<int>(arguments_.choice("rolling model", {"none", "sds"}));
        if (parts_.rolls != 0) parts_.roll = read_resistance();
    }

    void read_twisting() {
        parts_.twisting =
            static_cast<int>(arguments_.choice("twisting model", {"none", "sds", "marshall"}));
        if (parts_.twisting == TWISTING_SPRING) parts_.twist = read_resistance();
    }

    Arguments& arguments_;
    Recipe recipe_;
    ContactLaw& law_ = recipe_.given;
    GranularParts& parts_ = law_.granular;
    bool has_normal_ = false, has_tangential_ = false;
};

}  // namespace

ContactLaw parse_classic_law(Arguments& arguments, std::size_t which) {
    ContactLaw law{};
    law.normal = which == 2 ? NORMAL_HERTZ : NORMAL_HOOKE;
    law.tangential = which == 0 ? TANGENTIAL_VISCOUS : TANGENTIAL_SPRING;
    law.kn = arguments.real("kn", not_negative);
    law.kt = arguments.real_or_null("kt", not_negative).value_or(law.kn * 2.0 / 7.0);
    law.gamma_n = arguments.real("gamma_n", not_negative);
    law.gamma_t = arguments.real_or_null("gamma_t", not_negative).value_or(law.gamma_n / 2);
    law.friction = arguments.real("the friction coefficient", friction_range);
    if (arguments.integer("dampflag", 0, 1) == 0) law.gamma_t = 0;
    law.damping = arguments.accept("limit_damping") ? DAMPING_NEVER_PULLS : DAMPING_FREE;
    return pair_law({.given = law});
}

Recipe parse_recipe(Arguments& arguments, Words followers) {
    RecipeReader reader(arguments);
    while (!arguments.is_done() && std::ranges::count(followers, arguments.peek()) == 0)
        reader.read_model(followers);
    return reader.finish();
}

ContactLaw parse_wall_law(Arguments& arguments, std::initializer_list<std::string_view> followers) {
    const std::size_t which =
        arguments.choice("law", {"hooke", "hooke/history", "hertz/history", "granular"});
    return which == 3 ? wall_law(parse_recipe(arguments, Words(followers)))
                      : parse_classic_law(arguments, which);
}

}  // namespace whorl::grains

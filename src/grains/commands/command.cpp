#include "grains/commands/command.h"

namespace whorl::grains {

Action ignored(Arguments& arguments) {
    arguments.skip_rest();
    return [](Session& /*session*/) {};
}

Value parse_value(Arguments& arguments, std::string_view what) {
    if (!arguments.peek().starts_with("v_")) return {arguments.real(what)};
    return {.variable = arguments.name(what).substr(2)};
}

bool parse_units(Arguments& arguments) { return arguments.choice("unit", {"box", "lattice"}) == 1; }

Triple unit_lengths(const Session& session, bool in_lattice_units) {
    return in_lattice_units ? session.world.lattice.spacing() : Triple{1, 1, 1};
}

std::array<std::int64_t, 2> parse_range(Arguments& arguments, std::string_view what) {
    const Setting given = arguments.setting(what);
    const auto ends = split(given.value, '*');
    const bool has_star = ends.size() == 2;
    const auto low = has_star && ends.front().empty() ? 1 : parse_integer(ends.front());
    const auto high = has_star && ends.back().empty() ? largest_id : parse_integer(ends.back());
    if (ends.size() > 2 || !low || !high || *low < 1 || *high < *low) {
        given.refuse("a whole number from 1 up, or a range such as *, 2*, *5 or 2*5");
    }
    return {*low, *high};
}

std::optional<Comparison> accept_comparison(Arguments& arguments, std::string_view bound) {
    for (const std::string_view sign : Comparison::signs) {
        if (arguments.accept(sign)) return Comparison{std::string(sign), arguments.real(bound)};
    }
    return std::nullopt;
}

ContactLaw parse_law(Arguments& arguments, std::size_t which) {
    ContactLaw law{};
    law.normal = which == 2 ? NORMAL_HERTZ : NORMAL_HOOKE;
    law.tangential = which == 0 ? TANGENTIAL_VISCOUS : TANGENTIAL_SPRING;
    law.kn = arguments.real("kn", not_negative);
    law.kt = arguments.real_or_null("kt", not_negative).value_or(law.kn * 2.0 / 7.0);
    law.gamma_n = arguments.real("gamma_n", not_negative);
    law.gamma_t = arguments.real_or_null("gamma_t", not_negative).value_or(law.gamma_n / 2);
    law.friction = arguments.real("the friction coefficient", {0, 10000, "from 0 to 10000"});
    if (arguments.integer("dampflag", 0, 1) == 0) law.gamma_t = 0;
    law.damping = arguments.accept("limit_damping") ? DAMPING_NEVER_PULLS : DAMPING_FREE;
    law.inverse_kt = law.kt > 0 ? 1 / law.kt : 0;
    return law;
}

}  // namespace whorl::grains

#include "grains/commands/command.h"

#include <cmath>

namespace whorl::grains {

Action ignored(Arguments& arguments) {
    arguments.skip_rest();
    return [](Session& /*session*/) {};
}

Value parse_value(Arguments& arguments, std::string_view what) {
    if (!arguments.peek().starts_with("v_")) return {arguments.real(what)};
    return {.variable = arguments.name(what).substr(2)};
}

std::array<Value, 3> parse_variables_or_null(Arguments& arguments, std::string_view what) {
    std::array<Value, 3> values;
    for (Value& value : values) {
        if (arguments.accept("NULL")) continue;
        if (!arguments.peek().starts_with("v_")) arguments.setting(what).refuse("v_name or NULL");
        value = parse_value(arguments, what);
    }
    return values;
}

Triple parse_direction(Arguments& arguments, std::string_view what) {
    const Triple direction = arguments.triple(what);
    if (!std::isnormal(squared_norm(direction))) arguments.refuse(fmt::format("{} is zero", what));
    return direction;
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

}  // namespace whorl::grains

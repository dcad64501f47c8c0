#include "grains/script/quantities.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "grains/model/attributes.h"
#include "grains/script/keywords.h"
#include "grains/script/names.h"

namespace whorl::grains {
namespace {

/// Of variables, in one evaluation: each level of a chain could double them.
constexpr std::size_t most_lookups = 100000;

int axis_in(std::string_view function, std::string_view word) {
    if (word.size() != 1 || word[0] < 'x' || word[0] > 'z') {
        fault("{}: the axis is '{}'; it must be x, y or z", function, word);
    }
    return word[0] - 'x';
}

double bound_of(std::span<const Particle* const> members, std::string_view side, Ranks& ranks) {
    const bool is_low = side.ends_with("min");
    if (side.size() != 4 || (!is_low && !side.ends_with("max"))) {
        fault("bound: the side is '{}'; it must be such as xmin or zmax", side);
    }
    const int axis = axis_in("bound", side.substr(0, 1));
    double bound = is_low ? endless : -endless;
    for (const Particle* particle : members) {
        bound = is_low ? std::min(bound, particle->position[axis])
                       : std::max(bound, particle->position[axis]);
    }
    return is_low ? -ranks.greatest(-bound) : ranks.greatest(bound);
}

}  // namespace

void Quantities::refuse_if_foreseen(std::string_view name) const {
    if (!is_foreseen_) return;
    fault(
        "the variable of a fix may depend on the step and the time, but not on {}; ${{name}} in "
        "place of v_name takes its present value",
        name);
}

double Quantities::evaluate(const Formula& formula) try {
    return formula.evaluate(*this);
} catch (const BadValue&) {
    if (!session_.line_is_guess) throw;
    return 1;
}

double Quantities::of_variable(const std::string& name) {
    const Variable& variable = session_.variables.at(name);
    if (variable.is_guess) session_.line_is_guess = true;
    if (variable.style == Variable::Style::atom && !particle_) {
        fault("the variable {} has a value for each particle; here one number is needed", name);
    }
    if (!variable.formula) {
        const auto number = parse_real(variable.text());
        if (!number)
            fault<BadValue>("the variable {} is '{}', which is no number", name, variable.text());
        return *number;
    }
    lookups_ = depth_ == 0 ? 0 : lookups_ + 1;
    if (depth_ == deepest_formula || lookups_ > most_lookups) {
        fault(
            "the variable {} refers to itself, or variables are nested more than {} deep or {} in "
            "all",
            name, deepest_formula, most_lookups);
    }
    ++depth_;
    const double result =
        variable.style == Variable::Style::atom
            ? evaluate(*variable.formula)
            : once_for_all("v_" + name, [&] { return evaluate(*variable.formula); });
    --depth_;
    return result;
}

std::string Quantities::text_of(const std::string& name) {
    const Variable& variable = session_.variables.at(name);
    if (variable.is_guess) session_.line_is_guess = true;
    if (!variable.formula) return variable.text();
    return variable.format.value_or(NumberFormat("%.15g"))(of_variable(name));
}

/// What is the same for all particles is found for the first.
template <class Find>
double Quantities::once_for_all(const std::string& key, const Find& find) {
    if (!particle_) return find();
    if (const auto known = for_all_particles_.find(key); known != for_all_particles_.end()) {
        return known->second;
    }
    const Particle* particle = std::exchange(particle_, nullptr);
    const double result = for_all_particles_[key] = find();
    particle_ = particle;
    return result;
}

Gauge Quantities::gauge(const std::string& name) {
    if (is_reference(name)) return sources_.gauge(Reference::from(name));
    return {[this, name] { return value(name); }};
}

Column Quantities::column(const std::string& name) {
    if (is_reference(name)) return sources_.column(Reference::from(name));
    if (const Attribute* attribute = find_attribute(name)) {
        return {[attribute, &box = session_.world.box](const Particle& p) {
                    return attribute->of(p, box);
                },
                attribute->is_whole};
    }
    Column column{[this, variable = name.substr(2)](const Particle& particle) {
                      // Within a reduction, each particle has all the lookups to itself.
                      const std::size_t lookups = std::exchange(lookups_, 0);
                      particle_ = &particle;
                      const double result = of_variable(variable);
                      lookups_ = lookups;
                      particle_ = nullptr;
                      return result;
                  },
                  false, true};
    if (session_.is_ahead) {
        // With no particle left to try it on, a made-up one finds the names that are wrong.
        const bool was_guess = std::exchange(session_.line_is_guess, true);
        column.of({});
        session_.line_is_guess = was_guess;
    }
    return column;
}

double Quantities::value(const std::string& name) {
    if (name.starts_with("v_")) return of_variable(name.substr(2));
    if (is_reference(name)) return of_reference(name, {});
    if (const Attribute* attribute = find_attribute(name)) {
        if (!particle_) fault("{0} has a value for each particle; {0}[ID] is that of one", name);
        return attribute->of(*particle_, session_.world.box);
    }
    return once_for_all(name, [&] { return value_for_all(name); });
}

double Quantities::value_for_all(const std::string& name) {
    using Constant = std::pair<std::string_view, double>;
    for (const auto& [word, number] : {Constant{"PI", std::numbers::pi},
                                       {"on", 1},
                                       {"true", 1},
                                       {"yes", 1},
                                       {"off", 0},
                                       {"false", 0},
                                       {"no", 0}}) {
        if (name == word) return number;
    }
    const Keyword& keyword = thermo_keyword(name);
    if (keyword.depends == Keyword::on_state ||
        (keyword.depends == Keyword::on_box && session_.world.box.follows_particles())) {
        refuse_if_foreseen(name);
    }
    return keyword.of(session_, step_);
}

Particle Quantities::particle_with(double id) {
    const std::optional<Particle> found = session_.bed().find(id);
    if (!found) fault<BadValue>("no particle has the id {}", id);
    return *found;
}

double Quantities::of_reference(const std::string& name, std::span<const double> indices) {
    refuse_if_foreseen(name);
    const auto index = [&](std::size_t n) -> std::size_t {
        if (n >= indices.size()) return 0;
        if (indices[n] < 1 || indices[n] > largest_id)
            fault<BadValue>("{} has the index {}; it must be from 1 up", name, indices[n]);
        return static_cast<std::size_t>(indices[n]);
    };
    const Reference reference{name, index(0), index(1)};
    if (particle_ && sources_.serves(reference, Use::particles))
        return sources_.column_for_any(reference).of(*particle_);
    const Reference after_id{name, reference.second};
    if (!indices.empty() && sources_.serves(after_id, Use::particles)) {
        const Column& column = sources_.column_for_any(after_id);
        return column.of(particle_with(indices[0]));
    }
    return once_for_all(reference.text(), [&] { return sources_.gauge(reference).read(); });
}

double Quantities::element(const std::string& name, std::span<const double> indices) {
    if (is_reference(name)) return of_reference(name, indices);
    refuse_if_foreseen(name);
    if (indices.size() > 1 || (!find_attribute(name) && !name.starts_with("v_"))) {
        fault(
            "{}[...] is not supported; indices go with c_ID and f_ID, and one with an attribute "
            "such as x or an atom variable",
            name);
    }
    const Particle found = particle_with(indices[0]);
    const Particle* outer = std::exchange(particle_, &found);
    const double result = value(name);
    particle_ = outer;
    return result;
}

double Quantities::random_number(const std::string& name, std::span<const double> arguments) {
    refuse_if_foreseen(name);
    if (session_.is_ahead) session_.line_is_guess = true;
    auto& [generator, gaussian] = session_.variables.stream(particle_ != nullptr, arguments[2]);
    if (name == "normal") return arguments[0] + arguments[1] * gaussian(generator);
    return generator.uniform() * (arguments[1] - arguments[0]) + arguments[0];
}

double Quantities::call(const std::string& name, std::span<const double> arguments) {
    if (name == "random" || name == "normal") return random_number(name, arguments);
    const RunSpan& run = session_.world.run;
    const auto steps = static_cast<double>(step_ - run.start);
    if (name == "ramp") {
        const double share = steps == 0 ? 0 : steps / static_cast<double>(run.stop - run.start);
        return arguments[0] + share * (arguments[1] - arguments[0]);
    }
    const double dt = session_.world.dt;
    if (name == "vdisplace") return arguments[0] + arguments[1] * steps * dt;
    const double phase = 2 * std::numbers::pi / arguments[2] * steps * dt;
    return arguments[0] +
           arguments[1] * (name == "swiggle" ? std::sin(phase) : 1 - std::cos(phase));
}

double Quantities::of_group(const std::string& name, std::span<const std::string> words) {
    if (name != "gmask" && name != "rmask") {
        return once_for_all(fmt::format("{}({})", name, fmt::join(words, ",")),
                            [&] { return sum_over_group(name, words); });
    }
    if (!particle_ || words.size() != 1) fault("{} takes one name, in an atom variable", name);
    const bool is_inside = name == "gmask"
                               ? particle_->is_in(session_.group(words[0]))
                               : session_.region(words[0]).contains(particle_->position);
    return is_inside ? 1 : 0;
}

double Quantities::sum_over_group(const std::string& name, std::span<const std::string> words) {
    refuse_if_foreseen(name);
    const bool has_axis = name.ends_with("cm") || name == "bound";
    const std::size_t needed = has_axis ? 2 : 1;
    if (words.size() != needed && words.size() != needed + 1) {
        fault("{} takes a group{} and perhaps a region", name, has_axis ? ", a direction" : "");
    }
    const Groups group = session_.group(words[0]);
    const auto region =
        words.size() > needed ? std::optional(session_.region(words.back())) : std::nullopt;
    if (name == "count" && !region) return session_.bed().count(group);

    std::vector<const Particle*> members;
    for (const Particle& p : session_.bed().view()) {
        if (p.is_in(group) && (!region || region->contains(p.position))) members.push_back(&p);
    }
    Ranks& ranks = session_.world.bed.ranks();
    const std::size_t count = ranks.sum(members.size());
    const auto sum = [&](const auto& term) {
        double total = 0;
        ranks.relay(total, [&] {
            for (const Particle* particle : members) total += term(*particle);
        });
        return total;
    };
    if (name == "count") return static_cast<double>(count);
    if (name == "bound") return bound_of(members, words[1], ranks);
    if (name == "ke")
        return sum([](const Particle& p) { return p.mass * squared_norm(p.velocity); }) / 2;
    const double mass = sum([](const Particle& p) { return p.mass; });
    if (name == "mass") return mass;
    const int axis = axis_in(name, words[1]);
    if (name == "fcm" || count == 0) return sum([&](const Particle& p) { return p.force[axis]; });
    if (name == "vcm")
        return sum([&](const Particle& p) { return p.mass * p.velocity[axis]; }) / mass;
    return sum([&](const Particle& p) { return p.mass * session_.world.box.unwrapped(p)[axis]; }) /
           mass;
}

std::vector<ThermoValue> Quantities::thermo_row() {
    const World& world = session_.world;
    std::vector<std::string> names = world.thermo.columns;
    if (!world.thermo.is_custom && world.box.follows_particles()) names.emplace_back("vol");
    std::vector<ThermoValue> row;
    for (const std::string& name : names) {
        const Gauge source = gauge(name);
        ThermoValue& entry = row.emplace_back(ThermoValue{name, name, source.read()});
        if (source.is_extensive) entry.value = as_thermo_has_it(entry.value, session_);
        if (!is_reference(name) && !is_variable(name)) {
            entry.title = thermo_keyword(name).title;
            entry.is_whole = thermo_keyword(name).is_whole;
        }
    }
    return row;
}

void write_dump(Dump& dump, Session& session) {
    World& world = session.world;
    Quantities quantities(session);
    const Box& box = session.box();
    const auto pair_column = [&](const std::string& name) {
        return quantities.sources().pair_column(Reference::from(name));
    };
    dump.write({world.bed.view(), world.bed.ranks(), box, world.step, world.time_at(world.step),
                dump.region ? session.region(*dump.region) : dump.nameless_region,
                std::bind_front(&Quantities::column, &quantities), pair_column},
               session.files);
}

std::string substituted(std::string_view text, Session& session) {
    const auto variable = [&](const std::string& name) {
        return Quantities(session).text_of(name);
    };
    const auto formula = [&](const std::string& both) {
        const std::size_t colon = both.rfind(":%");
        const NumberFormat format(colon == std::string::npos ? "%.20g" : both.substr(colon + 1));
        return format(Quantities(session).evaluate(Formula(both.substr(0, colon))));
    };
    return substituted(text, Substitutes{variable, formula});
}

}  // namespace whorl::grains

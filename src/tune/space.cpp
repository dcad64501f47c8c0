#include "tune/space.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/text.h"

namespace whorl::tune {
namespace {

bool allows(const Parameter& parameter, std::int64_t value) {
    return std::ranges::binary_search(parameter.values, value);
}

/// Reads one `NAME=VALUE` into `configuration`.
void set(Configuration& configuration, std::string_view text,
         const std::vector<Parameter>& parameters) {
    const std::size_t equals = text.find('=');
    const std::string_view name = text.substr(0, equals);
    const auto parameter = std::ranges::find(parameters, name, &Parameter::name);
    if (parameter == parameters.end()) {
        std::vector<std::string_view> names(parameters.size());
        std::ranges::transform(parameters, names.begin(), &Parameter::name);
        throw InputError(fmt::format("there is no parameter '{}' on this device{}; use {}", name,
                                     suggestion(name, names), alternatives(names)));
    }
    const std::string_view word = equals == std::string_view::npos ? "" : text.substr(equals + 1);
    const auto value = parse_integer(word);
    if (!value || !allows(*parameter, *value)) {
        throw InputError(fmt::format("{} cannot be '{}'; use one of {}", name, word,
                                     fmt::join(parameter->values, ", ")));
    }
    configuration[parameter->name] = static_cast<int>(*value);
}

}  // namespace

Space::Space(std::vector<Parameter> parameters, std::vector<Constraint> constraints)
    : parameters_(std::move(parameters)), constraints_(std::move(constraints)) {
    for (Parameter& parameter : parameters_) {
        std::erase(parameter.values, parameter.standard);
        parameter.values.push_back(parameter.standard);
        std::ranges::sort(parameter.values);
    }
}

Configuration Space::standard() const {
    Configuration configuration;
    for (const Parameter& each : parameters_) configuration[each.name] = each.standard;
    return configuration;
}

std::vector<Configuration> Space::all() const {
    std::vector<Configuration> found{standard()};
    for (const Parameter& parameter : parameters_) {
        const std::size_t before = found.size();
        for (const int value : parameter.values) {
            if (value == parameter.standard) continue;
            for (std::size_t k = 0; k < before; ++k) {
                found.push_back(found[k]);
                found.back()[parameter.name] = value;
            }
        }
    }
    std::erase_if(found, [&](const Configuration& each) { return broken_constraint(each); });
    return found;
}

bool Space::contains(const Configuration& configuration) const {
    const auto is_set = [&](const Parameter& parameter) {
        const auto entry = configuration.find(parameter.name);
        return entry != configuration.end() && allows(parameter, entry->second);
    };
    return configuration.size() == parameters_.size() && std::ranges::all_of(parameters_, is_set) &&
           broken_constraint(configuration) == nullptr;
}

Configuration Space::parse(std::string_view text) const {
    Configuration configuration = standard();
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(',', start), text.size());
        set(configuration, text.substr(start, end - start), parameters_);
        start = end + 1;
    }
    if (const Constraint* broken = broken_constraint(configuration)) {
        throw InputError(fmt::format("{} does not fit; {}", to_text(configuration), broken->rule));
    }
    return configuration;
}

const Constraint* Space::broken_constraint(const Configuration& configuration) const {
    for (const Constraint& constraint : constraints_) {
        if (constraint.holds(configuration)) continue;
        return configuration == standard() ? nullptr : &constraint;
    }
    return nullptr;
}

std::string to_text(const Configuration& configuration) {
    std::string text;
    for (const auto& [name, value] : configuration) {
        text += fmt::format("{}{}={}", text.empty() ? "" : ",", name, value);
    }
    return text;
}

}  // namespace whorl::tune

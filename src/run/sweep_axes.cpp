#include "run/sweep_axes.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"

namespace whorl::runner {
namespace {

[[noreturn]] void refuse_range(const Override& setting, std::string_view cause) {
    throw InputError(fmt::format("{}={}: {}", setting.key, setting.value, cause));
}

std::vector<std::string> values_of_range(const Override& setting, Words parts) {
    const bool multiplies = parts[2].starts_with('x');
    const double first = parse_real(parts[0]).value_or(NAN);
    const double last = parse_real(parts[1]).value_or(NAN);
    const double step = parse_real(parts[2].substr(multiplies ? 1 : 0)).value_or(NAN);
    const double steps =
        multiplies ? std::log(last / first) / std::log(step) : (last - first) / step;
    if (!(steps >= 0) || !std::isfinite(steps) || !std::isfinite(step)) {
        refuse_range(setting,
                     "a range reads FIRST:LAST:STEP or FIRST:LAST:xFACTOR, and its steps lead from "
                     "the first to the last");
    }
    if (steps >= most_sweep_runs)
        refuse_range(setting, fmt::format("a sweep has at most {} runs", most_sweep_runs));
    std::vector<std::string> values;
    // Rounding must not drop the last value, nor show in any.
    for (int taken = 0; taken <= steps + 1e-9; ++taken) {
        const double value = multiplies ? first * std::pow(step, taken) : first + taken * step;
        values.push_back(fmt::format(
            "{:.12g}", !multiplies && std::abs(value) < 1e-9 * std::abs(step) ? 0 : value));
    }
    return values;
}

}  // namespace

std::vector<SweepAxis> axes_of(const std::vector<Override>& overrides) {
    std::vector<SweepAxis> axes;
    for (const Override& setting : overrides) {
        const std::vector<std::string_view> entries = split_outside_brackets(setting.value);
        const std::vector<std::string_view> parts = split(setting.value, ':');
        if (entries.size() > 1) {
            if (std::ranges::count(entries, "") > 0)
                refuse_range(setting, "an entry of the list is empty");
            axes.push_back({setting.key, {entries.begin(), entries.end()}});
        } else if (parts.size() == 3 && parse_real(parts[0])) {
            axes.push_back({setting.key, values_of_range(setting, parts)});
        } else {
            continue;
        }
        if (std::ranges::count(overrides, setting.key, &Override::key) > 1)
            refuse_range(setting, "the key is given twice");
    }
    return axes;
}

std::vector<Settings> combinations(const std::vector<SweepAxis>& axes) {
    std::vector<Settings> all{{}};
    for (const SweepAxis& axis : axes) {
        if (all.size() * axis.values.size() > most_sweep_runs) {
            throw InputError(
                fmt::format("with {} the sweep has more than {} runs", axis.key, most_sweep_runs));
        }
        std::vector<Settings> longer;
        for (const Settings& settings : all) {
            for (const std::string& value : axis.values)
                longer.emplace_back(settings).push_back({axis.key, value});
        }
        all = std::move(longer);
    }
    return all;
}

Input with_settings(Input input, const Settings& settings) {
    for (const Override& setting : settings) {
        if (std::ranges::count(input.overrides, setting.key, &Override::key) == 0)
            input.overrides.push_back(setting);
        std::ranges::replace_if(
            input.overrides, [&](const Override& given) { return given.key == setting.key; },
            setting);
    }
    return input;
}

std::string as_overrides(const Settings& settings) {
    std::string text;
    for (const auto& [key, value] : settings)
        text += fmt::format("{}{}={}", text.empty() ? "" : " ", key, value);
    return text;
}

}  // namespace whorl::runner

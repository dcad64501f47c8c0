#include "cli/duration.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>

#include "core/text.h"

namespace whorl::cli {
namespace {

constexpr double minute = 60;
constexpr double hour = 60 * minute;
constexpr double day = 24 * hour;

double amount_in(std::string_view text) {
    const double amount = parse_real(trimmed(text)).value_or(NAN);
    return amount >= 0 ? amount : NAN;
}

double clock_seconds(std::string_view text) {
    const auto halves = split(text, '-');
    const auto parts = split(halves.back(), ':');
    if (halves.size() > 2 || parts.size() > 3) return NAN;
    double seconds = halves.size() == 2 ? amount_in(halves.front()) * day : 0;
    double unit = halves.size() == 2 || parts.size() == 3 ? hour : minute;
    for (const std::string_view part : parts) {
        seconds += amount_in(part) * unit;
        unit /= 60;
    }
    return seconds;
}

double spelt_seconds(std::string_view text) {
    const std::map<std::string_view, double> units{
        {"ms", 1e-3},  {"s", 1},        {"sec", 1},         {"second", 1},
        {"m", minute}, {"min", minute}, {"minute", minute}, {"h", hour},
        {"hr", hour},  {"hour", hour},  {"d", day},         {"day", day}};
    constexpr std::string_view digits = "0123456789.";
    const auto take = [&text](std::size_t count) {
        const std::string_view taken = text.substr(0, count);
        text.remove_prefix(taken.size());
        return trimmed(taken);
    };
    double seconds = 0;
    while (!text.empty()) {
        const double amount = amount_in(take(text.find_first_not_of(digits)));
        std::string_view name = take(text.find_first_of(digits));
        if (name.size() > 2 && name.ends_with('s')) name.remove_suffix(1);
        if (!units.contains(name)) return NAN;
        seconds += amount * units.at(name);
    }
    return seconds;
}

}  // namespace

std::optional<double> parse_duration(std::string_view text) {
    const std::string word = lower_case(trimmed(text));
    const double seconds =
        word.find_first_of(":-") == std::string::npos ? spelt_seconds(word) : clock_seconds(word);
    return seconds > 0 && std::isfinite(seconds) ? std::optional(seconds) : std::nullopt;
}

}  // namespace whorl::cli

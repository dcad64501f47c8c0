#include "analysis/request.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.h"
#include "neighbors/cell_list.h"

namespace whorl::analysis {
namespace {

using expr::Place;
using Kind = Measure::Kind;

constexpr std::array<std::string_view, 3> kind_names{"spectrum", "profile", "histogram"};
constexpr int most_bins = 100'000;

/// Takes what comes before the first `sign` from `rest`.
std::optional<Place> take_before(Place& rest, char sign) {
    const std::size_t length = rest.text().find(sign);
    if (length == std::string_view::npos) return std::nullopt;
    const Place part{rest.source, rest.begin, rest.begin + length};
    rest.begin = part.end + 1;
    return part;
}

std::vector<int> axes_in(const Place& place) {
    std::vector<int> axes;
    for (const char letter : trimmed(place.text())) axes.push_back(letter - 'x');
    std::ranges::sort(axes);
    if (axes.empty() || axes.size() > 2 || axes.front() < 0 || axes.back() > 2 ||
        std::ranges::adjacent_find(axes) != axes.end())
        expr::refuse(
            place, "a profile runs along one or two of x, y and z, as in z:FORMULA or xy:FORMULA");
    return axes;
}

void read_bins(Place& rest, Measure& measure) {
    std::vector<Place> parts;
    while (const auto part = take_before(rest, ':')) parts.push_back(*part);
    if (parts.size() > 3) expr::refuse(measure.place, "a histogram is [LOW:HIGH:][BINS:]FORMULA");
    if (parts.size() % 2 == 1) {
        const std::int64_t bins = parse_integer(trimmed(parts.back().text())).value_or(0);
        if (bins < 1 || bins > most_bins)
            expr::refuse(parts.back(),
                         fmt::format("the bins must be a whole number from 1 to {}", most_bins));
        measure.bins = static_cast<int>(bins);
    }
    if (parts.size() < 2) return;
    const double low = parse_real(trimmed(parts[0].text())).value_or(NAN);
    const double high = parse_real(trimmed(parts[1].text())).value_or(NAN);
    if (!(low < high && std::isfinite(high - low)))
        expr::refuse(parts[0].through(parts[1]),
                     "the range must be two finite numbers, LOW:HIGH, the lower first");
    measure.range = {low, high};
}

/// `number` counts those of its kind.
Measure parse_measure(Kind kind, const std::string& text, int number) {
    Place rest =
        Place::of_argument(fmt::format("--{}", kind_names.at(static_cast<int>(kind))), text);
    Measure measure{kind, {}, rest};
    if (Place after = rest; const auto name = take_before(after, '=')) {
        if (expr::is_name(trimmed(name->text())) && !after.text().starts_with('=')) {
            measure.name = trimmed(name->text());
            expr::require_name(measure.name, *name);
            rest = after;
        }
    }
    if (kind == Kind::histogram) read_bins(rest, measure);
    if (kind == Kind::profile) {
        const std::optional<Place> axes = take_before(rest, ':');
        if (!axes) expr::refuse(rest, "a profile begins with its axis, as in z:FORMULA");
        measure.axes = axes_in(*axes);
    }
    measure.formula = expr::parse(rest);
    const expr::Term& last = measure.formula.terms.back();
    if (measure.name.empty())
        measure.name = last.kind == expr::Term::Kind::name ? last.name : std::to_string(number);
    return measure;
}

Search parse_search(const Analysis& options) {
    const auto formula = [](const char* option, const std::string& text) {
        return text.empty() ? std::nullopt
                            : std::optional(expr::parse(Place::of_argument(option, text)));
    };
    const double length = options.link_length;
    if (length != 0 &&
        !(length >= neighbors::shortest_length && length <= neighbors::longest_length))
        throw InputError(fmt::format("--link-length {}: it must be from 1e-150 to 1e150", length));
    return {formula("--find", options.find).value(),
            formula("--link", options.link),
            formula("--weight", options.weight),
            formula("--peak", options.peak),
            options.connectivity,
            length,
            options.min_size,
            fmt::format("{}; {}; {}; {}; {}; {}; {}", options.find, options.link, options.weight,
                        options.peak, options.connectivity, length, options.min_size)};
}

}  // namespace

std::string Measure::file_name() const {
    return fmt::format("{}_{}", kind_names.at(static_cast<int>(kind)), name);
}

bool is_wanted(const Analysis& options) {
    if (!options.find.empty()) return true;
    for (const auto& [option, is_given] : std::initializer_list<std::pair<const char*, bool>>{
             {"--connectivity", options.connectivity != 0},
             {"--link", !options.link.empty()},
             {"--link-length", options.link_length != 0},
             {"--min-size", options.min_size != 1},
             {"--weight", !options.weight.empty()},
             {"--peak", !options.peak.empty()}}) {
        if (is_given)
            throw InputError(fmt::format("{} is for structures; add --find CONDITION", option));
    }
    return !options.spectra.empty() || !options.profiles.empty() || !options.histograms.empty();
}

Request parse_request(const Analysis& options) {
    Request request;
    if (!options.find.empty()) request.search = parse_search(options);
    const auto add = [&](Kind kind, const std::vector<std::string>& texts) {
        int number = 0;
        for (const std::string& text : texts) {
            Measure measure = parse_measure(kind, text, ++number);
            if (std::ranges::count(request.measures, measure.file_name(), &Measure::file_name) > 0)
                expr::refuse(measure.place,
                             fmt::format("another is written to {}.csv; put NAME= before this one",
                                         measure.file_name()));
            request.measures.push_back(std::move(measure));
        }
    };
    add(Kind::spectrum, options.spectra);
    add(Kind::profile, options.profiles);
    add(Kind::histogram, options.histograms);
    return request;
}

}  // namespace whorl::analysis

#include "run/sweep_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/text.h"
#include "io/table.h"
#include "view/curves.h"

namespace whorl::runner {
namespace {

/// The 97.5% quantile.
double student_t(std::size_t freedom) {
    constexpr std::array few{12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306};
    const auto count = static_cast<double>(freedom);
    // The Cornish-Fisher series is then good to 0.2%.
    return freedom <= few.size() ? few[freedom - 1]
                                 : 1.96 + 2.372 / count + 2.823 / (count * count);
}

/// Nothing unless every run has ended well and has a number.
std::optional<Estimate> estimate_at(const SweepResults::Point& point, const std::string& column) {
    std::vector<double> numbers;
    for (const SweepRow& row : point.rows) {
        if (row.status != "ok" || !std::isfinite(row.number(column))) return std::nullopt;
        numbers.push_back(row.number(column));
    }
    return estimate(numbers);
}

std::string status_at(const SweepResults::Point& point) {
    const auto other =
        std::ranges::find_if(point.rows, [](const SweepRow& row) { return row.status != "ok"; });
    return other == point.rows.end() ? "ok" : other->status;
}

double middle_of(const Saturation& saturation) {
    return std::midpoint(saturation.below, saturation.above);
}

std::string describe(const Saturation& saturation) {
    if (saturation.status == "stopped") return "the search for saturation was stopped\n";
    if (!saturation.status.empty() && !saturation.is_found()) {
        return fmt::format("no saturation point: a run ended with {} at {} = {:.4g} or below\n",
                           saturation.status, load_key, saturation.above);
    }
    if (std::isnan(saturation.low_load_latency))
        return "no saturation point: even the lowest load gave no latency\n";
    if (!saturation.is_found())
        return fmt::format("no saturation up to {} = {:.4g}\n", load_key, saturation.below);
    return fmt::format(
        "saturation between {} = {:.4g} and {:.4g}, at {:.3g} flits per node and cycle; latency at "
        "low load {:.4g} cycles\n",
        load_key, saturation.below, saturation.above,
        middle_of(saturation) * saturation.flits_per_rate, saturation.low_load_latency);
}

/// The font is given only valid UTF-8, and a label only so much room.
std::string lettered(const std::string& text) {
    return Json::parse(to_text(Json(text.substr(0, 70)))).get<std::string>();
}

/// The columns of any run, but for those that are settings.
std::vector<std::string> measured_in(const std::vector<SweepRow>& rows) {
    Json all = Json::object();
    for (const SweepRow& row : rows) all.update(row.columns);
    for (const Override& setting : rows.front().settings) all.erase(setting.key);
    std::vector<std::string> names;
    for (const auto& entry : all.items()) names.push_back(entry.key());
    return names;
}

bool is_a_number(const Override& setting) {
    return std::isfinite(parse_real(setting.value).value_or(NAN));
}

}  // namespace

Estimate estimate(std::span<const double> numbers) {
    const auto count = static_cast<double>(numbers.size());
    const double mean = std::accumulate(numbers.begin(), numbers.end(), 0.0) / count;
    if (numbers.size() < 2) return {mean, 0};
    double squares = 0;
    for (const double number : numbers) squares += (number - mean) * (number - mean);
    return {mean, student_t(numbers.size() - 1) * std::sqrt(squares / (count - 1) / count)};
}

Json SweepResults::columns() const {
    const std::vector<std::string> measured = measured_in(rows);
    Json table = Json::object();
    for (std::size_t number = 0; const SweepRow& row : rows) {
        table["run"].push_back(number++);
        for (const Override& setting : row.settings) {
            Json value = setting.value;
            if (is_a_number(setting)) value = *parse_real(setting.value);
            if (const auto whole = parse_integer(setting.value)) value = *whole;
            table[setting.key].push_back(value);
        }
        table["status"].push_back(row.status);
        for (const std::string& name : measured)
            table[name].push_back(row.columns.value(name, Json()));
    }
    return table;
}

void SweepResults::write_table(const std::filesystem::path& path) const {
    const std::vector<std::string> measured = measured_in(rows);
    io::Table table{.head = {}, .rows = rows.size(), .fill = {}};
    io::RowWriter head(table.style, table.head);
    head.name("run");
    for (const Override& setting : rows.front().settings) head.name(setting.key);
    head.name("status");
    for (const std::string& name : measured) head.name(name);
    head.end_row();
    table.fill = [&](std::size_t number, io::RowWriter& writer) {
        const SweepRow& row = rows[number];
        writer.integer(number);
        for (const Override& setting : row.settings) {
            if (is_a_number(setting)) {
                writer.field() += setting.value;
            } else {
                writer.name(setting.value);
            }
        }
        writer.name(row.status);
        for (const std::string& name : measured)
            writer.field() += std::isnan(row.number(name)) ? "" : row.columns[name].dump();
    };
    io::write_table(path, table, 1, [] {});
}

void SweepResults::write_plot(const std::filesystem::path& path) const {
    const bool is_by_load = curves.front().saturation.has_value();
    const std::size_t seeds = curves.front().points.front().rows.size();
    view::Curves plot{
        .title = lettered(title),
        .caption = seeds > 1 ? fmt::format("means of {} seeds, with 95% intervals", seeds) : "",
        .x_name = is_by_load ? "offered load (flits per node and cycle)" : x_key,
        .y_name = column == latency_column ? "packet latency (cycles)" : column,
        .x_words = {},
        .starts_at_zero = is_by_load,
        .curves = {}};
    if (is_by_load) plot.caption += fmt::format("{}dashed: saturation", seeds > 1 ? "  ·  " : "");
    const auto is_word = [](const Point& point) {
        return !std::isfinite(parse_real(point.value).value_or(NAN));
    };
    if (!is_by_load && std::ranges::any_of(curves.front().points, is_word)) {
        for (const Point& point : curves.front().points)
            plot.x_words.push_back(lettered(point.value));
    }
    for (const Curve& curve : curves) {
        view::Curve& drawn = plot.curves.emplace_back();
        drawn.name = lettered(as_overrides(curve.settings));
        if (curve.saturation && curve.saturation->is_found())
            drawn.limit = middle_of(*curve.saturation) * curve.saturation->flits_per_rate;
        for (const Point& point : curve.points) {
            const std::optional<Estimate> y = estimate_at(point, column);
            double x = plot.x_words.empty() ? parse_real(point.value).value_or(0)
                                            : static_cast<double>(&point - curve.points.data());
            if (is_by_load) x = offered_load(point.rows.front());
            if (y) drawn.points.push_back({x, y->mean, y->margin});
        }
        std::ranges::sort(drawn.points, {}, &view::Curve::Point::x);
    }
    io::write_png(path, view::draw_curves(plot));
}

std::string SweepResults::text() const {
    std::string text;
    for (const Curve& curve : curves) {
        if (!curve.settings.empty()) text += as_overrides(curve.settings) + '\n';
        text += fmt::format("{:>20}  {}\n", x_key, column);
        for (const Point& point : curve.points) {
            const std::optional<Estimate> found = estimate_at(point, column);
            std::string value = found ? fmt::format("{:g}", found->mean) : status_at(point);
            if (value == "ok") value = "none";
            if (found && point.rows.size() > 1) value += fmt::format(" ± {:.2g}", found->margin);
            text += fmt::format("{:>20}  {}\n", point.value, value);
        }
        if (curve.saturation) text += describe(*curve.saturation);
    }
    return text;
}

Json SweepResults::json() const {
    Json list = Json::array();
    for (const Curve& curve : curves) {
        Json object{{"settings", Json::object()}, {"points", Json::array()}};
        for (const auto& [key, value] : curve.settings) object["settings"][key] = value;
        for (const Point& point : curve.points) {
            const Estimate found = estimate_at(point, column).value_or(Estimate{NAN, NAN});
            object["points"].push_back({{"value", point.value},
                                        {"status", status_at(point)},
                                        {"mean", found.mean},
                                        {"margin", found.margin}});
        }
        if (const std::optional<Saturation>& saturation = curve.saturation) {
            object["saturation"] =
                !saturation->is_found()
                    ? Json()
                    : Json{{"between", {saturation->below, saturation->above}},
                           {"flit_rate", middle_of(*saturation) * saturation->flits_per_rate},
                           {"low_load_latency", saturation->low_load_latency}};
        }
        list.push_back(std::move(object));
    }
    return {{"runs", rows.size()}, {"key", x_key}, {"column", column}, {"curves", list}};
}

}  // namespace whorl::runner

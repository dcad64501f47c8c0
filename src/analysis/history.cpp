#include "analysis/history.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "analysis/table.h"
#include "view/curves.h"
#include "view/picture.h"

namespace whorl::analysis {
namespace {

/// Of all that are kept for a plot.
constexpr std::size_t most_kept_values = 1 << 18;
constexpr std::size_t most_curves = 7;
/// Of a plotted spectrum, as a share of its peak.
constexpr double deepest_power = 1e-14;

}  // namespace

History::History(const Measure& measure, const Outlets& outlets, bool continues)
    : measure_(measure), table_(open_table(outlets, measure.file_name(), continues)) {}

std::vector<std::string> History::axis_names() const {
    if (measure_.axes.empty()) return {measure_.kind == Measure::Kind::spectrum ? "k" : "value"};
    std::vector<std::string> names;
    names.reserve(measure_.axes.size());
    for (const int axis : measure_.axes) names.push_back(expr::component_name(1, axis));
    return names;
}

std::string History::value_name() const {
    return std::array{"power", "mean", "count"}.at(static_cast<int>(measure_.kind));
}

void History::add(const Progress& now, Reading reading) {
    std::string text = table_.is_empty() ? fmt::format("step,time,{},{}\n",
                                                       fmt::join(axis_names(), ","), value_name())
                                         : "";
    const auto end = std::back_inserter(text);
    for (std::int64_t n = 0; n < std::ssize(reading.values); ++n) {
        fmt::format_to(end, "{},{},", now.step, now.time);
        std::int64_t rest = n;
        for (const Axis& axis : reading.bins) {
            fmt::format_to(end, "{},", axis.centre_of(rest % axis.cells));
            rest /= axis.cells;
        }
        fmt::format_to(end, "{}\n", reading.values[n]);
    }
    table_.write(text);
    table_.flush();

    if (!kept_.empty() && ((count_ - 1) % stride_ != 0 || reading.bins.size() > 1))
        kept_.pop_back();
    const std::size_t room =
        measure_.kind == Measure::Kind::profile ? most_kept_values / reading.values.size() : 0;
    if (kept_.size() >= std::clamp<std::size_t>(room, 32, 1024)) {
        std::erase_if(kept_, [place = 0](const Timed&) mutable { return place++ % 2 == 1; });
        stride_ *= 2;
    }
    kept_.push_back({now.time, std::move(reading)});
    ++count_;
    last_step_ = now.step;
}

io::Image History::curves() const {
    const bool is_spectrum = measure_.kind == Measure::Kind::spectrum;
    view::Curves plot{std::string(measure_.place.text()),
                      {},
                      axis_names().front(),
                      value_name(),
                      {},
                      false,
                      {},
                      false};
    view::Reach xs;
    view::Reach ys;
    const std::size_t count = std::min(kept_.size(), most_curves);
    for (std::size_t n = 0; n < count; ++n) {
        const auto& [time, reading] = kept_[count == 1 ? 0 : n * (kept_.size() - 1) / (count - 1)];
        view::Curve& curve = plot.curves.emplace_back();
        curve.name = "t = " + view::typeset(time);
        for (std::int64_t bin = is_spectrum ? 1 : 0; bin < std::ssize(reading.values); ++bin) {
            const double x = reading.bins.front().centre_of(bin);
            double y = reading.values[bin];
            if (is_spectrum && y < 0) plot.y_name = "|power|";
            if (is_spectrum) y = y == 0 ? NAN : std::abs(y);
            if (std::isfinite(x)) curve.points.push_back({x, y});
            xs.cover({&x, 1});
            ys.cover({&y, 1});
        }
    }
    plot.caption =
        count == 1 ? plot.curves.front().name : fmt::format("{} of {} looks", count, count_);
    if (is_spectrum && ys.high > 0) {
        plot.x_scale = view::Scale::logarithmic(xs.low, xs.high);
        plot.y_scale =
            view::Scale::logarithmic(std::max(ys.low, deepest_power * ys.high) / 2, 2 * ys.high);
    }
    return view::draw_curves(plot);
}

io::Image History::diagram() const {
    const Reading& last = kept_.back().reading;
    const std::vector<std::string> names = axis_names();
    const std::string title(measure_.place.text());
    if (names.size() == 2)
        return view::draw_diagram({title,
                                   "t = " + view::typeset(kept_.back().time),
                                   {names[0], names[1]},
                                   last.bins,
                                   last.values});
    // Each column shows the look that is nearest in time.
    constexpr std::int64_t columns = 960;
    const Axis times{columns, kept_.front().time,
                     (kept_.back().time - kept_.front().time) / columns};
    std::vector<double> values(columns * last.values.size());
    for (std::int64_t column = 0; column < columns; ++column) {
        const Timed& nearest = *std::ranges::min_element(kept_, {}, [&](const Timed& one) {
            return std::abs(one.time - times.centre_of(column));
        });
        for (std::size_t row = 0; row < last.values.size(); ++row)
            values[row * columns + column] = nearest.reading.values[row];
    }
    return view::draw_diagram({title,
                               fmt::format("{} looks", count_),
                               {"time", names[0]},
                               {times, last.bins.front()},
                               values});
}

void History::draw(const std::filesystem::path& folder) const {
    if (kept_.empty()) return;
    const bool is_map = measure_.axes.size() == 2 ||
                        (measure_.axes.size() == 1 && kept_.back().time > kept_.front().time);
    io::write_png(folder / (measure_.file_name() + ".png"), is_map ? diagram() : curves());
}

}  // namespace whorl::analysis

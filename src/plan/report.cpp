#include "plan/report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "view/curves.h"

namespace whorl::plan {
namespace {

double number(const Json& row, const char* key) { return row.at(key).get<double>(); }

std::string notes_on(const Json& row) {
    std::string text = fmt::format("{} ranks: run with --decomposition {}", number(row, "ranks"),
                                   row.at("decomposition").get<std::string>());
    if (row.contains("step_seconds_without_faults")) {
        const double healthy = number(row, "step_seconds_without_faults");
        text += fmt::format("; the faults cost {:+.1f}% of {:.4g} ms",
                            100 * (number(row, "step_seconds") / healthy - 1), 1e3 * healthy);
    }
    for (const Json& link : row.at("busiest_links"))
        text += fmt::format("\n    {} is busy for {:.0f}% of a step",
                            link.at("link").get<std::string>(), 100 * number(link, "busy"));
    return text + '\n';
}

}  // namespace

std::string table_of(const Json& plan) {
    const Json& machine = plan.at("machine");
    std::string text = fmt::format(
        "Predictions of {} scaling on {}, in ms a step.\nLinks: {:g} GB/s and {:g} us. Within a "
        "node of {} ranks: {:g} GB/s and {:g} us.\n{}\n\n",
        plan.at("scaling").get<std::string>(), machine.at("file").get<std::string>(),
        1e-9 * number(machine, "link_bandwidth"), 1e6 * number(machine, "link_latency"),
        number(machine, "ranks_per_node"), 1e-9 * number(machine, "node_bandwidth"),
        1e6 * number(machine, "node_latency"),
        plan.at("compute") == "given" ? "Nothing was measured."
                                      : fmt::format("Only compute was measured, on one block: {}.",
                                                    plan.at("device").get<std::string>()));
    text += fmt::format("{:>7} {:>15} {:>9} {:>9} {:>9} {:>9} {:>10} {:>10} {:>9}\n", "ranks",
                        "block", "step", "compute", "copies", "network", "reductions", "efficiency",
                        "GB a rank");
    std::string notes;
    for (const Json& row : plan.at("predictions")) {
        const auto part = [&](const char* name) { return 1e3 * number(row.at("parts"), name); };
        text += fmt::format(
            "{:>7} {:>15} {:9.4g} {:9.4g} {:9.3g} {:9.3g} {:10.3g} {:9.0f}% {:9.3g}\n",
            number(row, "ranks"),
            fmt::to_string(fmt::join(row.at("block").get<std::vector<std::int64_t>>(), "x")),
            1e3 * number(row, "step_seconds"), part("compute"), part("copies"), part("network"),
            part("reductions"), 100 * number(row, "efficiency"),
            1e-9 * number(row, "memory_bytes"));
        notes += notes_on(row);
    }
    return text + '\n' + notes;
}

io::Image plot_of(const Json& plan, const std::string& input) {
    const std::filesystem::path machine = plan.at("machine").at("file").get<std::string>();
    view::Curves plot{fmt::format("Predicted {} scaling", plan.at("scaling").get<std::string>()),
                      fmt::format("{} on {}", input, machine.filename().string()),
                      "ranks",
                      "ms a step",
                      {},
                      false,
                      {{"predicted", {}, {}}, {"ideal", {}, {}}, {"without faults", {}, {}}}};
    view::Reach times;
    for (const Json& row : plan.at("predictions")) {
        const double step = 1e3 * number(row, "step_seconds");
        std::vector values{step, step * number(row, "efficiency")};
        if (row.contains("step_seconds_without_faults"))
            values.push_back(1e3 * number(row, "step_seconds_without_faults"));
        plot.curves.resize(values.size());
        for (std::size_t n = 0; n < values.size(); ++n)
            plot.curves[n].points.push_back({number(row, "ranks"), values[n]});
        times.cover(values);
    }
    const std::vector<view::Curve::Point>& points = plot.curves.front().points;
    plot.x_scale = view::Scale::logarithmic(points.front().x / 1.3, points.back().x * 1.3);
    plot.y_scale = view::Scale::logarithmic(times.low / 1.3, times.high * 1.3);
    return view::draw_curves(plot);
}

}  // namespace whorl::plan

#include "run/label_report.h"
#include "core/json.h"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <functional>
#include <numeric>
#include <utility>

namespace whorl::runner {
namespace {

/// A longer histogram is shown with a row for each power of two.
constexpr std::size_t most_single_rows = 20;

struct Noun {
    std::string_view one;
    std::string_view many;

    [[nodiscard]] std::string counted(std::uint64_t count) const {
        return fmt::format("{} {}", count, count == 1 ? one : many);
    }
};

constexpr Noun component_noun{"component", "components"};

Noun member_noun(Subject subject) {
    if (subject == Subject::mask) return {"cell", "cells"};
    return subject == Subject::points ? Noun{"point", "points"} : Noun{"vertex", "vertices"};
}

Speed speed_of(const Findings& findings) {
    const auto per = [&](std::string_view unit, std::uint64_t count) {
        const double nanoseconds = 1e9 * findings.seconds.loop;
        return Speed{count == 0 ? 0 : nanoseconds / static_cast<double>(count), std::string(unit)};
    };
    if (findings.subject == Subject::graph) return per("edge", findings.edges);
    if (findings.subject == Subject::stream) {
        return per("operation", findings.edges + findings.queries);
    }
    return per(member_noun(findings.subject).one,
               std::accumulate(findings.shape.begin(), findings.shape.end(), std::uint64_t{1},
                               std::multiplies<>()));
}

std::string describe_contents(const Findings& findings) {
    if (findings.subject == Subject::mask) {
        std::string sides;
        for (const std::int64_t side : findings.shape) {
            sides += fmt::format("{}{}", sides.empty() ? "" : " x ", side);
        }
        return sides + " cells";
    }
    std::string members = member_noun(findings.subject).counted(findings.shape.front());
    if (findings.subject == Subject::points) return members;
    if (findings.subject == Subject::graph) {
        return fmt::format("{}, {}", members, Noun{"edge", "edges"}.counted(findings.edges));
    }
    return fmt::format("{}, {}, {}", members,
                       Noun{"insertion", "insertions"}.counted(findings.edges),
                       Noun{"query", "queries"}.counted(findings.queries));
}

std::string histogram_table(const SizeHistogram& histogram, std::string_view members) {
    if (histogram.empty()) return {};
    const auto row_of = [&](std::uint64_t size) {
        return histogram.size() <= most_single_rows ? size : std::bit_floor(size);
    };
    std::string table = fmt::format("\n{:>21} {:>12} {:>12}\n", "size", "components", members);
    for (auto entry = histogram.begin(); entry != histogram.end();) {
        const std::uint64_t least = entry->first;
        std::uint64_t greatest = least;
        Headcount row;
        for (; entry != histogram.end() && row_of(entry->first) == row_of(least); ++entry) {
            greatest = entry->first;
            row.components += entry->second;
            row.members += entry->first * entry->second;
        }
        const std::string sizes =
            least == greatest ? std::to_string(least) : fmt::format("{} to {}", least, greatest);
        table += fmt::format("{:>21} {:>12} {:>12}\n", sizes, row.components, row.members);
    }
    return table + '\n';
}

std::string summary_of(const Findings& findings, const std::string& input,
                       const LabelOptions& options) {
    const Noun member = member_noun(findings.subject);
    std::string text = fmt::format("{} ({}): {}\n{}\n", input, findings.format,
                                   describe_contents(findings), headline(findings));
    if (const Headcount& dropped = findings.census.dropped; dropped.components > 0) {
        text += fmt::format("dropped: {} with {}\n", component_noun.counted(dropped.components),
                            member.counted(dropped.members));
    }
    if (options.verify) text += "verified by an independent search\n";
    return text + histogram_table(findings.census.histogram, member.many);
}

std::string json_of(const Findings& findings, const LabelOptions& options) {
    const Census& census = findings.census;
    const auto& [setup, loop, total] = findings.seconds;
    const Speed speed = speed_of(findings);
    Json object{{"status", "ok"},
                {"device", findings.device},
                {"seconds", {{"setup", setup}, {"loop", loop}, {"total", total}}},
                {"speed", {{"nanoseconds", speed.nanoseconds}, {"per", speed.per}}},
                {"format", findings.format}};
    if (findings.subject == Subject::mask) {
        object["shape"] = findings.shape;
    } else {
        object["vertices"] = findings.shape.front();
    }
    if (!findings.algorithm.empty()) {
        object["edges"] = findings.edges;
        object["algorithm"] = findings.algorithm;
    }
    object["components"] = census.kept.components;
    object["largest"] = census.largest();
    Json::object_t histogram;  // Its own way to insert would search all the keys so far.
    histogram.reserve(census.histogram.size());
    for (const auto& [size, count] : census.histogram) {
        histogram.emplace_back(std::to_string(size), count);
    }
    object["size_histogram"] = std::move(histogram);
    if (options.min_size || options.keep_largest) {
        object["dropped"] = {{"components", census.dropped.components},
                             {"members", census.dropped.members}};
    }
    if (options.verify) object["verified"] = true;

    std::string text = to_text(object);
    if (findings.subject != Subject::stream || options.answer) return text;
    text.pop_back();
    return text.append(R"(,"batches":[)").append(findings.batches).append("]}");
}

}  // namespace

std::string_view members_of(Subject subject) { return member_noun(subject).many; }

std::string headline(const Findings& findings) {
    const Census& census = findings.census;
    if (census.kept.components == 0) return "no components";
    const std::uint64_t all = census.kept.members + census.dropped.members;
    // Rounded down, so that 100% means all.
    const std::uint64_t permille = 1000 * census.largest() / all;
    return fmt::format(
        "{}; the largest has {} ({}.{}%)", component_noun.counted(census.kept.components),
        member_noun(findings.subject).counted(census.largest()), permille / 10, permille % 10);
}

void append_json(std::span<const BatchAnswers> batches, std::string& elements) {
    for (const auto& [components, connected] : batches) {
        elements += fmt::format(R"({}{{"components":{},"answers":[)", elements.empty() ? "" : ",",
                                components);
        for (const bool answer : connected) elements += answer ? "true," : "false,";
        if (!connected.empty()) elements.pop_back();
        elements += "]}";
    }
}

LabelResult report(Findings findings, const std::string& input, const LabelOptions& options) {
    LabelResult result;
    result.speed = speed_of(findings);
    result.summary = summary_of(findings, input, options);
    result.json = json_of(findings, options);
    result.components = findings.census.kept.components;
    result.largest = findings.census.largest();
    result.size_histogram = std::move(findings.census.histogram);
    if (options.return_labels) result.labels = std::move(findings.labels);
    result.shape = std::move(findings.shape);
    result.device = std::move(findings.device);
    result.seconds = findings.seconds;
    return result;
}

}  // namespace whorl::runner

#include "tune/report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <vector>

namespace whorl::tune {
namespace {

using Json = nlohmann::ordered_json;
using Row = std::vector<std::string>;

constexpr std::size_t ranks_shown = 20;

std::string aligned(const std::vector<Row>& rows) {
    std::vector<std::size_t> widths(rows.front().size());
    for (const Row& row : rows) {
        for (std::size_t k = 0; k < row.size(); ++k) widths[k] = std::max(widths[k], row[k].size());
    }
    std::string text;
    for (const Row& row : rows) {
        for (std::size_t k = 0; k < row.size(); ++k) {
            text += fmt::format("{}{:>{}}", k == 0 ? "" : "  ", row[k], widths[k]);
        }
        text += '\n';
    }
    return text;
}

Row heading(const Space& space) {
    Row row{"rank"};
    for (const Parameter& parameter : space.parameters()) row.push_back(parameter.name);
    row.insert(row.end(), {"ms", "speedup", "GB/s", "registers", "spilled", "occupancy"});
    return row;
}

double bandwidth_of(const Attempt& attempt, const Result& result) {
    return result.trial_bytes / attempt.seconds;
}

Row row_of(std::string rank, const Attempt& attempt, const Space& space, const Result& result) {
    Row row{std::move(rank)};
    for (const Parameter& parameter : space.parameters()) {
        row.push_back(std::to_string(attempt.configuration.at(parameter.name)));
    }
    const auto& [registers, spilled_bytes, occupancy] = attempt.usage;
    row.insert(row.end(), {fmt::format("{:.4f}", 1e3 * attempt.seconds),
                           fmt::format("{:.3f}", result.standard.seconds / attempt.seconds),
                           fmt::format("{:.1f}", 1e-9 * bandwidth_of(attempt, result)),
                           registers ? std::to_string(*registers) : "-",
                           spilled_bytes ? std::to_string(*spilled_bytes) : "-",
                           occupancy ? fmt::format("{:.0f}%", 100 * *occupancy) : "-"});
    return row;
}

const char* word_for(Verdict verdict) {
    return std::array{"ok", "fault", "failed"}.at(static_cast<std::size_t>(verdict));
}

Json json_of(const Attempt& attempt, const Result& result) {
    Json object{{"configuration", attempt.configuration},
                {"status", word_for(attempt.verdict)},
                {"compile_seconds", attempt.compile_seconds}};
    if (attempt.verdict == Verdict::ok) {
        object["seconds"] = attempt.seconds;
        object["bandwidth"] = bandwidth_of(attempt, result);
    } else {
        object["error"] = attempt.error;
    }
    const auto& [registers, spilled_bytes, occupancy] = attempt.usage;
    if (registers) object["registers"] = *registers;
    if (spilled_bytes) object["spilled_bytes"] = *spilled_bytes;
    if (occupancy) object["occupancy"] = *occupancy;
    return object;
}

std::string title_of(const Key& key) {
    return fmt::format("{}{}{}, {} precision, about {}, on {} ({})", key.kernel,
                       key.variant.empty() ? "" : " ", key.variant, key.precision, key.size_class,
                       key.device, key.driver);
}

}  // namespace

std::string ranking_table(const Tunable& tunable, const Result& result) {
    std::vector<Row> rows{heading(tunable.space)};
    std::string skipped;
    for (std::size_t rank = 1; const Attempt& attempt : result.ranking) {
        if (attempt.verdict != Verdict::ok) {
            skipped += fmt::format("{}: {}: {}\n", word_for(attempt.verdict),
                                   to_text(attempt.configuration), attempt.error);
        } else if (attempt.configuration == result.standard.configuration) {
            rows.push_back(row_of(fmt::format("default {}", rank), attempt, tunable.space, result));
        } else if (rank <= ranks_shown) {
            rows.push_back(row_of(std::to_string(rank), attempt, tunable.space, result));
        }
        ++rank;
    }
    return fmt::format(
        "{} on {} points: tried {} of {} candidates in {:.1f} s\n\n{}\n{}chosen: {}\n",
        tunable.name, fmt::join(result.size, " x "), result.ranking.size(), result.candidates,
        result.seconds, aligned(rows), skipped, to_text(result.chosen.configuration));
}

Json ranking_json(const Tunable& tunable, const Result& result) {
    Json parameters = Json::array();
    for (const Parameter& each : tunable.space.parameters()) {
        parameters.push_back(
            {{"name", each.name}, {"values", each.values}, {"default", each.standard}});
    }
    Json ranking = Json::array();
    for (const Attempt& attempt : result.ranking) ranking.push_back(json_of(attempt, result));
    return {{"parameters", parameters},
            {"candidates", result.candidates},
            {"scratch_size", result.size},
            {"ranking", ranking}};
}

void warn_of_faults(const Tunable& tunable, const Result& result, const Warn& warn) {
    const auto fault = std::ranges::find(result.ranking, Verdict::fault, &Attempt::verdict);
    if (fault == result.ranking.end()) return;
    warn(
        fmt::format("a fault in Whorl or the device's compiler: {} gives other bits than its "
                    "default with {}; {} such candidates were left out",
                    tunable.name, to_text(fault->configuration),
                    std::ranges::count(result.ranking, Verdict::fault, &Attempt::verdict)));
}

std::string record_list(std::span<const Record> records) {
    std::string text;
    for (const Record& record : records) {
        text += fmt::format("{}\n    {}  speedup {:.3f}  kernel {:.8}\n", title_of(record.key),
                            to_text(record.configuration), record.speedup, record.key.hash);
    }
    return text;
}

std::string defines(const Space& space, const Record& record) {
    std::string text = fmt::format("// {}\n", title_of(record.key));
    for (const Parameter& parameter : space.parameters()) {
        const int value = parameter.in_effect ? parameter.in_effect(record.configuration)
                                              : record.configuration.at(parameter.name);
        text += fmt::format("#define {} ({})\n", parameter.macro, value);
    }
    return text;
}

}  // namespace whorl::tune

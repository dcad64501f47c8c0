#include "run/sweep_runs.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <exception>
#include <thread>

#include "core/text.h"
#include "device/cpu/team.h"
#include "run/input.h"
#include "run/kinds.h"
#include "run/prepared_run.h"

namespace whorl::runner {
namespace {

/// A series gives its last values, and the first measured class of a network has no prefix.
Json columns_of(Json result) {
    Json tree = Json::object();
    for (const auto& [name, values] : result["series"].items()) {
        if (!values.empty()) tree[name] = values.back();
    }
    for (const auto& [number, traffic] : result["classes"].items()) {
        const bool is_first = traffic["measured"] == true && tree.count("hops") == 0;
        traffic.erase("measured");
        (is_first ? tree : tree["class" + number]).update(traffic);
    }
    if (result.contains("cycles")) tree["cycles"] = result["cycles"].back();
    for (const auto* key : {"speed", "tuning", "series"}) result.erase(key);
    for (const auto& [key, value] : result.items()) {
        if (value.is_object()) value.erase("busiest");
        if (value.is_object() || value.is_number()) tree[key] = value;
    }
    Json columns = Json::object();
    const Json flat = tree.flatten();
    for (const auto& [pointer, value] : flat.items()) {
        std::string name = pointer.substr(1);
        std::ranges::replace(name, '/', '.');
        if (name.ends_with(".mean")) name.resize(name.rfind('.'));
        columns[name] = value;
    }
    return columns;
}

}  // namespace

double SweepRow::number(const std::string& column) const {
    const auto found = columns.find(column);
    return found != columns.end() && found->is_number() ? found->get<double>() : NAN;
}

SweepRuns::SweepRuns(const SweepOptions& options)
    : options_(options),
      input_(read_input(options.run)),
      kind_(kind_name(input_, options.run)),
      is_on_cpu_(kind_ == "network" || options.run.device == "auto" ||
                 options.run.device.starts_with("cpu")),
      workers_(options.run.threads > 0 ? options.run.threads : device::cpu::default_threads()) {}

void SweepRuns::warn(std::string_view line) {
    const std::scoped_lock lock(mutex_);
    if (warnings_.emplace(line).second) options_.run.warn(line);
}

void SweepRuns::check(const Settings& settings) {
    RunOptions options = options_.run;
    options.warn = [this](std::string_view line) { warn(line); };
    read_job(with_settings(input_, settings), options);
}

SweepRow SweepRuns::run_one(const Settings& settings, RunOptions options, const std::string& folder,
                            bool keeps_files) {
    Input input = with_settings(input_, settings);
    input.steps = options.steps;
    options.saves.clear();
    options.warn = [this](std::string_view line) { warn(line); };
    if (is_on_cpu_ && options.device == "auto") options.device = "cpu";
    // Runs that share the cores would mislead the tuner.
    if (is_on_cpu_) options.tuning = "off";
    options.out /= keeps_files ? "run-" + folder : fmt::format(".trial-{}-{}", getpid(), folder);
    const RunResult result = run_input(input, options, Stopwatch());
    std::error_code has_files;
    if (keeps_files) {
        std::filesystem::remove(options.out, has_files);
    } else {
        std::filesystem::remove_all(options.out, has_files);
    }
    const std::scoped_lock lock(mutex_);
    device_ = result.device;
    options_.progress(++ended_);
    return {settings, result.status, result.error, columns_of(Json::parse(result.json))};
}

SweepRow SweepRuns::probe(const Settings& settings) {
    RunOptions options = options_.run;
    options.steps = 0;
    options.threads = 1;
    return run_one(settings, options, "0", false);
}

std::vector<SweepRow> SweepRuns::run(const std::vector<Settings>& all, bool are_trials) {
    std::vector<SweepRow> rows;
    rows.reserve(all.size());
    for (const Settings& settings : all)
        rows.push_back({.settings = settings, .status = "stopped", .error = {}});
    const int at_once = is_on_cpu_ ? std::clamp(static_cast<int>(all.size()), 1, workers_) : 1;
    RunOptions options = options_.run;
    options.threads = kind_ == "network" ? 1 : workers_ / at_once;
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        device::cpu::unbind_thread();
        for (std::size_t number = next++; number < all.size() && !options.stop(); number = next++) {
            try {
                rows[number] = run_one(all[number], options, std::to_string(number), !are_trials);
            } catch (const std::exception& fault) {
                const auto* error = dynamic_cast<const Error*>(&fault);
                rows[number].status = error ? error->status() : "internal_error";
                rows[number].error = fault.what();
            }
        }
    };
    std::vector<std::jthread> threads;
    threads.reserve(at_once);
    while (std::ssize(threads) < at_once) threads.emplace_back(work);
    threads.clear();
    return rows;
}

}  // namespace whorl::runner

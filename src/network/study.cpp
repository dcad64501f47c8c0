#include "network/study.h"

#include <array>

#include "network/limits.h"

namespace whorl::network {
namespace {

Mode read_mode(const Config& config) {
    const Value type = config["sim_type"];
    constexpr std::array<std::string_view, 5> names{"latency", "throughput", "batch", "trace",
                                                    "gpgpusim"};
    const std::size_t place = type.one_of(names);
    if (!config["trace_file"].text().empty()) {
        if (type.text() == "batch" || type.text() == "throughput")
            config.warn(type.about("without effect, as trace_file gives all the traffic"));
        return Mode::trace;
    }
    if (type.text() != "gpgpusim") return static_cast<Mode>(place);
    config.warn(
        type.about("no host program gives the traffic here, so the file's own is run as sim_type = "
                   "latency; trace_file gives yours"));
    return Mode::latency;
}

std::vector<Thresholds> read_thresholds(const Config& config, int classes) {
    std::vector<Thresholds> thresholds;
    for (int number = 0; number < classes; ++number) {
        const auto own = [&](std::string_view key) {
            return config[key].items(number + 1).back().real();
        };
        thresholds.push_back({own("latency_thres"),
                              {own("warmup_thres"), own("acc_warmup_thres")},
                              {own("stopping_thres"), own("acc_stopping_thres")}});
    }
    return thresholds;
}

Schedule read_schedule(const Config& config, Mode mode, int classes) {
    const Value simulations = config["sim_count"];
    if (mode == Mode::trace && simulations.integer() != 1)
        simulations.refuse("a trace is played once");
    return {.mode = mode,
            .simulations = simulations.integer(1),
            .period = config["sample_period"].integer(1),
            .warm_up_periods = config["warmup_periods"].integer(0),
            .most_periods = config["max_samples"].integer(1),
            .thresholds = read_thresholds(config, classes),
            .batch = {config["batch_size"].integer(0),
                      std::max(config["max_outstanding_requests"].integer(), 0)},
            .batches = config["batch_count"].integer(1),
            .counts_queueing = config["include_queuing"].flag(),
            .cycles_before_warning = config["deadlock_warn_timeout"].integer(0),
            .last_cycle = {}};
}

OutputSettings read_output(const Config& config, Mode mode) {
    const Value sent = config["sent_packets_out"];
    if (!sent.text().empty() && mode != Mode::batch)
        config.warn(sent.about("without effect, as in BookSim, unless sim_type = batch"));
    return {.prints_csv = config["print_csv_results"].flag(),
            .counts_pairs = config["pair_stats"].flag(),
            .statistics = config["stats_out"].text(),
            .sent_packets = mode == Mode::batch ? sent.text() : "",
            .packets = config["packets_out"].text(),
            .listing = config["stats_out"].text().empty() ? "" : config.listing()};
}

}  // namespace

Study read_study(const Input& input, const Warn& warn) {
    const Config config(input, warn);
    const Mode mode = read_mode(config);
    Study study;
    study.name = input.name;
    study.model =
        read_model(config, mode == Mode::trace ? KindsInUse{} : read_kinds_in_use(config));
    Model& model = study.model;
    study.files_read = {input.name};
    for (const FurtherFile& file : input.further_files) study.files_read.emplace_back(file.name);
    const auto file_of = [&](const std::string& key) {
        return study.files_of_keys[key] = study.files_read.emplace_back(config.file(key));
    };
    if (config["topology"].text() == "anynet") file_of("network_file");
    if (mode == Mode::trace) {
        model.classes = 1;
        study.classes.emplace_back().pattern_name = "trace";
        study.trace = read_trace(file_of("trace_file"), model.wiring().nodes());
        study.format = {config["flit_size"].integer(1),
                        config["trace_packet_size"].integer(1, most_flits)};
    } else {
        study.classes = read_classes(config, model);
    }
    // Before this seed may be taken from the clock: a checkpoint has the streams themselves.
    study.settings = config.changed_settings();
    model.seed = read_seed(config, "seed", model.banner);
    study.schedule = read_schedule(config, mode, model.classes);
    study.schedule.last_cycle = input.steps;
    study.output = read_output(config, mode);
    study.preamble = config.echo() + model.banner;
    return study;
}

}  // namespace whorl::network

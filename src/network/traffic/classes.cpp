#include "network/traffic/classes.h"

#include <fmt/format.h>

#include "network/limits.h"

namespace whorl::network {
namespace {

Process read_bursts(const Value::Call& call, double rate, const Config& config, Model& model) {
    const std::vector<Value> given = call.parameters(4);
    const auto parameter = [&](std::size_t place, std::string_view key) {
        return (place < given.size() ? given[place] : config[key])
            .real(std::numeric_limits<double>::lowest(), 1);
    };
    double on = parameter(0, "burst_alpha");
    double off = parameter(1, "burst_beta");
    double while_on = parameter(2, "burst_r1");
    if (std::ranges::count_if(std::array{on, off, while_on},
                              [](double value) { return value < 0; }) != 1) {
        call.name.refuse(
            "exactly one of burst_alpha, burst_beta and burst_r1 is negative, and follows from the "
            "rate");
    }
    double& derived = on < 0 ? on : (off < 0 ? off : while_on);
    if (on < 0) {
        on = off * rate / (while_on - rate);
    } else if (off < 0) {
        off = on * (while_on - rate) / rate;
    } else {
        while_on = rate * (on + off) / on;
    }
    if (std::isnan(derived)) derived = 0;
    double given_rate = rate;
    if (rate > 0 && (derived < 0 || derived > 1)) {
        derived = std::clamp(derived, 0.0, 1.0);
        given_rate = on > 0 ? while_on * on / (on + off) : 0;
        config.warn(call.name.about(fmt::format(
            "these bursts cannot give the injection_rate; they give {:g} packets per cycle",
            given_rate)));
    }

    Process process{given_rate, Odds(while_on), Odds(on), Odds(off), {}};
    const int nodes = model.wiring().nodes();
    if (given.size() == 4) {
        for (const Value& state : given[3].items(nodes))
            process.is_on_at_first.push_back(state.integer(0, 1));
    } else {
        for (int node = 0; node < nodes; ++node)
            process.is_on_at_first.push_back(Random(model.setup_streams).below(2));
    }
    return process;
}

Process read_process(const Value& name, double rate, const Config& config, Model& model) {
    const Value::Call call = name.call();
    if (call.name.one_of(std::array<std::string_view, 2>{"bernoulli", "on_off"}) == 1)
        return read_bursts(call, rate, config, model);
    static_cast<void>(call.parameters(0));
    return {rate, Odds(rate), {}, {}, {}};
}

TrafficClass read_class(const Config& config, int number, Model& model) {
    const auto own = [&](std::string_view key) { return config[key].items(number + 1).back(); };
    TrafficClass traffic;
    traffic.has_requests = own("use_read_write").flag();
    if (traffic.has_requests) {
        int all_four = 0;
        for (std::size_t kind = 1; kind < kind_names.size(); ++kind) {
            all_four += traffic.size_of_kind[kind] =
                own(fmt::format("{}_size", kind_names[kind])).integer(1, most_flits);
            traffic.subnet_of_kind[kind] =
                config[fmt::format("{}_subnet", kind_names[kind])].integer(0, model.subnets - 1);
        }
        traffic.sizes = Lottery(all_four / 2);
        traffic.of_write = Odds(own("write_fraction").real(0, 1));
    } else {
        traffic.sizes = Lottery(own("packet_size"), own("packet_size_rate"), 1, most_flits);
    }
    const Value rate = own("injection_rate");
    const bool counts_flits = config["injection_rate_uses_flits"].flag();
    traffic.rate = rate.real(0) / (counts_flits ? traffic.sizes.mean() : 1);
    if (traffic.rate > 1) {
        rate.refuse(counts_flits
                        ? fmt::format("a node makes at most one packet of {:g} flits in a cycle",
                                      traffic.sizes.mean())
                        : "this counts packets for each node and cycle; use a number from 0 to 1");
    }
    traffic.priority = own("class_priority").integer(0);
    traffic.is_measured = own("measure_stats").flag();
    traffic.pattern_name = own("traffic").text();
    traffic.pattern = read_pattern(own("traffic"), config, model);
    traffic.process = read_process(own("injection_process"), traffic.rate, config, model);
    return traffic;
}

}  // namespace

KindsInUse read_kinds_in_use(const Config& config) {
    KindsInUse kinds{.plain = false};
    for (const Value& value :
         config["use_read_write"].items(config["classes"].integer(1, most_classes))) {
        (value.flag() ? kinds.requests_and_replies : kinds.plain) = true;
    }
    return kinds;
}

std::vector<TrafficClass> read_classes(const Config& config, Model& model) {
    if (const Value sizes = config["packet_size"];
        model.classes == 1 && sizes.items().size() > 1 && !sizes.text().starts_with("{{")) {
        config.warn(
            sizes.about(fmt::format("as in BookSim, these are the sizes of several classes, and "
                                    "there is one; a mix reads {{{}}}",
                                    sizes.text())));
    }
    for (const auto* key : {"traffic", "injection_rate", "injection_process"}) {
        if (std::ssize(config[key].items()) > model.classes)
            config.warn(config[key].about(fmt::format(
                "this has an entry for each class, and classes is only {}", model.classes)));
    }
    std::vector<TrafficClass> classes;
    classes.reserve(model.classes);
    for (int number = 0; number < model.classes; ++number)
        classes.push_back(read_class(config, number, model));
    return classes;
}

}  // namespace whorl::network

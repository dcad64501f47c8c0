// Runs networks from text, and makes up configurations.
#pragma once

#include <fmt/format.h>

#include <random>
#include <string>
#include <vector>

#include "network/experiment.h"
#include "support/scratch.h"

namespace whorl::network {

inline Input input_of(std::string text) {
    return {.name = "test.cfg", .text = std::move(text), .overrides = {}, .steps = {}};
}

struct Trial {
    /// It goes on from a checkpoint, if it is given one.
    template <class... Checkpoint>
    explicit Trial(const std::string& text, int threads = 1, const Checkpoint&... checkpoint)
        : study(read_study(input_of(text), [](const std::string& /*line*/) {})),
          engine(study.model, threads),
          outlets{.folder = ".",
                  .print = [this](std::string_view lines) { report += lines; },
                  .warn = {}},
          experiment(study, engine, outlets, checkpoint...) {
        engine.keep_outcomes();
    }

    /// Calls `after_cycle` after each.
    template <class AfterCycle>
    Experiment::Ending run(const AfterCycle& after_cycle) {
        while (!experiment.is_over()) {
            experiment.advance();
            packets.insert(packets.end(), engine.outcomes().begin(), engine.outcomes().end());
            after_cycle();
        }
        experiment.wind_up();
        return experiment.ending();
    }

    Experiment::Ending run() {
        return run([] {});
    }

    /// Without the echo of the input.
    [[nodiscard]] std::string results() const { return report.substr(study.preamble.size()); }

    std::string report;
    std::vector<Packet> packets;
    Study study;
    Engine engine;
    Outlets outlets;
    Experiment experiment;
};

class Dice {
public:
    explicit Dice(unsigned seed) : engine_(seed) {}

    int between(int least, int most) {
        return least + static_cast<int>(engine_() % (most - least + 1));
    }
    std::string one_of(const std::vector<std::string>& texts) {
        return texts[engine_() % texts.size()];
    }
    std::string maybe(const std::vector<std::string>& texts) {
        return between(0, 2) == 0 ? one_of(texts) : "";
    }

    /// With a routing function that needs at most 4 virtual channels. An anynet may be in pieces.
    std::string topology(const Scratch& scratch) {
        switch (between(0, 8)) {
            case 0:
                return "topology = mesh;" + radices() +
                       routing({"dor", "xy_yx", "romm", "planar_adapt", "min_adapt"});
            case 1:
            case 2:
                return "topology = torus;" + radices() +
                       routing({"dim_order", "dim_order_bal", "valiant"});
            case 3:
                return "topology = cmesh; k = 4; c = 4; xr = 2; yr = 2;" +
                       routing({"dor_no_express"});
            case 4:
                return "topology = flatfly; k = 3; x = 3; c = 2; xr = 2;" +
                       routing({"ran_min", "ugal", "valiant"});
            case 5:
                return one_of({"topology = fly; routing_function = dest_tag;",
                               "topology = fattree; routing_function = anca;"}) +
                       "k = 2; n = 3;";
            case 6:
                return one_of({"topology = qtree;", "topology = tree4;"}) + "k = 4; n = 3;" +
                       routing({"nca"});
            case 7: return "topology = dragonflynew; k = 1; n = 1;" + routing({"min", "ugal"});
            default: break;
        }
        scratch.write("random.net", anynet());
        return fmt::format("topology = anynet; network_file = \"{}\"; routing_function = min;",
                           (scratch / "random.net").string());
    }

    std::string router() {
        const std::vector<std::string> allocators{"islip",
                                                  "islip(2)",
                                                  "select",
                                                  "pim",
                                                  "loa",
                                                  "wavefront",
                                                  "max_size",
                                                  "separable_input_first",
                                                  "separable_output_first(matrix)"};
        std::string text = fmt::format("vc_buf_size = {};", between(1, 5));
        text += "vc_allocator = " + one_of(allocators) + ";";
        text += "sw_allocator = " + one_of(allocators) + ";";
        for (const std::vector<std::string>& options : std::vector<std::vector<std::string>>{
                 {"routing_delay = 0;", "routing_delay = 2;"},
                 {"vc_alloc_delay = 2;", "sw_alloc_delay = 3;", "st_final_delay = 0;",
                  "st_final_delay = 3;", "credit_delay = 2;"},
                 {"speculative = 1;", "speculative = 1; vc_allocator = piggyback;",
                  "speculative = 1; spec_sw_allocator = islip;"},
                 {"input_speedup = 2;", "output_speedup = 2; output_buffer_size = 2;",
                  "internal_speedup = 1.5;", "internal_speedup = 0.6;"},
                 {"buffer_policy = shared;", "buffer_policy = dynamic;",
                  "buffer_policy = feedback;", "buffer_policy = simplefeedback;"},
                 {"wait_for_tail_credit = 1;", "vc_busy_when_full = 1;"},
                 {"hold_switch_for_packet = 1;"},
                 {"priority = age;", "priority = queue_length;"},
                 {"subnets = 2;", "classes = 2;"}}) {
            text += maybe(options);
        }
        return text;
    }

    std::string faults(int cycle) {
        std::string text = fmt::format("dead_from = {}; fail_seed = {};", cycle, between(0, 999));
        text += fmt::format("random_dead_links = {};", between(0, 3));
        return text + maybe({"random_dead_routers = 1;"});
    }

private:
    std::string routing(const std::vector<std::string>& names) {
        return "routing_function = " + one_of(names) + ";";
    }

    std::string radices() { return "k = " + one_of({"4x4", "5x3", "3x2x3", "7", "2x6"}) + ";"; }

    std::string anynet() {
        const int routers = between(5, 12);
        std::string text = "router 0 router 1 router 2 router 3\n";
        for (int router = 0; router < routers; ++router) {
            text += fmt::format("router {0} node {0} {1}", router, between(1, 2));
            for (int links = between(0, 2); links > 0; --links) {
                const int other = (router + between(1, routers - 1)) % routers;
                text += fmt::format(" router {} {}", other, between(1, 4));
            }
            text += '\n';
        }
        return text;
    }

    std::mt19937 engine_;
};

}  // namespace whorl::network

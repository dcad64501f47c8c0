// Uses each header of an installed Whorl. Usage: client DECK
#include <whorl/devices.h>
#include <whorl/incremental.h>
#include <whorl/label.h>
#include <whorl/run.h>
#include <whorl/version.h>

#include <fstream>
#include <iostream>
#include <vector>

namespace {

bool is_refused(const whorl::RunOptions& options) {
    try {
        whorl::run(options);
        return false;
    } catch (const whorl::InputError&) {
        return true;
    }
}

bool labels_in_every_way() {
    const std::vector<whorl::Edge> edges{{3, 1}, {0, 2}};
    const std::vector<whorl::Vertex> labels{0, 1, 0, 1};

    std::ofstream("edges.txt") << "13 11\n10 12\n";
    whorl::LabelOptions options;
    options.input = "edges.txt";

    whorl::IncrementalComponents graph(4);
    const std::vector<whorl::Edge> queries{{1, 3}, {1, 2}};
    return whorl::label(options).labels == labels && whorl::label_edges(4, edges) == labels &&
           graph.add(edges, queries).connected == std::vector{true, false} &&
           graph.labels() == labels;
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    whorl::RunOptions options;
    options.input = argv[1];
    for (const whorl::DeviceInfo& device : whorl::devices()) {
        if (device.usable && device.name.starts_with("cpu")) options.device = device.name;
    }
    const whorl::RunResult result = whorl::run(options);
    std::cout << "Whorl " << whorl::version() << ": " << result.json << '\n';

    options.overrides = {"x_cells=none"};
    return result.status == "ok" && is_refused(options) && labels_in_every_way() ? 0 : 1;
}

// From a graph's file to its labels.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "components/algorithm.h"
#include "device/device.h"
#include "graphs/reader.h"

namespace whorl::components {

struct GraphRequest {
    std::optional<Algorithm> algorithm;  ///< naming one holds all edges in memory
    bool forest = false;
    bool keep_edges = false;
};

struct LabelledGraph {
    graphs::Contents contents;
    std::vector<Vertex> labels;  ///< each vertex's is the smallest vertex of its component
    std::vector<Edge> forest;    ///< if asked for: edges of the file that span each component
    std::vector<Edge> edges;     ///< if asked for: all of them, in no certain order
    std::string algorithm;
    double seconds = 0;  ///< of the labelling, and of the reading if the two were one pass
};

LabelledGraph label_graph_file(device::Device& device, io::Source& source,
                               const graphs::ReadOptions& options, const GraphRequest& request);

/// The labels of a graph in the host's memory. The edges' ends must be below `vertices`.
std::vector<Vertex> label_edges(device::Device& device, std::size_t vertices,
                                std::span<const Edge> edges,
                                const std::optional<Algorithm>& algorithm);

}  // namespace whorl::components

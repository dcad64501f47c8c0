#pragma once

#include <algorithm>
#include <filesystem>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "graphs/reader.h"

namespace whorl::graphs {

using IdPairs = std::vector<std::pair<std::string, std::string>>;

/// A file's graph in the file's own ids.
struct Reading {
    std::string format;
    std::vector<std::string> ids;  ///< in the order of the vertices
    IdPairs edges;                 ///< sorted
};

inline Reading read_ids(const std::filesystem::path& path, const ReadOptions& options = {}) {
    std::mutex mutex;
    std::vector<Edge> taken;
    io::Source source(path);
    const Contents contents =
        read_graph(source, options, [&](std::span<const Edge> edges, std::size_t /*slots*/) {
            const std::scoped_lock lock(mutex);
            taken.insert(taken.end(), edges.begin(), edges.end());
        });
    const Vertices& vertices = *contents.vertices;
    Reading reading{contents.format, std::vector<std::string>(vertices.count()), {}};
    for (Vertex vertex = 0; vertex < vertices.count(); ++vertex) {
        vertices.append_id(vertex, reading.ids[vertex]);
    }
    taken.resize(contents.edges);
    for (const Edge edge : taken) {
        reading.edges.emplace_back(reading.ids.at(vertices.vertex_in(edge.from)),
                                   reading.ids.at(vertices.vertex_in(edge.to)));
    }
    std::ranges::sort(reading.edges);
    return reading;
}

/// Cuts even a small file into many pieces.
inline ReadOptions in_pieces(std::size_t bytes) {
    ReadOptions options;
    options.threads = 3;
    options.piece_bytes = bytes;
    return options;
}

}  // namespace whorl::graphs

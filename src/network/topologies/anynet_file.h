#pragma once

#include <filesystem>
#include <map>
#include <vector>

namespace whorl::network {

/// A router of an anynet file: the latency to each of its nodes and to each of its neighbours.
struct ListedRouter {
    std::map<int, int> nodes;
    std::map<int, int> routers;
};

/// Reads lines such as `router 0 node 0 node 1 router 1 5`. Throws InputError with file and line.
std::vector<ListedRouter> read_anynet_file(const std::filesystem::path& path);

}  // namespace whorl::network

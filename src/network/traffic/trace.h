#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "network/packet.h"

namespace whorl::network {

/// Messages, numbered from 0 in the order of their lines.
struct Trace {
    struct Message {
        Cycle time = 0;  ///< the earliest at which it is sent
        int source = 0;
        int destination = 0;
        std::int64_t bytes = 0;
    };

    /// `waiter` is sent only after `awaited`, an earlier message, has arrived.
    struct Dependency {
        std::size_t awaited = 0;
        std::size_t waiter = 0;
    };

    std::vector<Message> messages;
    std::vector<Dependency> dependencies;  ///< by `awaited`
};

/// Reads lines of time, source, destination, bytes and the messages waited for. Throws InputError
/// with file and line.
Trace read_trace(const std::filesystem::path& path, int nodes);

}  // namespace whorl::network

#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "device/device.h"
#include "whorl/graph.h"

namespace whorl::components {

/// Links edges as they arrive, and keeps none but those of a spanning forest, if asked to.
class Linker {
public:
    struct Linked {
        std::span<const Vertex> roots;  ///< of each vertex; valid while the linker lives
        std::vector<Edge> spanning;
    };

    virtual ~Linker() = default;
    /// The edges' ends are below `vertices`. Many threads may call it at once.
    virtual void take(std::span<const Edge> edges, std::size_t vertices) = 0;
    virtual Linked finish(std::size_t vertices) = 0;
};

/// On a CPU the threads that bring the edges link them. Another device gets them in batches.
std::unique_ptr<Linker> make_linker(device::Device& device, bool keep_spanning);
/// The CPU's.
std::unique_ptr<Linker> host_linker(device::Device& device, bool keep_spanning);

}  // namespace whorl::components

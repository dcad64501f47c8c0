// Compiled apart from its room, because it takes in the kernel dialect.
#include <algorithm>
#include <mutex>
#include <numeric>
#include <shared_mutex>

#include "components/in_parallel.h"
#include "components/kernels/forest.h"
#include "components/linker.h"
#include "device/buffer.h"
#include "device/capacity.h"

namespace whorl::components {
namespace {

class HostLinker final : public Linker {
public:
    HostLinker(device::Device& device, bool keep_spanning)
        : device_(device), keep_spanning_(keep_spanning) {}

    void take(std::span<const Edge> edges, std::size_t vertices) override {
        std::shared_lock using_parents(moving_);
        if (vertices > parents_.size()) {
            using_parents.unlock();
            grow(vertices);
            using_parents.lock();
        }
        constexpr std::size_t ahead = 24;
        Vertex* const parent = parents_.data();
        std::vector<Edge> spanning;
        for (std::size_t k = 0; k < edges.size(); ++k) {
            const Edge coming = edges[std::min(k + ahead, edges.size() - 1)];
            __builtin_prefetch(parent + coming.from);
            __builtin_prefetch(parent + coming.to);
            if (unite(parent, edges[k].from, edges[k].to) != no_vertex && keep_spanning_) {
                spanning.push_back(edges[k]);
            }
        }
        if (spanning.empty()) return;
        const std::scoped_lock lock(adding_);
        spanning_.insert(spanning_.end(), spanning.begin(), spanning.end());
    }

    Linked finish(std::size_t vertices) override {
        grow(vertices);
        in_parallel(vertices, device_.properties().units, [&](std::size_t vertex) {
            flatten_vertex(parents_.data(), static_cast<Vertex>(vertex));
        });
        return {parents_.first(vertices), std::move(spanning_)};
    }

private:
    /// Room is doubled but touched only as needed, so the peak is 8 bytes for each vertex.
    void grow(std::size_t vertices) {
        const std::scoped_lock lock(moving_);
        const std::size_t old = parents_.size();
        if (vertices <= old) return;
        // A little more, since each growth makes all threads wait.
        const std::size_t size = std::min<std::size_t>(vertices + vertices / 16, no_vertex);
        if (size > room_.size()) {
            device::require_room(device_, {static_cast<double>(size) * sizeof(Vertex)},
                                 "labelling the graph");
            device::Buffer<Vertex> larger(device_, std::max(size, 2 * room_.size()));
            std::ranges::copy(parents_, static_cast<Vertex*>(larger.memory().on_host()));
            room_ = std::move(larger);
        }
        parents_ = {static_cast<Vertex*>(room_.memory().on_host()), size};
        std::iota(parents_.data() + old, parents_.data() + size, static_cast<Vertex>(old));
    }

    device::Device& device_;
    bool keep_spanning_;
    device::Buffer<Vertex> room_{device_, 0};
    std::span<Vertex> parents_;
    std::shared_mutex moving_;
    std::vector<Edge> spanning_;
    std::mutex adding_;
};

}  // namespace

std::unique_ptr<Linker> host_linker(device::Device& device, bool keep_spanning) {
    return std::make_unique<HostLinker>(device, keep_spanning);
}

}  // namespace whorl::components

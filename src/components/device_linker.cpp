#include <algorithm>
#include <mutex>

#include "components/forest.h"
#include "components/linker.h"

namespace whorl::components {
namespace {

class DeviceLinker final : public Linker {
public:
    DeviceLinker(device::Device& device, bool keep_spanning)
        : device_(device), keep_spanning_(keep_spanning), forest_(device, 0) {}

    void take(std::span<const Edge> edges, std::size_t vertices) override {
        constexpr std::size_t batch_edges = std::size_t{1} << 21;
        const std::scoped_lock lock(using_device_);
        vertices_ = std::max(vertices_, vertices);
        waiting_.insert(waiting_.end(), edges.begin(), edges.end());
        if (waiting_.size() >= batch_edges) link_waiting();
    }

    Linked finish(std::size_t vertices) override {
        vertices_ = vertices;
        link_waiting();
        forest_.flatten();
        roots_ = forest_.parents().read(0, vertices);
        return {roots_, std::move(spanning_)};
    }

private:
    void link_waiting() {
        if (vertices_ > forest_.vertices()) {
            forest_.grow(std::min<std::size_t>(vertices_ + forest_.vertices() / 2, no_vertex));
        }
        const device::Buffer<std::uint8_t> spans = forest_.span(EdgeList(device_, waiting_));
        if (keep_spanning_) {
            const std::vector<std::uint8_t> flags = spans.read(0, spans.size());
            for (std::size_t k = 0; k < flags.size(); ++k) {
                if (flags[k] != 0) spanning_.push_back(waiting_[k]);
            }
        }
        waiting_.clear();
    }

    device::Device& device_;
    bool keep_spanning_;
    Forest forest_;
    std::size_t vertices_ = 0;
    std::vector<Edge> waiting_;
    std::vector<Edge> spanning_;
    std::vector<Vertex> roots_;
    std::mutex using_device_;
};

}  // namespace

std::unique_ptr<Linker> make_linker(device::Device& device, bool keep_spanning) {
    if (device.properties().backend == device::Backend::cpu) {
        return host_linker(device, keep_spanning);
    }
    return std::make_unique<DeviceLinker>(device, keep_spanning);
}

}  // namespace whorl::components

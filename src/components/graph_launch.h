// How the graph kernels are built and launched.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>

#include "components/kernels/graph_types.h"
#include "device/kernel.h"

namespace whorl::kernels {
extern const device::Module graph_passes, graph_sieve, graph_batches;
}

namespace whorl::components {

/// The kernels wait on memory, so they leave registers for as many items as a GPU's unit holds.
inline device::BuildOptions graph_build_options(int group_size) {
    return {
        .group_size = group_size, .groups_per_unit = std::min(2048 / group_size, 8), .defines = {}};
}

struct GraphProgram {
    GraphProgram(device::Device& device, const device::Module& module, int wanted_group_size)
        : group_size(std::min(wanted_group_size, device.properties().largest_group)),
          program(device.build(module, graph_build_options(group_size))) {}

    int group_size;
    std::shared_ptr<device::Program> program;
};

/// A kernel that shares out a range of indices.
template <class... Parameters>
class RangeKernel {
public:
    /// An item of a GPU takes `turns` indices. A CPU's group takes as many as a GPU's would.
    RangeKernel(const GraphProgram& program, std::string_view name, int turns)
        : kernel_(*program.program, name),
          turns_(program.group_size == 1 ? 1024 * turns : turns),
          share_(std::uint64_t{1} * program.group_size * turns_) {}

    void operator()(std::uint64_t first, std::uint64_t last,
                    typename device::HostSide<Parameters>::Type... values) const {
        const auto groups = static_cast<int>((last - first + share_ - 1) / share_);
        kernel_(groups, IndexRange{first, last, turns_}, values...);
    }

private:
    device::Kernel<IndexRange, Parameters...> kernel_;
    int turns_;
    std::uint64_t share_;
};

}  // namespace whorl::components

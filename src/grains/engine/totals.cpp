#include "grains/engine/totals.h"

#include <algorithm>

#include "grains/engine/modules.h"

namespace whorl::grains {

// A group's totals have to fit OpenCL's least group memory.
Totaller::Totaller(device::Device& device, Ranks& ranks)
    : Totaller(device, ranks,
               *device.build(kernels::grains_totals, {.group_size = 64, .defines = {}})) {}

Totaller::Totaller(device::Device& device, Ranks& ranks, device::Program& program)
    : ranks_(ranks),
      total_grains_(program, "total_grains"),
      total_parts_(program, "total_parts"),
      parts_(device, std::max(total_grains_.resident_groups(), ranks.count())) {}

Totals Totaller::operator()(const Store& store, Groups group, bool is_report) {
    const auto groups = static_cast<int>(std::min(parts_.size(), store.count / 256 + 1));
    total_grains_(groups, static_cast<std::int64_t>(store.count),
                  static_cast<std::int64_t>(store.pitch), group, is_report ? 1 : 0, store.now,
                  is_report ? store.next : store.now, parts_);
    total_parts_(1, groups, ranks_.is_alone() ? 1 : 0, parts_);
    if (!ranks_.is_alone()) {
        parts_.write(ranks_.pool(parts_.read(0, 1)));
        total_parts_(1, ranks_.count(), 1, parts_);
    }
    const GrainTotals all = parts_.read(0, 1).front();
    return {.count = all.count,
            .mass = all.sums[SUM_MASS].digits[0],
            .mv2 = all.sums[SUM_MV2].digits[0],
            .mr2w2 = all.sums[SUM_MR2W2].digits[0],
            .virial = all.sums[SUM_VIRIAL].digits[0] / 2,  // each pair is met from both sides
            .low = std::to_array(all.low),
            .high = std::to_array(all.high)};
}

}  // namespace whorl::grains

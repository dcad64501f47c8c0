#include "grid/halo.h"

#include <algorithm>
#include <vector>

#include "grid/tiling.h"
#include "grid/volume.h"

namespace whorl::grid {

/// Two ranks cut what they exchange alike, whatever their devices.
class Halo::Bundler {
public:
    explicit Bundler(const Strides& strides) : strides_(strides) {}

    /// Returns how many points they have.
    std::size_t add(const std::vector<Patch>& patches) {
        const std::size_t before = points_;
        for (const Patch& patch : patches) {
            const int width = even_share(static_cast<int>(patch.length(0)), widest_bundle);
            for (Patch strip = patch; strip.low[0] < patch.high[0]; strip.low[0] += width) {
                strip.high[0] = std::min(strip.low[0] + width, patch.high[0]);
                add(strip);
            }
        }
        starting_at_[points_] = static_cast<int>(bundles_.size());
        return points_ - before;
    }

    [[nodiscard]] Bundles on(device::Device& device, std::size_t point_bytes) {
        if (points_ * point_bytes > cached_bytes) {
            for (Bundle& bundle : bundles_) bundle.streams = bundle.width >= streamed_width ? 1 : 0;
        }
        device::Buffer<Bundle> buffer(device, bundles_.size());
        buffer.write(bundles_);
        return {std::move(buffer), starting_at_};
    }

private:
    static constexpr std::int64_t points_per_bundle = 512;
    /// A GPU's group would take long over a longer row.
    static constexpr int widest_bundle = 288;
    static constexpr int streamed_width = 64;
    /// Of a halo that a core's own cache may still hold when it is needed.
    static constexpr std::size_t cached_bytes = std::size_t{1} << 20;

    void add(const Patch& patch) {
        const std::int64_t rows = std::max<std::int64_t>(points_per_bundle / patch.length(0), 1);
        const std::int64_t planes = std::max<std::int64_t>(rows / patch.length(1), 1);
        for (std::int64_t z = patch.low[2]; z < patch.high[2]; z += planes) {
            for (std::int64_t y = patch.low[1]; y < patch.high[1]; y += rows) {
                const Patch part = common_part(
                    patch, {{patch.low[0], y, z}, {patch.high[0], y + rows, z + planes}});
                bundles_.push_back({.first = strides_.corner + static_cast<double>(part.low[0]) +
                                             static_cast<double>(y) * strides_.row +
                                             static_cast<double>(z) * strides_.plane,
                                    .before = static_cast<double>(points_),
                                    .width = static_cast<int>(part.length(0)),
                                    .height = static_cast<int>(part.length(1)),
                                    .depth = static_cast<int>(part.length(2)),
                                    .streams = 0});
                points_ += part.size();
            }
        }
    }

    Strides strides_;
    std::vector<Bundle> bundles_;
    std::size_t points_ = 0;
    std::map<std::size_t, int> starting_at_{{0, 0}};
};

Halo::Halo(device::Device& device, const Partition& partition, const HaloRule& rule,
           const Strides& strides, int slots, Precision precision)
    : partition_(partition),
      is_periodic_(rule.is_periodic),
      strides_(strides),
      precision_(precision),
      exchange_(device, *partition.ranks),
      sent_{{device, 0}, {}},
      received_{{device, 0}, {}} {
    Bundler out(strides);
    Bundler in(strides);
    std::vector<Link> links;
    for (const Border& border :
         borders_of(partition.decomposition, partition.ranks->rank(), rule)) {
        links.push_back({border.rank, out.add(border.sent), in.add(border.received)});
    }
    if (links.empty()) return;
    const std::size_t point_bytes = slots * bytes_of(precision);
    exchange_.plan(links, point_bytes);
    sent_ = out.on(device, point_bytes);
    received_ = in.on(device, point_bytes);
    kernel_.emplace(*device.build(kernels::grid_halo, {}), "move_halo");
}

void Halo::move(const Bundles& bundles, bool packs, const Exchange::Leg& leg) const {
    const int first = bundles.starting_at.at(leg.first);
    (*kernel_)(bundles.starting_at.at(leg.end) - first, strides_, bundles.all, first, slots_.first,
               slots_.end - slots_.first, precision_ == Precision::float32 ? 1 : 0, packs ? 1 : 0,
               array_, leg.message);
}

void Halo::start(device::Untyped array, Slots slots) {
    if (!kernel_) return;
    array_ = array;
    slots_ = slots;
    exchange_.start((slots.end - slots.first) * bytes_of(precision_),
                    [&](const Exchange::Leg& leg) { move(sent_, true, leg); });
}

void Halo::finish() {
    if (!exchange_.is_under_way()) return;
    exchange_.finish([&](const Exchange::Leg& leg) { move(received_, false, leg); });
}

}  // namespace whorl::grid

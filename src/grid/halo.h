#pragma once

#include <map>
#include <optional>

#include "device/kernel.h"
#include "grid/decomposition.h"
#include "grid/exchange.h"
#include "grid/halo_layout.h"
#include "whorl/run.h"

namespace whorl::kernels {
extern const device::Module grid_halo;
}

namespace whorl::grid {

/// The slots from `first` to before `end`.
struct Slots {
    int first = 0, end = 0;
};

/// Brings a block of a grid the points that its neighbours hold, edges and corners too. Without a
/// neighbour it compiles and does nothing.
class Halo {
public:
    /// For arrays that have these strides, and up to `slots` slots.
    Halo(device::Device& device, const Partition& partition, const HaloRule& rule,
         const Strides& strides, int slots, Precision precision);

    [[nodiscard]] bool has_neighbour(int axis, int side) const {
        return grid::has_neighbour(partition_.decomposition, partition_.ranks->rank(), is_periodic_,
                                   axis, side);
    }

    /// Whether work that needs no halo is worth setting apart, to be done before `finish`.
    [[nodiscard]] bool takes_time() const { return exchange_.takes_time(); }

    /// Until `finish` the array's halo is not yet filled, and the array must stay.
    void start(device::Untyped array, Slots slots);
    /// Does nothing unless an exchange has started.
    void finish();

private:
    struct Bundles {
        device::Buffer<Bundle> all;
        std::map<std::size_t, int> starting_at;  ///< by the points before each link, and by all
    };
    class Bundler;

    void move(const Bundles& bundles, bool packs, const Exchange::Leg& leg) const;

    Partition partition_;
    Flags is_periodic_;
    Strides strides_;
    Precision precision_;
    Exchange exchange_;
    Bundles sent_, received_;
    std::optional<
        device::Kernel<Strides, const Bundle*, int, int, int, int, int, const void*, const void*>>
        kernel_;

    device::Untyped array_{nullptr};
    Slots slots_;
};

}  // namespace whorl::grid

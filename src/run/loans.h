#pragma once

#include <map>
#include <memory>

#include "core/editable.h"
#include "device/device.h"
#include "run/array_view.h"

namespace whorl::runner {

/// Hands out a simulation's own memory. A view never changes and never dangles: if one is still
/// held when the simulation is about to move on, it keeps the memory and the simulation gets a
/// copy.
class Loans {
public:
    explicit Loans(std::shared_ptr<device::Device> device) : device_(std::move(device)) {}

    /// The memory must have an address. `holder` keeps it alive until it is settled.
    ArrayView lend(const Location& location, std::shared_ptr<const void> holder);
    /// Before the memory changes.
    void settle();

private:
    struct Loan {
        std::shared_ptr<device::Device> device;
        std::shared_ptr<const void> holder;
    };

    std::shared_ptr<device::Device> device_;
    std::map<device::Memory*, std::weak_ptr<Loan>> open_;
};

}  // namespace whorl::runner

#include "run/loans.h"

#include <utility>

namespace whorl::runner {

ArrayView Loans::lend(const Location& location, std::shared_ptr<const void> holder) {
    std::shared_ptr<Loan> loan = open_[location.memory].lock();
    if (!loan)
        open_[location.memory] = loan = std::make_shared<Loan>(Loan{device_, std::move(holder)});
    device_->finish();
    using enum io::Element::Kind;
    const device::Properties& device = device_->properties();
    return {.first = static_cast<std::byte*>(location.memory->address()) + location.offset,
            .element = {location.is_real ? real : signed_integer, location.bytes},
            .shape = location.shape,
            .strides = location.strides,
            .gpu = device.backend == device::Backend::cuda ? std::optional(device.ordinal)
                                                           : std::nullopt,
            .owner = loan};
}

void Loans::settle() {
    // A borrower may have let go of a view while its kernels still read it.
    if (!open_.empty()) device_->finish_all();
    for (auto entry = open_.begin(); entry != open_.end(); entry = open_.erase(entry)) {
        if (const std::shared_ptr<Loan> loan = entry->second.lock())
            loan->holder = entry->first->split_off();
    }
}

}  // namespace whorl::runner

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "device/buffer.h"

namespace whorl::device {

/// Prefix sums on a device.
class Scan {
public:
    explicit Scan(Device& device);
    ~Scan();

    /// Replaces each of the first `count` values by the sum of those before it, modulo 2^32.
    void operator()(Buffer<std::uint32_t>& values, std::size_t count);

    /// The sum of all values of the last scan, in full. Waits for the device.
    [[nodiscard]] std::uint64_t total() const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace whorl::device

#include "device/scan.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "device/kernel.h"

namespace whorl::kernels {
extern const device::Module device_scan;
}

namespace whorl::device {

struct Scan::Parts {
    Parts(Device& device, Program& program)
        : sum_pieces(program, "sum_pieces"),
          scan_pieces(program, "scan_pieces"),
          // A CPU's piece must repay waking a thread. A GPU's is a whole number of cache lines.
          grain(device.properties().backend == Backend::cpu ? 32768 : 1024),
          sums(device, std::size_t{4} * scan_pieces.resident_groups()) {}

    Kernel<std::int64_t, std::int64_t, const std::uint32_t*, std::uint64_t*> sum_pieces;
    Kernel<std::int64_t, std::int64_t, const std::uint64_t*, std::uint32_t*> scan_pieces;
    std::size_t grain;           ///< a piece's length is a multiple of this
    Buffer<std::uint64_t> sums;  ///< of each piece
    int pieces = 0;              ///< of the last scan
};

Scan::Scan(Device& device) {
    BuildOptions options;
    options.group_size = std::min(256, device.properties().largest_group);
    parts_ = std::make_unique<Parts>(device, *device.build(kernels::device_scan, options));
}

Scan::~Scan() = default;

void Scan::operator()(Buffer<std::uint32_t>& values, std::size_t count) {
    if (count > values.size()) throw std::logic_error("a scan is longer than its buffer");
    Parts& parts = *parts_;
    const std::size_t per_piece = (count / (parts.sums.size() * parts.grain) + 1) * parts.grain;
    parts.pieces = static_cast<int>((count + per_piece - 1) / per_piece);
    const auto all = static_cast<std::int64_t>(count);
    const auto each = static_cast<std::int64_t>(per_piece);
    parts.sum_pieces(parts.pieces, all, each, values, parts.sums);
    parts.scan_pieces(parts.pieces, all, each, parts.sums, values);
}

std::uint64_t Scan::total() const {
    const std::vector<std::uint64_t> sums = parts_->sums.read(0, parts_->pieces);
    return std::reduce(sums.begin(), sums.end());
}

}  // namespace whorl::device

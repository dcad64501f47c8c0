#include "neighbors/cell_list.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "device/kernel.h"
#include "device/scan.h"

namespace whorl::kernels {
extern const device::Module cell_sort;
}

namespace whorl::neighbors {
namespace {

using Word = std::uint32_t;

/// Two to four buckets for a point: with fewer, a walk meets more points of far cells.
int bucket_bits_for(std::size_t capacity) {
    int bits = FEWEST_BUCKET_BITS;
    while (bits < 31 && std::size_t{1} << bits < 2 * capacity) ++bits;
    return bits;
}

CellGrid make_grid(const Space& space, double reach, std::size_t capacity) {
    const auto require_length = [](double length) {
        if (length >= shortest_length && length <= longest_length) return;
        throw std::invalid_argument("a cell list's reach or period is out of range");
    };
    if (space.dimensions < 2 || space.dimensions > 3 || capacity > most_points) {
        throw std::invalid_argument("a cell list is for under 2^32 points in 2D or 3D");
    }
    require_length(reach);
    // The margin covers the rounding of coordinates. Being no round number, it also keeps a
    // lattice of points from falling in step with the table of buckets.
    const double width = reach * 1.0010472861;
    CellGrid grid{};
    grid.dimensions = space.dimensions;
    grid.bucket_bits = bucket_bits_for(capacity);
    for (int axis = 0; axis < space.dimensions; ++axis) {
        const double period = space.period[axis];
        grid.cells_per_length[axis] = 1 / width;
        if (period == 0) continue;
        require_length(period);
        // One short of a power of two, for the same reason.
        const double most_cells = std::ldexp(1.0, CELL_BITS) - 1;
        grid.period[axis] = period;
        grid.cells_per_period[axis] = std::clamp(std::floor(period / width), 1.0, most_cells);
        grid.cells_per_length[axis] = grid.cells_per_period[axis] / period;
    }
    return grid;
}

}  // namespace

int groups_for(std::size_t points) {
    return static_cast<int>((points + POINTS_PER_GROUP - 1) / POINTS_PER_GROUP);
}

device::BuildOptions one_point_an_item(const device::Properties& device) {
    device::BuildOptions options;
    options.group_size = std::min<int>(POINTS_PER_GROUP, device.largest_group);
    options.groups_per_unit = 2;
    return options;
}

struct CellList::Sorter {
    Sorter(device::Device& device, device::Program& program, std::size_t capacity)
        : clear(program, "clear_buckets"),
          count(program, "count_buckets"),
          fill(program, "fill_buckets"),
          scan(device),
          buckets(device, capacity),
          ranks(device, capacity) {}

    device::Kernel<std::int64_t, Word*> clear;
    device::Kernel<CellGrid, std::int64_t, const double*, Word*, Word*, Word*> count;
    device::Kernel<CellGrid, std::int64_t, const double*, const Word*, const Word*, const Word*,
                   Word*, Coordinates*>
        fill;
    device::Scan scan;
    device::Buffer<Word> buckets;  ///< of each row
    device::Buffer<Word> ranks;    ///< of each row, in its bucket
};

CellList::CellList(device::Device& device, const Space& space, double reach, std::size_t capacity)
    : grid_(make_grid(space, reach, capacity)),
      starts_(device, (std::size_t{1} << grid_.bucket_bits) + 1),
      order_(device, capacity),
      positions_(device, capacity),
      sorter_(std::make_unique<Sorter>(device, *device.build(kernels::cell_sort, {}), capacity)) {}

CellList::~CellList() = default;

double CellList::bytes_for(std::size_t capacity) {
    return std::ldexp(sizeof(Word), bucket_bits_for(capacity)) +
           static_cast<double>(capacity) * (sizeof(Coordinates) + 3 * sizeof(Word));
}

void CellList::sort(const device::Buffer<double>& rows, std::size_t count) {
    if (count > order_.size() || count * grid_.dimensions > rows.size()) {
        throw std::logic_error("a cell list is given more points than its buffers hold");
    }
    Sorter& sorter = *sorter_;
    const int groups = groups_for(count);
    const auto points = static_cast<std::int64_t>(count);
    sorter.clear(groups_for(starts_.size()), static_cast<std::int64_t>(starts_.size()), starts_);
    sorter.count(groups, grid_, points, rows, sorter.buckets, sorter.ranks, starts_);
    sorter.scan(starts_, starts_.size());
    sorter.fill(groups, grid_, points, rows, sorter.buckets, sorter.ranks, starts_, order_,
                positions_);
}

}  // namespace whorl::neighbors

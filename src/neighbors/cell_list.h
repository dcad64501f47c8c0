#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "device/buffer.h"
#include "neighbors/layout.h"

namespace whorl::neighbors {

/// The squares of lengths between these are ordinary doubles.
inline constexpr double shortest_length = 1e-150;
inline constexpr double longest_length = 1e150;

inline constexpr std::size_t most_points = UINT32_MAX;

struct Space {
    int dimensions = 3;              ///< or 2
    std::array<double, 3> period{};  ///< 0 for an open axis
};

/// For a kernel that uses FOR_EACH_POINT.
int groups_for(std::size_t points);
/// For such a kernel with much to do for a point, which would leave a GPU idle on a small set.
device::BuildOptions one_point_an_item(const device::Properties& device);

/// Points sorted on a device so that a kernel finds those near one: see kernels/walk.h.
class CellList {
public:
    /// For up to `capacity` points, whose neighbours are no farther than `reach`. Throws
    /// std::invalid_argument beyond the limits above.
    CellList(device::Device& device, const Space& space, double reach, std::size_t capacity);
    ~CellList();

    /// What it takes of the device.
    static double bytes_for(std::size_t capacity);

    /// `rows` has the finite coordinates of one point after another. It allocates nothing and does
    /// not wait for the device. The order within a bucket may differ from one sort to the next.
    void sort(const device::Buffer<double>& rows, std::size_t count);

    [[nodiscard]] const CellGrid& grid() const { return grid_; }
    /// Where each bucket begins among the sorted points, and then their number.
    [[nodiscard]] const device::Buffer<std::uint32_t>& starts() const { return starts_; }
    /// Of each sorted point: its row, and its position, wrapped into the period.
    [[nodiscard]] const device::Buffer<std::uint32_t>& order() const { return order_; }
    [[nodiscard]] const device::Buffer<Coordinates>& positions() const { return positions_; }

private:
    struct Sorter;

    CellGrid grid_;
    device::Buffer<std::uint32_t> starts_;
    device::Buffer<std::uint32_t> order_;
    device::Buffer<Coordinates> positions_;
    std::unique_ptr<Sorter> sorter_;
};

}  // namespace whorl::neighbors

#pragma once

#include <cstddef>
#include <memory>

#include "device/buffer.h"
#include "neighbors/cell_list.h"
#include "whorl/graph.h"

namespace whorl::components {

/// The friends-of-friends groups of points that are on a device.
class FriendsOfFriends {
public:
    /// For up to `capacity` points, within the limits of a CellList. Those no farther apart than
    /// `link_length`, by their nearest images, are friends.
    FriendsOfFriends(device::Device& device, const neighbors::Space& space, double link_length,
                     std::size_t capacity);
    ~FriendsOfFriends();

    /// What it takes of the device.
    static double bytes_for(std::size_t capacity);

    /// `rows` has the finite coordinates of one point after another. Each one's label is the first
    /// point of its group. It allocates nothing and does not wait for the device.
    void label(const device::Buffer<double>& rows, std::size_t count,
               device::Buffer<Vertex>& labels);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace whorl::components

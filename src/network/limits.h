// The limits that the widths of the engine's fields set.
#pragma once

namespace whorl::network {

inline constexpr int most_nodes = 1 << 24;
inline constexpr int most_vcs = 256;
inline constexpr int most_vcs_of_router = 65000;
inline constexpr int most_vcs_in_all = 2'000'000'000;
inline constexpr int most_slots = 65535;  ///< of the buffer of one port
inline constexpr int most_subnets = 64;
inline constexpr int most_classes = 64;
inline constexpr int most_flits = 1 << 20;  ///< of a packet
inline constexpr int most_dimensions = 24;
inline constexpr int largest_radix = 1 << 14;  ///< of a mesh or a torus
inline constexpr int longest_delay = 1000;
inline constexpr int most_speedup = 64;

}  // namespace whorl::network

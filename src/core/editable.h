// What a program may do with the arrays of a simulation that it steps itself.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace whorl {

namespace device {
class Memory;
}

/// Whole fields as `Simulation::read` orders them, or whole records of spheres, row by row.
using NamedValues = std::map<std::string, std::span<const double>>;

/// Where an array lies on its device.
struct Location {
    device::Memory* memory = nullptr;
    std::size_t offset = 0;  ///< in bytes
    int bytes = sizeof(double);
    bool is_real = true;  ///< else a signed integer
    std::vector<std::int64_t> shape{};
    std::vector<std::int64_t> strides{};  ///< in elements
};

/// For a run on one rank, between its batches.
class Editable {
public:
    virtual ~Editable() = default;

    /// The names that `assign` takes.
    [[nodiscard]] virtual std::vector<std::string> assignable() const = 0;
    /// The run goes on from these values, with a dt that suits them. Before the first step the
    /// series starts over. Throws InputError, and keeps the old values, if they cannot be right.
    virtual void assign(const NamedValues& arrays) = 0;
    /// They hold until the next `assign` or step.
    [[nodiscard]] virtual std::map<std::string, Location> locations() = 0;
};

/// What messages call the source of assigned values.
inline constexpr const char* assignment = "the assignment";

}  // namespace whorl

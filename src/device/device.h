// What every back end implements. Solvers use it through buffer.h and kernel.h.
//
// A device has one queue. Launches may return before they have run; copies wait for all before
// them. Every failure throws Error. Several threads may `build`, `find` and `allocate` at once;
// all else is for one thread at a time.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "device/module.h"

namespace whorl::device {

enum class Backend { cpu, cuda, opencl };

struct Properties {
    Backend backend = Backend::cpu;
    std::string description;  ///< begins with what `--device` takes: "cuda:0 NVIDIA H200"
    int units = 1;            ///< threads of a CPU, multiprocessors of a GPU
    int lanes = 1;            ///< LANES of the dialect
    int largest_group = 1;
    std::size_t group_memory = 0;        ///< bytes of GROUP_ARRAYs that a kernel may have
    std::size_t large_group_memory = 0;  ///< likewise, with its one LARGE_GROUP_ARRAY
    std::size_t largest_allocation = 0;
    std::size_t cache_bytes = 0;  ///< of the last level, as far as it is known
    std::string driver;           ///< the versions of what compiles and runs its kernels
    int ordinal = 0;              ///< of a CUDA device, as other libraries count them
    int crew = 1;                 ///< processes that take each other's tasks, this one included

    /// Cores are never equally fast. With several tasks each, the quick ones can take the others'.
    [[nodiscard]] bool shares_tasks() const { return backend == Backend::cpu && units * crew > 1; }
};

/// `rows` runs of `row_bytes`, `stride` apart on the device and packed on the host.
struct Window {
    std::size_t offset = 0;
    std::size_t row_bytes = 0;
    std::size_t rows = 1;
    std::size_t stride = 0;
};

class Memory {
public:
    virtual ~Memory() = default;
    virtual void upload(const Window& window, const void* from) = 0;
    virtual void download(const Window& window, void* to) = 0;
    /// The address of what a kernel takes for a pointer to this memory.
    [[nodiscard]] virtual const void* handle() const = 0;
    /// Null unless this is the host's own memory.
    [[nodiscard]] virtual void* on_host() const { return nullptr; }
    /// What another library takes for a pointer to it. OpenCL has none.
    [[nodiscard]] virtual void* address() const { return on_host(); }
    /// Of memory with an address: gives away what lies there, and goes on with a copy elsewhere.
    [[nodiscard]] virtual std::unique_ptr<Memory> split_off() { return nullptr; }

    /// Of memory from `allocate_mail`: waits for the queue, and gives an address for MPI. No kernel
    /// may be launched on it until it is taken back.
    [[nodiscard]] virtual void* lend() { return on_host(); }
    virtual void take_back() {}
};

/// By which another process of this machine finds shared memory.
struct Ticket {
    bool operator==(const Ticket&) const = default;

    Backend backend = Backend::cpu;
    std::size_t bytes = 0;  ///< 0 if there is no such memory
    std::array<char, 64> name{};
};

/// Memory that the kernels of several processes may use.
struct SharedMemory {
    std::shared_ptr<void> first;  ///< null if it could not be had
    Ticket ticket{};
};

struct Argument {
    const void* value;
    std::size_t size;
};

/// What a compiled kernel takes of its device, as far as the back end tells.
struct Usage {
    std::optional<int> registers;      ///< of an item
    std::optional<int> spilled_bytes;  ///< of an item's variables that are not in registers
    std::optional<double> occupancy;   ///< the share of a unit's places for items that it fills
};

class Launcher {
public:
    virtual ~Launcher() = default;
    virtual void launch(int groups, std::span<const Argument> arguments) = 0;
    /// How many groups the whole device runs at once.
    [[nodiscard]] virtual int resident_groups() const = 0;
    [[nodiscard]] virtual Usage usage() const { return {}; }
};

/// A compiled module. Its launchers keep it alive.
class Program {
public:
    virtual ~Program() = default;
    /// Throws std::logic_error unless the kernel exists with this signature.
    virtual std::unique_ptr<Launcher> find(std::string_view name,
                                           const std::type_info& signature) = 0;
};

/// The choices that a GPU compiles in. A CPU ignores them.
struct BuildOptions {
    int group_size = 128;     ///< GROUP_SIZE
    int groups_per_unit = 1;  ///< GROUPS_PER_UNIT: leave registers for so many groups at once
    std::map<std::string, int> defines;
    std::size_t large_array_bytes = 0;  ///< of each kernel's LARGE_GROUP_ARRAY
};

/// A device outlives the memory and programs that it made.
class Device {
public:
    virtual ~Device() = default;
    [[nodiscard]] virtual const Properties& properties() const = 0;
    [[nodiscard]] virtual std::size_t available_bytes() const = 0;
    /// Zeroed, and aligned to 256 bytes.
    virtual std::unique_ptr<Memory> allocate(std::size_t bytes) = 0;
    /// For messages: pinned memory of the host's, which kernels read and write where it lies. With
    /// `mpi_takes_cuda_memory` a CUDA device gives its own.
    virtual std::unique_ptr<Memory> allocate_mail(std::size_t bytes,
                                                  bool /*mpi_takes_cuda_memory*/) {
        return allocate(bytes);
    }
    /// Not zeroed. Neither of these throws: OpenCL has none, and a system may forbid it.
    virtual SharedMemory allocate_shared(std::size_t /*bytes*/) { return {}; }
    /// Of another process with the same back end.
    virtual SharedMemory open_shared(const Ticket& /*ticket*/) { return {}; }
    /// The processes of a machine make way for each other: see cpu/crew.h and turns.h. Each gets
    /// its ticket, and joins with all of them, before it builds anything.
    virtual Ticket crew_ticket() { return {}; }
    virtual void join_crew(std::span<const Ticket> /*tickets*/, int /*place*/) {}
    /// While this process waits for others. Returns whether its core has worked for one meanwhile.
    virtual bool make_way() { return false; }
    virtual std::shared_ptr<Program> build(const Module& module, const BuildOptions& options) = 0;
    virtual void finish() = 0;
    /// Also waits for what other libraries of this process have launched.
    virtual void finish_all() { finish(); }
    /// Waits for the launches that `work` makes, and returns their seconds by the device's clock.
    virtual double time(const std::function<void()>& work) = 0;
};

}  // namespace whorl::device

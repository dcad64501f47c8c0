#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "device/device.h"
#include "device/opencl/api.h"

namespace whorl::device::opencl {

/// A device's context, the memory in it and the order of its commands.
class Queue {
public:
    explicit Queue(cl_device_id device);
    Queue(const Queue&) = delete;
    Queue& operator=(const Queue&) = delete;
    ~Queue();

    [[nodiscard]] cl_device_id device() const { return device_; }
    [[nodiscard]] cl_context context() const { return context_.get(); }

    std::unique_ptr<Memory> allocate(std::size_t bytes, cl_mem_flags flags = 0);
    [[nodiscard]] std::size_t allocated_bytes() const { return allocated_bytes_; }
    /// Counts up whenever a buffer is freed, since a new one may then get the same handle.
    [[nodiscard]] std::uint64_t generation() const { return generation_; }

    [[nodiscard]] cl_int launch(cl_kernel kernel, std::size_t groups, std::size_t group_size);
    void finish();
    double time(const std::function<void()>& work);

private:
    class ClMemory;

    [[nodiscard]] cl_command_queue commands() const { return (timing_ ? timed_ : plain_).get(); }

    cl_device_id device_;
    Owned<cl_context, clReleaseContext> context_;
    /// Time stamps slow every launch of a queue, so only `time` uses one that has them.
    Owned<cl_command_queue, clReleaseCommandQueue> plain_;
    Owned<cl_command_queue, clReleaseCommandQueue> timed_;
    bool timing_ = false;
    std::vector<Owned<cl_event, clReleaseEvent>> timed_launches_;
    std::atomic<std::size_t> allocated_bytes_ = 0;
    std::atomic<std::uint64_t> generation_ = 0;
};

}  // namespace whorl::device::opencl

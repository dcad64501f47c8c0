#include "device/opencl/queue.h"

#include <fmt/format.h>

#include <array>
#include <type_traits>

#include "device/contract.h"

namespace whorl::device::opencl {

class Queue::ClMemory final : public Memory {
public:
    ClMemory(std::size_t bytes, cl_mem_flags flags, Queue& queue) : bytes_(bytes), queue_(queue) {
        const std::string what = fmt::format("allocating {} bytes", bytes);
        buffer_ = create(what, clCreateBuffer, queue.context(), CL_MEM_READ_WRITE | flags, bytes,
                         nullptr);
        owner_.reset(buffer_);
        // Drivers put off the allocation until this, its first use. A long pattern fills faster.
        const std::uint64_t zero = 0;
        check(clEnqueueFillBuffer(queue.commands(), buffer_, &zero,
                                  bytes % sizeof zero == 0 ? sizeof zero : 1, 0, bytes, 0, nullptr,
                                  nullptr),
              what);
        check(clFinish(queue.commands()), what);
        queue_.allocated_bytes_ += bytes_;
    }

    ClMemory(const ClMemory&) = delete;
    ClMemory& operator=(const ClMemory&) = delete;

    ~ClMemory() override {
        queue_.allocated_bytes_ -= bytes_;
        queue_.generation_ += 1;
    }

    void upload(const Window& window, const void* from) override {
        copy(window, from, clEnqueueWriteBuffer, clEnqueueWriteBufferRect, "writing a buffer");
    }

    void download(const Window& window, void* to) override {
        copy(window, to, clEnqueueReadBuffer, clEnqueueReadBufferRect, "reading a buffer");
    }

    [[nodiscard]] const void* handle() const override { return &buffer_; }

    [[nodiscard]] void* lend() override {
        return mapped_ =
                   create("mapping a buffer", clEnqueueMapBuffer, queue_.commands(), buffer_,
                          CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes_, 0, nullptr, nullptr);
    }

    void take_back() override {
        check(clEnqueueUnmapMemObject(queue_.commands(), buffer_, mapped_, 0, nullptr, nullptr),
              "unmapping a buffer");
    }

private:
    template <class Host, class CopyRow, class CopyRows>
    void copy(const Window& window, Host* host, CopyRow copy_row, CopyRows copy_rows,
              std::string_view what) {
        check_window(window, bytes_);
        if (window.rows == 0 || window.row_bytes == 0) return;
        // Some drivers want a whole stride after a rectangle's last row, so that goes alone.
        const std::size_t rows = window.rows - 1;
        using Byte = std::conditional_t<std::is_const_v<Host>, const char, char>;
        check(copy_row(queue_.commands(), buffer_, CL_TRUE, window.offset + rows * window.stride,
                       window.row_bytes, static_cast<Byte*>(host) + rows * window.row_bytes, 0,
                       nullptr, nullptr),
              what);
        if (rows == 0) return;
        using Triple = std::array<std::size_t, 3>;
        const Triple device_origin{window.offset % window.stride, window.offset / window.stride, 0};
        const Triple host_origin{};
        const Triple extent{window.row_bytes, rows, 1};
        check(copy_rows(queue_.commands(), buffer_, CL_TRUE, device_origin.data(),
                        host_origin.data(), extent.data(), window.stride, 0, window.row_bytes, 0,
                        host, 0, nullptr, nullptr),
              what);
    }

    std::size_t bytes_;
    Queue& queue_;
    cl_mem buffer_ = nullptr;
    void* mapped_ = nullptr;
    Owned<cl_mem, clReleaseMemObject> owner_;
};

Queue::Queue(cl_device_id device)
    : device_(device),
      context_(create("clCreateContext", clCreateContext, nullptr, 1, &device, nullptr, nullptr)),
      plain_(create("clCreateCommandQueue", clCreateCommandQueue, context(), device, 0)),
      timed_(create("clCreateCommandQueue", clCreateCommandQueue, context(), device,
                    CL_QUEUE_PROFILING_ENABLE)) {}

// A driver's threads must not be at work when the process ends. An error no longer matters.
Queue::~Queue() { clFinish(commands()); }

std::unique_ptr<Memory> Queue::allocate(std::size_t bytes, cl_mem_flags flags) {
    return std::make_unique<ClMemory>(bytes, flags, *this);
}

cl_int Queue::launch(cl_kernel kernel, std::size_t groups, std::size_t group_size) {
    const std::size_t items = groups * group_size;
    cl_event event = nullptr;
    const cl_int status =
        clEnqueueNDRangeKernel(commands(), kernel, 1, nullptr, &items, &group_size, 0, nullptr,
                               timing_ ? &event : nullptr);
    if (event != nullptr) timed_launches_.emplace_back(event);
    return status;
}

void Queue::finish() { check(clFinish(commands()), "clFinish"); }

double Queue::time(const std::function<void()>& work) {
    finish();
    timed_launches_.clear();
    timing_ = true;
    try {
        work();
        finish();
    } catch (...) {
        clFinish(commands());
        timing_ = false;
        throw;
    }
    timing_ = false;
    if (timed_launches_.empty()) return 0;
    const auto start = query<cl_ulong>(clGetEventProfilingInfo, timed_launches_.front().get(),
                                       CL_PROFILING_COMMAND_START);
    const auto end = query<cl_ulong>(clGetEventProfilingInfo, timed_launches_.back().get(),
                                     CL_PROFILING_COMMAND_END);
    return 1e-9 * static_cast<double>(end - start);
}

}  // namespace whorl::device::opencl

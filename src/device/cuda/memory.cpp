#include "device/cuda/memory.h"

#include <fmt/format.h>

#include <bit>
#include <climits>
#include <cstdint>
#include <cstring>
#include <utility>

#include "device/contract.h"

namespace whorl::device::cuda {
namespace {

/// A copy of rows takes no longer stride: CU_DEVICE_ATTRIBUTE_MAX_PITCH of every GPU.
constexpr std::size_t longest_stride = INT_MAX;

class CudaMemory final : public Memory {
public:
    CudaMemory(std::size_t bytes, bool is_pinned, const Queue& queue)
        : bytes_(bytes), queue_(queue) {
        queue_.enter();
        const CUresult status = is_pinned ? driver().allocate_pinned.function(
                                                &pinned_, bytes, CU_MEMHOSTALLOC_DEVICEMAP)
                                          : driver().allocate.function(&address_, bytes);
        if (status != CUDA_SUCCESS)
            fail(driver(), status, fmt::format("allocating {} bytes", bytes));
        if (is_pinned) call(&Driver::address_of_pinned, &address_, pinned_, 0U);
    }

    CudaMemory(const CudaMemory&) = delete;
    CudaMemory& operator=(const CudaMemory&) = delete;

    ~CudaMemory() override {
        queue_.drain();
        if (pinned_) {
            driver().deallocate_pinned.function(pinned_);
        } else {
            driver().deallocate.function(address_);
        }
    }

    void clear() { call(&Driver::fill, address_, std::uint8_t{0}, bytes_, queue_.stream()); }

    void upload(const Window& window, const void* from) override {
        if (void* row = pinned_row(window)) return void(std::memcpy(row, from, window.row_bytes));
        CUDA_MEMCPY2D rows{};
        rows.srcMemoryType = CU_MEMORYTYPE_HOST;
        rows.srcHost = from;
        rows.srcPitch = window.row_bytes;
        rows.dstMemoryType = CU_MEMORYTYPE_DEVICE;
        rows.dstDevice = address_ + window.offset;
        rows.dstPitch = window.stride;
        copy(window, rows, [&](CUdeviceptr row, std::size_t packed) {
            call(&Driver::upload, row, static_cast<const std::byte*>(from) + packed,
                 window.row_bytes, queue_.stream());
        });
    }

    void download(const Window& window, void* to) override {
        if (const void* row = pinned_row(window))
            return void(std::memcpy(to, row, window.row_bytes));
        CUDA_MEMCPY2D rows{};
        rows.srcMemoryType = CU_MEMORYTYPE_DEVICE;
        rows.srcDevice = address_ + window.offset;
        rows.srcPitch = window.stride;
        rows.dstMemoryType = CU_MEMORYTYPE_HOST;
        rows.dstHost = to;
        rows.dstPitch = window.row_bytes;
        copy(window, rows, [&](CUdeviceptr row, std::size_t packed) {
            call(&Driver::download, static_cast<std::byte*>(to) + packed, row, window.row_bytes,
                 queue_.stream());
        });
    }

    [[nodiscard]] const void* handle() const override { return &address_; }

    [[nodiscard]] void* address() const override { return std::bit_cast<void*>(address_); }

    [[nodiscard]] std::unique_ptr<Memory> split_off() override {
        auto other = std::make_unique<CudaMemory>(bytes_, false, queue_);
        call(&Driver::copy, other->address_, address_, bytes_, queue_.stream());
        queue_.finish();
        std::swap(address_, other->address_);
        return other;
    }

    [[nodiscard]] void* lend() override {
        queue_.finish();
        return pinned_ ? pinned_ : address();
    }

private:
    /// Null unless the host can copy it without the GPU, which may be at work for another process.
    void* pinned_row(const Window& window) {
        if (!pinned_ || window.rows != 1) return nullptr;
        check_window(window, bytes_);
        return static_cast<std::byte*>(lend()) + window.offset;
    }

    /// Copies all `rows` at once where the driver can, else one by one.
    template <class CopyRow>
    void copy(const Window& window, CUDA_MEMCPY2D rows, const CopyRow& copy_row) {
        check_window(window, bytes_);
        if (window.row_bytes == 0) return;
        queue_.enter();
        if (window.rows > 1 && window.stride <= longest_stride) {
            rows.WidthInBytes = window.row_bytes;
            rows.Height = window.rows;
            call(&Driver::copy_rows, &rows, queue_.stream());
        } else {
            for (std::size_t row = 0; row < window.rows; ++row) {
                copy_row(address_ + window.offset + row * window.stride, row * window.row_bytes);
            }
        }
        queue_.finish();
    }

    std::size_t bytes_;
    const Queue& queue_;
    CUdeviceptr address_ = 0;
    void* pinned_ = nullptr;
};

std::shared_ptr<void> released_by(CUresult (*release)(CUdeviceptr), CUdeviceptr address,
                                  const Queue& queue) {
    return {std::bit_cast<void*>(address), [=, &queue](void* /*first*/) {
                queue.drain();
                release(address);
            }};
}

}  // namespace

std::unique_ptr<Memory> allocate_memory(std::size_t bytes, const Queue& queue) {
    auto memory = std::make_unique<CudaMemory>(bytes, false, queue);
    memory->clear();
    return memory;
}

std::unique_ptr<Memory> allocate_pinned(std::size_t bytes, const Queue& queue) {
    return std::make_unique<CudaMemory>(bytes, true, queue);
}

SharedMemory export_memory(std::size_t bytes, const Queue& queue) {
    // The driver shares whole blocks of this size, and puts small allocations together in one.
    constexpr std::size_t block = std::size_t{2} << 20;
    SharedMemory memory{nullptr, {Backend::cuda, (bytes + block - 1) / block * block}};
    CUdeviceptr address = 0;
    CUipcMemHandle handle{};
    queue.enter();
    if (driver().allocate.function(&address, memory.ticket.bytes) != CUDA_SUCCESS) return {};
    memory.first = released_by(driver().deallocate.function, address, queue);
    if (driver().export_memory.function(&handle, address) != CUDA_SUCCESS) return {};
    memory.ticket.name = std::bit_cast<decltype(Ticket::name)>(handle);
    return memory;
}

SharedMemory import_memory(const Ticket& ticket, const Queue& queue) {
    CUdeviceptr address = 0;
    queue.enter();
    if (driver().import_memory.function(&address, std::bit_cast<CUipcMemHandle>(ticket.name),
                                        CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS) != CUDA_SUCCESS)
        return {};
    return {released_by(driver().close_import.function, address, queue), ticket};
}

}  // namespace whorl::device::cuda

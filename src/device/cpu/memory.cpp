#include "device/cpu/memory.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <system_error>
#include <utility>

#include "core/error.h"
#include "device/contract.h"

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size)
#define ASAN_UNPOISON_MEMORY_REGION(address, size)
#endif

namespace whorl::device::cpu {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;
constexpr std::size_t bytes_per_copy_task = std::size_t{1} << 20;

class MappedMemory final : public Memory {
public:
    MappedMemory(std::size_t bytes, Team& team) : bytes_(bytes), team_(team) {
        const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
        const std::size_t alignment = bytes >= huge_page ? huge_page : page;
        // Leaves a margin on each side, which costs only addresses and lets ASan see an overrun.
        mapped_bytes_ = std::min(bytes, SIZE_MAX / 2) + 2 * alignment;
        void* mapping = mmap(nullptr, mapped_bytes_, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (mapping == MAP_FAILED) {
            throw Error("no_memory", fmt::format("cannot allocate {} bytes: {}", bytes,
                                                 std::generic_category().message(errno)));
        }
        mapping_ = static_cast<std::byte*>(mapping);
        margin_ = alignment - reinterpret_cast<std::uintptr_t>(mapping) % alignment;
        data_ = mapping_ + margin_;
        // Only advice: without huge pages the kernels are slower, but right.
        if (alignment == huge_page) madvise(data_, bytes, MADV_HUGEPAGE);
        ASAN_POISON_MEMORY_REGION(mapping_, margin_);
        ASAN_POISON_MEMORY_REGION(data_ + bytes_, mapped_bytes_ - margin_ - bytes_);
    }

    MappedMemory(const MappedMemory&) = delete;
    MappedMemory& operator=(const MappedMemory&) = delete;

    ~MappedMemory() override {
        ASAN_UNPOISON_MEMORY_REGION(mapping_, mapped_bytes_);
        munmap(mapping_, mapped_bytes_);
    }

    void upload(const Window& window, const void* from) override {
        for_each_run(window, [&](std::byte* device, std::size_t packed, std::size_t bytes) {
            std::memcpy(device, static_cast<const std::byte*>(from) + packed, bytes);
        });
    }

    void download(const Window& window, void* to) override {
        for_each_run(window, [&](const std::byte* device, std::size_t packed, std::size_t bytes) {
            std::memcpy(static_cast<std::byte*>(to) + packed, device, bytes);
        });
    }

    [[nodiscard]] const void* handle() const override { return &data_; }
    [[nodiscard]] void* on_host() const override { return data_; }

    [[nodiscard]] std::unique_ptr<Memory> split_off() override {
        auto other = std::make_unique<MappedMemory>(bytes_, team_);
        other->upload({0, bytes_, 1, bytes_}, data_);
        std::swap(mapping_, other->mapping_);
        std::swap(margin_, other->margin_);
        std::swap(data_, other->data_);
        return other;
    }

private:
    /// Cuts the packed bytes into equal tasks, whatever the rows' length, and those into runs.
    template <class Copy>
    void for_each_run(const Window& window, const Copy& copy) {
        check_window(window, bytes_);
        const std::size_t total = window.rows * window.row_bytes;
        const std::size_t tasks = (total + bytes_per_copy_task - 1) / bytes_per_copy_task;
        team_.run(static_cast<int>(tasks), [&](int task) {
            std::size_t packed = static_cast<std::size_t>(task) * bytes_per_copy_task;
            const std::size_t end = std::min(packed + bytes_per_copy_task, total);
            while (packed < end) {
                const std::size_t row = packed / window.row_bytes;
                const std::size_t column = packed % window.row_bytes;
                const std::size_t bytes = std::min(window.row_bytes - column, end - packed);
                copy(data_ + window.offset + row * window.stride + column, packed, bytes);
                packed += bytes;
            }
        });
    }

    std::size_t bytes_;
    Team& team_;
    std::byte* mapping_ = nullptr;
    std::size_t mapped_bytes_ = 0;
    std::size_t margin_ = 0;
    std::byte* data_ = nullptr;
};

}  // namespace

std::unique_ptr<Memory> map_memory(std::size_t bytes, Team& team) {
    return std::make_unique<MappedMemory>(bytes, team);
}

}  // namespace whorl::device::cpu

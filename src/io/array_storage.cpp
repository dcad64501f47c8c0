#include "io/array_storage.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <system_error>
#include <utility>
#include <vector>

#include "device/host.h"
#include "whorl/error.h"

namespace whorl::io {
namespace {

constexpr int no_file = -1;

/// Without an owner if the system refuses. A page costs memory only once it is written.
Storage map_pages(std::size_t bytes, int file) {
    const std::size_t length = std::max<std::size_t>(bytes, 1);
    void* pages =
        mmap(nullptr, length, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_NORESERVE | (file == no_file ? MAP_ANONYMOUS : 0), file, 0);
    if (pages == MAP_FAILED) return {};
    return {{static_cast<std::byte*>(pages), bytes},
            {pages, [length](void* start) { munmap(start, length); }}};
}

Storage map_file(const std::string& name, std::size_t bytes) {
    const int file = open(name.c_str(), O_RDONLY | O_CLOEXEC);
    Storage storage = file < 0 ? Storage{} : map_pages(bytes, file);
    const std::string cause = std::generic_category().message(errno);
    if (file >= 0) close(file);
    if (!storage.owner) throw InputError(fmt::format("{}: cannot read: {}", name, cause));
    return storage;
}

Storage read_to_end(Source& source) {
    const auto bytes = std::make_shared<std::vector<char>>();
    std::size_t filled = 0;
    while (filled == bytes->size()) {
        const std::size_t grown = std::max(2 * filled, std::size_t{1} << 16);
        if (grown > device::host::available_bytes()) {
            throw InputError(
                fmt::format("{}: too large to unpack in memory; give a plain file", source.name()));
        }
        bytes->resize(grown);
        filled += source.read(std::span(*bytes).subspan(filled));
    }
    return {std::as_writable_bytes(std::span(*bytes).first(filled)), bytes};
}

template <int Width>
void reverse_each(std::span<std::byte> bytes) {
    for (std::size_t k = 0; k < bytes.size(); k += Width)
        std::reverse(&bytes[k], &bytes[k] + Width);
}

float half_to_float(std::uint16_t half) {
    // The product mends the exponent's bias, and makes subnormal numbers normal.
    const std::uint32_t magnitude = (half & 0x7FFFU) << 13;
    const bool finite = (half & 0x7C00U) != 0x7C00U;
    const float value = finite ? std::bit_cast<float>(magnitude) * 0x1p112F
                               : std::bit_cast<float>(magnitude | 0x7F80'0000U);
    return (half & 0x8000U) != 0 ? -value : value;
}

}  // namespace

void refuse(const Array& array, std::string_view cause) {
    throw InputError(fmt::format("{}: {}", array.name, cause));
}

std::size_t bytes_of(const Array& array) {
    std::size_t bytes = array.element.bytes;
    double bound = array.element.bytes;  // takes no axis as empty, so that no product can overflow
    for (const std::int64_t extent : array.shape) {
        bytes *= extent;
        bound *= std::max(static_cast<double>(static_cast<std::uint64_t>(extent)), 1.0);
    }
    if (bound > 0x1p62) {
        refuse(array, fmt::format("the shape ({}) is larger than any memory",
                                  fmt::join(array.shape, ", ")));
    }
    return bytes;
}

Storage storage_for(const Array& array) {
    const std::size_t bytes = bytes_of(array);
    const std::size_t available = device::host::available_bytes();
    Storage storage = bytes <= available ? map_pages(bytes, no_file) : Storage{};
    if (!storage.owner) {
        refuse(array, fmt::format("the shape ({}) needs {} bytes of memory; {} are available",
                                  fmt::join(array.shape, ", "), bytes, available));
    }
    madvise(storage.bytes.data(), bytes, MADV_HUGEPAGE);  // only advice
    return storage;
}

Storage content_of(Source& source) {
    const std::optional<std::uint64_t> size = source.size();
    return size ? map_file(source.name(), *size) : read_to_end(source);
}

Array holding(Array array, Storage storage) {
    array.bytes = storage.bytes;
    array.owner = std::move(storage.owner);
    return array;
}

void swap_byte_order(std::span<std::byte> bytes, int element_bytes) {
    if (element_bytes == 2) reverse_each<2>(bytes);
    if (element_bytes == 4) reverse_each<4>(bytes);
    if (element_bytes == 8) reverse_each<8>(bytes);
}

void make_zero_or_one(std::span<std::byte> bytes) {
    // Looking first keeps a mapped file's pages shared.
    std::byte any{};
    for (const std::byte byte : bytes) any |= byte;
    if (any <= std::byte{1}) return;
    for (std::byte& byte : bytes) byte = std::min(byte, std::byte{1});
}

Array widened(const Array& array) {
    if (array.element != Element{Element::Kind::real, 2}) return array;
    Array singles = array;
    singles.element.bytes = sizeof(float);
    const Storage storage = storage_for(singles);
    for (std::size_t k = 0; k < array.bytes.size(); k += sizeof(std::uint16_t)) {
        std::uint16_t half = 0;
        std::memcpy(&half, &array.bytes[k], sizeof half);
        const float single = half_to_float(half);
        std::memcpy(&storage.bytes[2 * k], &single, sizeof single);
    }
    return holding(singles, storage);
}

}  // namespace whorl::io

#include "io/seal.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <string>
#include <vector>

#include "core/file.h"

namespace whorl::io {
namespace {

constexpr std::string_view seal_title = "Sealed by Whorl\n";

std::string seal_text(const std::filesystem::path& path, std::uint32_t checksum) {
    std::error_code absent;
    std::string text = fmt::format("{}bytes {}\ncrc32 {:08x}\n", seal_title,
                                   std::filesystem::file_size(path, absent), checksum);
    text.resize(seal_bytes);
    return text;
}

std::string first_block(const std::filesystem::path& path) {
    std::string text(seal_bytes, '\0');
    std::ifstream(path, std::ios::binary).read(text.data(), seal_bytes);
    return text;
}

}  // namespace

std::optional<std::uint32_t> checksum_of(const std::filesystem::path& path, std::uint64_t first,
                                         std::uint64_t count) {
    std::ifstream file(path, std::ios::binary);
    if (!file.seekg(static_cast<std::streamoff>(first))) return std::nullopt;
    std::vector<char> block(std::min<std::uint64_t>(count, 1 << 18));
    uLong checksum = 0;
    for (; count > 0 && file; count -= file.gcount()) {
        file.read(block.data(), static_cast<std::streamsize>(std::min(block.size(), count)));
        checksum = crc32_z(checksum, reinterpret_cast<const Bytef*>(block.data()), file.gcount());
    }
    return file.bad() ? std::nullopt : std::optional(static_cast<std::uint32_t>(checksum));
}

std::uint32_t seal(const std::filesystem::path& path) {
    const std::optional<std::uint32_t> checksum = checksum_of(path, seal_bytes);
    std::fstream file(path, std::ios::binary | std::ios::in | std::ios::out);
    file << seal_text(path, checksum.value_or(0));
    file.close();
    if (!checksum || !file) fail_to_write(path, {errno, std::generic_category()});
    return *checksum;
}

bool looks_sealed(const std::filesystem::path& path) {
    std::error_code absent;
    return std::filesystem::is_regular_file(path, absent) &&
           first_block(path).starts_with(seal_title);
}

std::optional<std::uint32_t> verified_seal(const std::filesystem::path& path) {
    if (!looks_sealed(path)) return std::nullopt;
    const std::optional<std::uint32_t> checksum = checksum_of(path, seal_bytes);
    return checksum && first_block(path) == seal_text(path, *checksum) ? checksum : std::nullopt;
}

}  // namespace whorl::io

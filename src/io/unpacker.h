#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace whorl::io {

/// Decodes a gzip or zstd stream, which may be several put end to end.
class Unpacker {
public:
    /// How much of a file's start `for_stream` wants to see.
    static constexpr std::size_t magic_bytes = 10;

    /// Null if `start` is not packed. Throws InputError if it is packed in some other way.
    static std::unique_ptr<Unpacker> for_stream(std::string_view start, const std::string& name);

    virtual ~Unpacker() = default;

    /// Drops from the front of `packed` what it has used and from `room` what it has filled.
    /// Returns what is wrong with the stream, if anything.
    virtual std::string_view unpack(std::string_view& packed, std::span<char>& room) = 0;
    /// Whether the stream may end here.
    [[nodiscard]] virtual bool is_whole() const = 0;
    [[nodiscard]] virtual std::string_view format() const = 0;
};

}  // namespace whorl::io

#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace whorl::io {

/// The bytes of a file or a pipe, unpacked if they are gzip or zstd. Every failure, a stream that
/// breaks off too, throws InputError with the name.
class Source {
public:
    /// `-` is the standard input.
    explicit Source(const std::filesystem::path& path);
    ~Source();

    /// For messages.
    [[nodiscard]] const std::string& name() const;
    /// In lower case, with its dot, and from before a `.gz` or `.zst`.
    [[nodiscard]] std::string suffix() const;
    /// Known only of a regular file that is not packed. Others may open such a file by `name`.
    [[nodiscard]] std::optional<std::uint64_t> size() const;

    /// The next `count` bytes, which stay unread; fewer only at the end. Valid until the next call.
    std::string_view peek(std::size_t count);
    /// Fills `bytes` and says with how many; fewer only at the end.
    std::size_t read(std::span<char> bytes);
    /// Likewise from any place of a source that has a `size`. Several threads may call it at once.
    std::size_t read_at(std::uint64_t offset, std::span<char> bytes) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace whorl::io

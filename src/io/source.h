#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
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
    /// `-` is the standard input. While a pipe is silent, the thread that reads calls `on_wait`
    /// now and then, which may throw.
    explicit Source(const std::filesystem::path& path, std::function<void()> on_wait = {});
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
    /// Waits for just one byte, unless they are packed. 0 only at the end.
    std::size_t read_some(std::span<char> bytes);
    /// Like `read`, from any place of a source that has a `size`. Threads may call it at once.
    [[nodiscard]] std::size_t read_at(std::uint64_t offset, std::span<char> bytes) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace whorl::io

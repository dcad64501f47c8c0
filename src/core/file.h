#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <string_view>
#include <system_error>

namespace whorl {

class Ranks;

/// Throws Error `write_failed`.
[[noreturn]] void fail_to_write(const std::filesystem::path& path, std::error_code cause);

/// With its parents, if need be. Throws Error `write_failed` unless it can be written into.
void make_folder(const std::filesystem::path& folder);
/// Throws what `make_folder` would, but makes nothing.
void check_folder(const std::filesystem::path& folder);

/// Has `write` make a temporary file beside `path`, then renames it: `path` is whole or untouched.
/// A link is followed, and a pipe or a device is written as it is.
void write_whole(const std::filesystem::path& path,
                 const std::function<void(const std::filesystem::path&)>& write);
void write_whole(const std::filesystem::path& path, std::string_view content);

/// Whether it is such a temporary file, which stays if its process is killed. `process` is a
/// pattern for that one's id.
bool is_unfinished(const std::filesystem::path& path, std::string_view process = "[0-9]*");

/// Returns when a file, or the names in a folder, would survive a loss of power. Throws Error
/// `write_failed`.
void sync_to_disk(const std::filesystem::path& path);

/// Under TMPDIR. Only this user can enter it, and it lasts as long as this.
class TemporaryFolder {
public:
    /// Throws Error `write_failed`.
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    [[nodiscard]] std::filesystem::path operator/(std::string_view name) const {
        return path_ / name;
    }

private:
    std::filesystem::path path_;
};

/// A buffered file. Every failure throws Error `write_failed`.
class OutputFile {
public:
    enum class Mode { replace, append };

    /// It discards all: what a rank writes that is not the first.
    OutputFile() = default;
    explicit OutputFile(std::filesystem::path path, Mode mode = Mode::replace);
    /// As of the last flush.
    [[nodiscard]] bool is_empty() const;
    void write(std::string_view bytes);
    void flush();
    /// Only this reports a failure of the last bytes; the destructor cannot.
    void close();

private:
    struct Closer {
        void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
    };

    std::filesystem::path path_;
    std::unique_ptr<std::FILE, Closer> file_;
};

/// `write_whole` on the first rank. On the others `write` goes through the same motions.
void write_together(const Ranks& ranks, const std::filesystem::path& path,
                    const std::function<void(OutputFile&)>& write);

}  // namespace whorl

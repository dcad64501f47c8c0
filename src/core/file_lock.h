#pragma once

#include <filesystem>
#include <optional>
#include <utility>

namespace whorl {

/// Tells other runs that this one writes a file. It ends with the process, however that ends. On a
/// file system without locks everyone gets it.
class FileLock {
public:
    /// None if another run has it. Makes the file if need be, or throws Error `write_failed`.
    static std::optional<FileLock> take(const std::filesystem::path& path);
    static bool is_taken(const std::filesystem::path& path);
    /// Any number of runs may have this one, and of a folder too.
    static FileLock share(const std::filesystem::path& path);
    static bool is_shared(const std::filesystem::path& path);

    FileLock(FileLock&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
    FileLock& operator=(FileLock&& other) noexcept {
        std::swap(descriptor_, other.descriptor_);
        return *this;
    }
    ~FileLock();

private:
    explicit FileLock(int descriptor) : descriptor_(descriptor) {}
    [[nodiscard]] bool is_refused(int operation) const;

    int descriptor_;
};

}  // namespace whorl

#include "core/file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <fnmatch.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <system_error>
#include <utility>

#include "core/environment.h"
#include "core/error.h"
#include "core/ranks.h"

namespace whorl {
namespace {

namespace fs = std::filesystem;

void check(bool succeeded, const fs::path& path) {
    if (!succeeded) fail_to_write(path, {errno, std::generic_category()});
}

[[noreturn]] void fail_in(const fs::path& folder, std::error_code cause) {
    throw Error("write_failed", fmt::format("{}: cannot write into this folder: {}",
                                            folder.string(), cause.message()));
}

}  // namespace

void fail_to_write(const fs::path& path, std::error_code cause) {
    throw Error("write_failed",
                fmt::format("{}: cannot write: {}", path.string(), cause.message()));
}

void make_folder(const fs::path& folder) {
    std::error_code cause;
    fs::create_directories(folder, cause);
    if (cause) fail_in(folder, cause);
    check_folder(folder);
}

void check_folder(const fs::path& folder) {
    // With the dot, a file in a folder's place is a failure too.
    for (fs::path part = folder; access((part / ".").c_str(), W_OK) != 0;
         part = part.parent_path()) {
        if (errno != ENOENT || part.empty()) fail_in(folder, {errno, std::generic_category()});
    }
}

void write_whole(const fs::path& path, const std::function<void(const fs::path&)>& write) {
    static std::atomic<int> serial = 0;
    std::error_code cause;
    // A rename would put a plain file in the place of a pipe, a device or a link.
    if (fs::is_other(path, cause)) return write(path);
    const fs::path target =
        fs::is_symlink(path, cause) && fs::exists(path, cause) ? fs::canonical(path) : path;
    fs::path temporary = target;
    temporary += fmt::format(".{}-{}.part", getpid(), serial++);
    try {
        write(temporary);
        fs::rename(temporary, target, cause);
        if (cause) fail_to_write(path, cause);
    } catch (...) {
        fs::remove(temporary, cause);
        throw;
    }
}

void write_whole(const fs::path& path, std::string_view content) {
    write_together(Ranks::alone(), path, [&](OutputFile& file) { file.write(content); });
}

bool is_unfinished(const fs::path& path, std::string_view process) {
    return fnmatch(fmt::format("*.{}-[0-9]*.part", process).c_str(), path.filename().c_str(), 0) ==
           0;
}

void write_together(const Ranks& ranks, const fs::path& path,
                    const std::function<void(OutputFile&)>& write) {
    if (OutputFile nowhere; !ranks.is_first()) return write(nowhere);
    write_whole(path, [&](const fs::path& temporary) {
        OutputFile file(temporary);
        write(file);
        file.close();
    });
}

void sync_to_disk(const fs::path& path) {
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    check(descriptor >= 0, path);
    // Some file systems cannot sync a folder, and say so.
    const int cause = fsync(descriptor) == 0 || errno == EINVAL ? 0 : errno;
    close(descriptor);
    if (cause != 0) fail_to_write(path, {cause, std::generic_category()});
}

TemporaryFolder::TemporaryFolder() {
    const std::string_view parent = environment("TMPDIR");
    std::string pattern = fmt::format("{}/whorl-XXXXXX", parent.empty() ? "/tmp" : parent);
    if (mkdtemp(pattern.data()) == nullptr)
        fail_to_write(pattern, {errno, std::generic_category()});
    path_ = fs::absolute(pattern);
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

OutputFile::OutputFile(fs::path path, Mode mode)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), mode == Mode::append ? "ab" : "wb")) {
    check(file_ != nullptr, path_);
}

bool OutputFile::is_empty() const {
    std::error_code no_size;
    return fs::file_size(path_, no_size) == 0;
}

void OutputFile::write(std::string_view bytes) {
    if (!file_) return;
    check(std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size(), path_);
}

void OutputFile::flush() { check(!file_ || std::fflush(file_.get()) == 0, path_); }

void OutputFile::close() { check(!file_ || std::fclose(file_.release()) == 0, path_); }

}  // namespace whorl

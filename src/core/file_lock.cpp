#include "core/file_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "core/file.h"

namespace whorl {

FileLock::~FileLock() {
    if (descriptor_ >= 0) close(descriptor_);
}

bool FileLock::is_refused(int operation) const {
    return flock(descriptor_, operation | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

std::optional<FileLock> FileLock::take(const std::filesystem::path& path) {
    for (;;) {
        FileLock lock(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
        if (lock.descriptor_ < 0) fail_to_write(path, {errno, std::generic_category()});
        if (lock.is_refused(LOCK_EX)) return std::nullopt;
        // Its last holder may have removed the file since it was opened here.
        struct stat status {};
        if (fstat(lock.descriptor_, &status) != 0 || status.st_nlink > 0) return lock;
    }
}

bool FileLock::is_taken(const std::filesystem::path& path) {
    const FileLock probe(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    return probe.descriptor_ >= 0 && probe.is_refused(LOCK_SH);
}

FileLock FileLock::share(const std::filesystem::path& path) {
    FileLock lock(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    static_cast<void>(lock.is_refused(LOCK_SH));
    return lock;
}

bool FileLock::is_shared(const std::filesystem::path& path) {
    return FileLock(open(path.c_str(), O_RDONLY | O_CLOEXEC)).is_refused(LOCK_EX);
}

}  // namespace whorl

// A file without a name: no kill leaves it behind, and a container's small /dev/shm is no limit.
#include "device/cpu/shared.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

namespace whorl::device::cpu {
namespace {

struct SharedFile {
    pid_t process;
    int descriptor;
    /// In another container the same process number is another process.
    dev_t file_system;
    ino_t inode;
};

/// Takes the descriptor over.
std::shared_ptr<void> map_file(int descriptor, std::size_t bytes) {
    void* first =
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, descriptor, 0);
    if (first == MAP_FAILED) {
        close(descriptor);
        return nullptr;
    }
    return {first, [=](void* mapping) {
                munmap(mapping, bytes);
                close(descriptor);
            }};
}

}  // namespace

SharedMemory allocate_shared_pages(std::size_t bytes) {
    const int descriptor = memfd_create("whorl", MFD_CLOEXEC);
    if (descriptor < 0) return {};
    struct stat status {};
    if (ftruncate(descriptor, static_cast<off_t>(bytes)) != 0 || fstat(descriptor, &status) != 0) {
        close(descriptor);
        return {};
    }
    SharedMemory memory{map_file(descriptor, bytes), {Backend::cpu, bytes}};
    const SharedFile file{getpid(), descriptor, status.st_dev, status.st_ino};
    std::memcpy(memory.ticket.name.data(), &file, sizeof file);
    return memory.first ? memory : SharedMemory();
}

SharedMemory open_shared_pages(const Ticket& ticket) {
    SharedFile file{};
    std::memcpy(&file, ticket.name.data(), sizeof file);
    const std::string path = fmt::format("/proc/{}/fd/{}", file.process, file.descriptor);
    struct stat status {};
    if (stat(path.c_str(), &status) != 0 || status.st_dev != file.file_system ||
        status.st_ino != file.inode)
        return {};
    const int descriptor = ::open(path.c_str(), O_RDWR | O_CLOEXEC);
    if (descriptor < 0) return {};
    return {map_file(descriptor, ticket.bytes), ticket};
}

}  // namespace whorl::device::cpu

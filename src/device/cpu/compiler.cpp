#include "device/cpu/compiler.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>
#include <vector>

#include "core/environment.h"
#include "core/error.h"
#include "core/file.h"
#include "device/compile.h"

namespace whorl::device::cpu {
namespace {

namespace fs = std::filesystem;

std::string content_of(const fs::path& path) {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return std::move(bytes).str();
}

std::vector<std::string> words_in(const std::string& text) {
    std::istringstream words(text);
    return {std::istream_iterator<std::string>(words), {}};
}

/// Without a shell. Returns what it printed.
std::string run_compiler(const std::vector<std::string>& arguments,
                         const TemporaryFolder& workshop) {
    std::vector<std::string> words = words_in(std::string(environment("CXX")));
    if (words.empty()) words = {"c++"};
    words.insert(words.end(), arguments.begin(), arguments.end());
    std::vector<char*> pointers;
    pointers.reserve(words.size() + 1);
    for (std::string& word : words) pointers.push_back(word.data());
    pointers.push_back(nullptr);

    const fs::path log = workshop / "log";
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, log.c_str(),
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&streams, STDOUT_FILENO, STDERR_FILENO);
    pid_t child = 0;
    const int failure =
        posix_spawnp(&child, pointers[0], &streams, nullptr, pointers.data(), environ);
    posix_spawn_file_actions_destroy(&streams);
    if (failure != 0) {
        throw InputError(
            fmt::format("a CPU needs a C++ compiler for your own equations, and {} cannot be run: "
                        "{}; install g++ or clang++, name one in CXX, or use a GPU",
                        words[0], std::strerror(failure)));
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (status == 0) return content_of(log);
    if (WIFSIGNALED(status) && (WTERMSIG(status) == SIGINT || WTERMSIG(status) == SIGTERM))
        throw Error("stopped", "stopped while the equations were compiled");
    constexpr std::size_t longest_log = 2000;
    throw Error("compile_failed",
                fmt::format("the compiler {} has failed; CXX may name a GCC or Clang for C++20\n{}",
                            words[0], content_of(log).substr(0, longest_log)));
}

void compile(const Module& module, std::string flags, const TemporaryFolder& workshop,
             const fs::path& library) {
    if (run_compiler({"--version"}, workshop).find("clang") == std::string::npos)
        flags += " " WHORL_GCC_FLAGS;
    const fs::path source = workshop / "kernels.cpp";
    write_whole(source, module.source());
    std::vector<std::string> arguments = words_in(flags);
    arguments.insert(arguments.end(), {source, "-o", library});
    run_compiler(arguments, workshop);
}

std::shared_ptr<void> load(const fs::path& library) {
    void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
    return handle == nullptr ? nullptr : std::shared_ptr<void>(handle, dlclose);
}

std::shared_ptr<void> library_of(const Module& module, std::string_view instruction_flags) {
    const std::string flags = fmt::format("-std=c++20 -O2 -fPIC -shared -pipe -w {} {}",
                                          WHORL_KERNEL_FLAGS, instruction_flags);
    utsname system{};
    uname(&system);
    const CacheEntry entry{module.source(), flags, system.machine};
    const TemporaryFolder workshop;
    if (const auto binary = entry.load()) {
        write_whole(workshop / "kept.so", *binary);
        // It may need a newer C library than this machine has.
        if (auto library = load(workshop / "kept.so")) return library;
    }
    const fs::path path = workshop / "kernels.so";
    compile(module, flags, workshop, path);
    if (auto library = load(path)) {
        entry.store(content_of(path));
        return library;
    }
    throw Error("compile_failed",
                fmt::format("{}; TMPDIR must name a folder whose files may be run", dlerror()));
}

}  // namespace

const CpuKernel* Compiler::kernels_of(const Module& module) {
    const std::string key = digest({module.source()});
    std::unique_lock lock(mutex_);
    if (!libraries_.contains(key)) {
        lock.unlock();  // Other modules may be compiled meanwhile.
        std::shared_ptr<void> library = library_of(module, flags_);
        lock.lock();
        libraries_.emplace(key, std::move(library));
    }
    return static_cast<const CpuKernel*>(dlsym(libraries_.at(key).get(), "whorl_kernels"));
}

}  // namespace whorl::device::cpu

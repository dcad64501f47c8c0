#include "cli/browser.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>

#include "core/environment.h"

namespace whorl::cli {
namespace {

bool is_set(const char* variable) { return !environment(variable).empty(); }

/// Returns the path of a new file that only this user can read, or nothing.
std::string write_private_page(std::string_view text) {
    constexpr std::string_view suffix = ".html";
    std::string path =
        fmt::format("{}/whorl-XXXXXX{}", is_set("TMPDIR") ? environment("TMPDIR") : "/tmp", suffix);
    const int file = mkstemps(path.data(), suffix.size());
    if (file < 0) return {};
    const bool is_whole = ::write(file, text.data(), text.size()) == std::ssize(text);
    if (close(file) == 0 && is_whole) return path;
    unlink(path.c_str());
    return {};
}

/// In a session of its own, so that Ctrl-C leaves the browser alone, and without our streams.
pid_t spawn_opener(std::string path) {
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0);
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);

    std::string program = "xdg-open";
    const std::array<char*, 3> arguments{program.data(), path.data(), nullptr};
    pid_t child = 0;
    const int failure =
        posix_spawnp(&child, program.c_str(), &streams, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&streams);
    return failure == 0 ? child : 0;
}

}  // namespace

Browser::~Browser() {
    if (!file_.empty()) unlink(file_.c_str());
    if (opener_ != 0) waitpid(opener_, nullptr, WNOHANG);
}

void Browser::open(std::string_view address) {
    if (!is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY")) return;
    file_ = write_private_page(fmt::format(
        "<!doctype html>\n<meta http-equiv=\"refresh\" content=\"0; url={}\">\n", address));
    if (!file_.empty()) opener_ = spawn_opener(file_);
}

}  // namespace whorl::cli

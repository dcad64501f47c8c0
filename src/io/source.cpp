#include "io/source.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "io/unpacker.h"

namespace whorl::io {

struct Source::State {
    static constexpr std::size_t packed_piece = std::size_t{256} * 1024;
    static constexpr int patience_milliseconds = 100;

    std::string name;
    int descriptor = -1;
    std::optional<std::uint64_t> size;
    bool ended = false;  ///< a terminal would wait for more if it were asked again
    std::function<void()> on_wait;

    std::string ahead;  ///< peeked at
    std::size_t ahead_used = 0;

    std::unique_ptr<Unpacker> unpacker;
    std::string packed;
    std::string_view packed_left;
    std::uint64_t packed_total = 0;

    ~State() {
        if (descriptor >= 0) close(descriptor);
    }

    [[noreturn]] void fail(int cause) const {
        throw InputError(
            fmt::format("{}: cannot read: {}", name, std::generic_category().message(cause)));
    }

    /// Repeats a `read` or `pread`, which is told how much is done, until `bytes` is full.
    template <typename Call>
    [[nodiscard]] std::size_t fill(std::span<char> bytes, Call call) const {
        std::size_t done = 0;
        while (done < bytes.size()) {
            const ssize_t count = call(done);
            if (count == 0) break;
            if (count > 0) done += count;
            if (count < 0 && errno != EINTR) fail(errno);
        }
        return done;
    }

    /// Waits for `least` bytes, or all.
    std::size_t read_raw(std::span<char> bytes, std::size_t least = SIZE_MAX) {
        if (ended) return 0;
        const std::size_t count = fill(bytes, [&](std::size_t done) -> ssize_t {
            if (done >= least) return 0;
            pollfd readable{.fd = descriptor, .events = POLLIN, .revents = 0};
            while (on_wait && poll(&readable, 1, patience_milliseconds) <= 0) on_wait();
            return ::read(descriptor, bytes.data() + done, bytes.size() - done);
        });
        ended = count < std::min(least, bytes.size());
        return count;
    }

    std::size_t read_unpacked(std::span<char> bytes) {
        std::span<char> room = bytes;
        while (!room.empty()) {
            if (packed_left.empty()) {
                packed.resize(packed_piece);
                packed_left = {packed.data(), read_raw(packed)};
                packed_total += packed_left.size();
            }
            const bool starved = packed_left.empty();
            if (starved && unpacker->is_whole()) break;
            const std::size_t room_before = room.size();
            if (const std::string_view fault = unpacker->unpack(packed_left, room);
                !fault.empty()) {
                throw InputError(fmt::format("{}: offset {}: the {} stream is damaged ({})", name,
                                             packed_total - packed_left.size(), unpacker->format(),
                                             fault));
            }
            if (starved && room.size() == room_before && !unpacker->is_whole()) {
                throw InputError(
                    fmt::format("{}: offset {}: the {} stream breaks off; the file is truncated",
                                name, packed_total, unpacker->format()));
            }
        }
        return bytes.size() - room.size();
    }

    std::size_t read_fresh(std::span<char> bytes) {
        return unpacker ? read_unpacked(bytes) : read_raw(bytes);
    }
};

Source::Source(const std::filesystem::path& path, std::function<void()> on_wait)
    : state_(std::make_unique<State>()) {
    State& state = *state_;
    state.on_wait = std::move(on_wait);
    const bool is_standard_input = path == "-";
    state.name = is_standard_input ? "standard input" : path.string();
    state.descriptor = is_standard_input ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                         : open(path.c_str(), O_RDONLY | O_CLOEXEC);
    struct stat status {};
    if (state.descriptor < 0 || fstat(state.descriptor, &status) != 0) state.fail(errno);
    // A wider pipe wakes its two ends less often. It works as well if this is refused.
    if (S_ISFIFO(status.st_mode)) fcntl(state.descriptor, F_SETPIPE_SZ, 1 << 20);

    state.unpacker = Unpacker::for_stream(peek(Unpacker::magic_bytes), state.name);
    if (state.unpacker) {
        state.packed.swap(state.ahead);
        state.packed_left = state.packed;
        state.packed_total = state.packed.size();
    } else if (S_ISREG(status.st_mode) && !is_standard_input) {
        state.size = status.st_size;
    }
}

Source::~Source() = default;

const std::string& Source::name() const { return state_->name; }

std::string Source::suffix() const {
    const std::filesystem::path path = lower_case(name());
    const std::filesystem::path last = path.extension();
    return last == ".gz" || last == ".zst" || last == ".zstd" ? path.stem().extension() : last;
}

std::optional<std::uint64_t> Source::size() const { return state_->size; }

std::string_view Source::peek(std::size_t count) {
    std::string& ahead = state_->ahead;
    std::size_t& used = state_->ahead_used;
    if (const std::size_t held = ahead.size() - used; held < count) {
        ahead.erase(0, used);
        used = 0;
        ahead.resize(count);
        ahead.resize(held + state_->read_fresh(std::span(ahead).subspan(held)));
    }
    return std::string_view(ahead).substr(used, count);
}

std::size_t Source::read(std::span<char> bytes) {
    const std::size_t held = state_->ahead.copy(bytes.data(), bytes.size(), state_->ahead_used);
    state_->ahead_used += held;
    return held + state_->read_fresh(bytes.subspan(held));
}

std::size_t Source::read_some(std::span<char> bytes) {
    const std::size_t held = state_->ahead.size() - state_->ahead_used;
    if (held > 0) return read(bytes.first(std::min(held, bytes.size())));
    return state_->unpacker ? read(bytes) : state_->read_raw(bytes, 1);
}

std::size_t Source::read_at(std::uint64_t offset, std::span<char> bytes) const {
    return state_->fill(bytes, [&](std::size_t done) {
        return pread(state_->descriptor, bytes.data() + done, bytes.size() - done,
                     static_cast<off_t>(offset + done));
    });
}

}  // namespace whorl::io

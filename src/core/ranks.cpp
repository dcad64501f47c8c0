#include "core/ranks.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <numeric>
#include <thread>

#include "core/stopwatch.h"

namespace whorl {
namespace {

constexpr int plain_tag = 0;
constexpr int halo_tag = 1;
constexpr std::size_t largest_message = std::size_t{1} << 30;
constexpr std::size_t longest_notice = 1 << 14;

/// After so long a rank stops spinning, and leaves its core to those that work.
constexpr double patience_seconds = 0.1;
/// An error that all ranks meet is best told by the first, so it gets the time to meet it too.
constexpr double grace_seconds = 0.5;

/// Even a short wait may be for a rank that needs this very core.
constexpr double spin_seconds = 20e-6;

/// For a thousandth of the wait so far, so that idle ranks cost next to nothing.
void doze(double waited_seconds) {
    std::this_thread::sleep_for(
        std::chrono::duration<double>(std::min(waited_seconds / 1000, 0.01)));
}

template <class Use>
void for_each_message(std::span<std::byte> bytes, const Use& use) {
    for (std::size_t done = 0; done < bytes.size(); done += largest_message) {
        use(bytes.data() + done, static_cast<int>(std::min(largest_message, bytes.size() - done)));
    }
}

}  // namespace

Ranks& Ranks::alone() {
    static Ranks one;
    return one;
}

bool Ranks::narrow(int count) {
    if (count < self_.count) {
        meet();  // which a rank that has failed does not hang, unlike what follows
        transport_->narrow(count);
        self_.count = count;
    }
    return rank() < count;
}

void Ranks::meet() {
    if (transport_) wait(transport_->meet());
}

void Ranks::fail(const Error& error) {
    if (!transport_) return;
    has_failed_ = true;
    if (is_first()) return;
    std::string text = fmt::format("{} {}", error.status(), error.what());
    text.resize(std::min(text.size(), longest_notice));
    transport_->send_notice(text.data(), static_cast<int>(text.size()));
    // Looking for a notice keeps MPI at work on what this rank has sent.
    for (;; doze(1)) transport_->take_notice(text.data(), 0);
}

void Ranks::heed_notices() {
    std::string text(longest_notice, '\0');
    text.resize(transport_->take_notice(text.data(), longest_notice));
    if (text.empty()) return;
    const std::string status = text.substr(0, text.find(' '));
    const std::string message = text.substr(status.size() + 1);
    if (status == InputError("").status()) throw InputError(message);
    throw Error(status, message);
}

void Ranks::wait(Transport::Request request) {
    const Stopwatch watch;
    double busy_seconds = 0;
    while (!transport_->is_done(request)) {
        const double seconds = watch.seconds();
        if (pastime_()) {
            busy_seconds += watch.seconds() - seconds;
            continue;
        }
        if (seconds > spin_seconds) std::this_thread::yield();
        if (seconds > patience_seconds) doze(seconds);
        if (seconds > grace_seconds && is_first()) heed_notices();
    }
    waiting_seconds_ += watch.seconds() - busy_seconds;
}

void Ranks::wait(Pending& pending) {
    for (const Transport::Request request : pending) wait(request);
    pending.clear();
}

Ranks::Pending Ranks::post(int tag, std::span<const Parcel> out, std::span<const Parcel> in) {
    Pending pending;
    for (const Parcel& parcel : in) {
        for_each_message(parcel.bytes, [&](std::byte* bytes, int size) {
            pending.push_back(transport_->receive(parcel.rank, tag, bytes, size));
        });
    }
    for (const Parcel& parcel : out) {
        for_each_message(parcel.bytes, [&](const std::byte* bytes, int size) {
            pending.push_back(transport_->send(parcel.rank, tag, bytes, size));
        });
    }
    return pending;
}

Ranks::Pending Ranks::post_halos(std::span<const Parcel> out, std::span<const Parcel> in) {
    return post(halo_tag, out, in);
}

void Ranks::pass(std::span<const Parcel> out, std::span<const Parcel> in) {
    Pending pending = post(plain_tag, out, in);
    wait(pending);
}

void Ranks::broadcast_bytes(std::span<std::byte> bytes, int from) {
    if (is_alone()) return;
    for_each_message(
        bytes, [&](std::byte* part, int size) { wait(transport_->broadcast(from, part, size)); });
}

std::int64_t Ranks::sum_before(std::int64_t value) {
    const std::vector<std::int64_t> all = pool(std::vector{value});
    return std::accumulate(all.begin(), all.begin() + rank(), std::int64_t{0});
}

void Ranks::funnel(const std::function<void(const TakeText&)>& write, const TakeText& take) {
    std::string text;
    write(is_first() ? take : [&](std::string_view more) { text += more; });
    std::size_t size = text.size();
    const auto parcel = [](int rank, auto& values) {
        return std::vector<Parcel>{{rank, bytes_of(std::span(values))}};
    };
    std::span header(&size, 1);
    if (!is_first()) {
        pass(parcel(0, header), {});
        return pass(parcel(0, text), {});
    }
    for (int other = 1; other < count(); ++other) {
        pass({}, parcel(other, header));
        text.resize(size);
        pass({}, parcel(other, text));
        take(text);
    }
}

}  // namespace whorl

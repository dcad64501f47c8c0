#include "live/mailbox.h"

#include <chrono>
#include <utility>

namespace whorl::live {

Response Mailbox::ask(const Request& request, int most_waiting) {
    std::future<Response> reply;
    {
        const std::scoped_lock lock(mutex_);
        if (waiting_ >= most_waiting) return {Status::too_many, "Too many requests are waiting.\n"};
        Letter letter{request, {}};
        reply = letter.reply.get_future();
        if (!is_closed_) letters_.push_back(std::move(letter));
        ++waiting_;
    }
    arrival_.notify_one();
    reply.wait();
    --waiting_;
    try {
        return reply.get();
    } catch (const std::future_error&) {
        return {Status::gone, "The run has ended.\n"};
    }
}

std::vector<Letter> Mailbox::collect(double seconds) {
    std::unique_lock lock(mutex_);
    if (seconds > 0) {
        arrival_.wait_for(lock, std::chrono::duration<double>(seconds),
                          [&] { return !letters_.empty(); });
    }
    return std::exchange(letters_, {});
}

void Mailbox::close() {
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
    letters_.clear();
}

}  // namespace whorl::live

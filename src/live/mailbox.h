#pragma once

#include <atomic>
#include <condition_variable>
#include <future>
#include <mutex>
#include <vector>

#include "live/http.h"

namespace whorl::live {

/// A request whose sender is waiting. If the letter is dropped, it hears that the run has ended.
struct Letter {
    Request request;
    std::promise<Response> reply;
};

/// Carries requests from the server's threads to the one that owns the simulation.
class Mailbox {
public:
    /// Waits for the reply. Refuses at once if `most_waiting` others are waiting.
    Response ask(const Request& request, int most_waiting);

    /// Waits up to `seconds` for the first.
    std::vector<Letter> collect(double seconds);
    /// Drops all letters, and those to come.
    void close();

private:
    std::mutex mutex_;
    std::condition_variable arrival_;
    std::vector<Letter> letters_;
    bool is_closed_ = false;
    std::atomic<int> waiting_ = 0;
};

}  // namespace whorl::live

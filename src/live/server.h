#pragma once

#include <atomic>
#include <functional>
#include <string>

#include "live/gate.h"
#include "live/http.h"

struct MHD_Daemon;

namespace whorl::live {

/// HTTP on the loopback interface, behind a Gate. Each connection has a thread of its own.
class Server {
public:
    /// Takes the requests that pass the gate, with the path that follows the secret.
    using Answer = std::function<Response(const Request&)>;

    /// Port 0 is any free one. Throws InputError if the port cannot be had.
    Server(int port, Answer answer);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    /// Gives responses under way a moment to leave. No `answer` may still be waiting.
    ~Server();

    [[nodiscard]] std::string address() const;

private:
    struct Callbacks;

    Gate gate_;
    Answer answer_;
    int port_ = 0;
    std::atomic<int> under_way_ = 0;
    MHD_Daemon* daemon_ = nullptr;
};

}  // namespace whorl::live

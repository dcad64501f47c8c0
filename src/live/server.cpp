// The prefix MHD_ in this file is libmicrohttpd's.
#include "live/server.h"

#include <fmt/format.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <memory>
#include <system_error>
#include <thread>
#include <utility>

#include "core/error.h"
#include "core/stopwatch.h"

namespace whorl::live {
namespace {

constexpr unsigned most_connections = 64;
constexpr std::size_t most_request_bytes = std::size_t{32} * 1024;
constexpr unsigned silent_seconds = 10;
constexpr double parting_seconds = 0.5;

constexpr auto standing_headers = std::to_array<std::pair<const char*, const char*>>({
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"Cache-Control", "no-store"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
});

/// Returns the socket, and sets `port` to the one that it has got.
int listen_on_loopback(int& port) {
    if (port < 0 || port > UINT16_MAX)
        throw InputError(fmt::format("--port {}: use a number from 1 to {}", port, UINT16_MAX));
    sockaddr_in place{};
    place.sin_family = AF_INET;
    place.sin_port = htons(static_cast<std::uint16_t>(port));
    place.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    auto* address = reinterpret_cast<sockaddr*>(&place);
    socklen_t size = sizeof place;

    // SO_REUSEADDR lets a run take the port of one that has just ended, but not share a port.
    const int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    const int yes = 1;
    if (listener >= 0 && setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0 &&
        bind(listener, address, size) == 0 && listen(listener, most_connections) == 0 &&
        getsockname(listener, address, &size) == 0) {
        port = ntohs(place.sin_port);
        return listener;
    }
    const int cause = errno;
    if (listener >= 0) close(listener);
    const std::string reason =
        cause == EADDRINUSE ? "this port is in use" : std::generic_category().message(cause);
    if (port == 0) throw InputError(fmt::format("--view: cannot listen: {}", reason));
    throw InputError(fmt::format(
        "--port {}: {}; choose another, or leave --port out to take any free one", port, reason));
}

Request read_request(MHD_Connection* connection, const char* method, const char* path) {
    const auto header = [&](const char* name) -> std::optional<std::string> {
        const char* value = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
        if (value == nullptr) return std::nullopt;
        return value;
    };
    Request request{
        .method = method,
        .path = path,
        .query = {},
        .host = header("Host"),
        .origin = header("Origin"),
        .has_body = header("Transfer-Encoding") || header("Content-Length").value_or("0") != "0"};
    const auto add = [](void* to, MHD_ValueKind /*kind*/, const char* key, const char* value) {
        static_cast<Request*>(to)->query[key] = value == nullptr ? "" : value;
        return MHD_YES;
    };
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, add, &request);
    return request;
}

/// The library sends the body from where it lies, and then has it deleted.
MHD_Result send_response(MHD_Connection* connection, Response response) {
    auto body = std::make_unique<std::string>(std::move(response.body));
    const MHD_IoVec bytes{body->data(), body->size()};
    const auto release = [](void* text) { delete static_cast<std::string*>(text); };
    MHD_Response* reply = MHD_create_response_from_iovec(&bytes, 1, release, body.get());
    if (reply == nullptr) return MHD_NO;
    static_cast<void>(body.release());  // NOLINT(bugprone-unused-return-value): see `release`
    MHD_add_response_header(reply, "Content-Type", response.type);
    for (const auto& [name, value] : standing_headers) MHD_add_response_header(reply, name, value);
    const MHD_Result queued =
        MHD_queue_response(connection, static_cast<unsigned>(response.status), reply);
    MHD_destroy_response(reply);
    return queued;
}

}  // namespace

struct Server::Callbacks {
    /// Called after a request's headers, and again after its body. A response to the first call
    /// closes the connection with the body unread. `admitted` is the request's own.
    static MHD_Result serve(void* owner, MHD_Connection* connection, const char* path,
                            const char* method, const char* /*version*/, const char* /*upload*/,
                            std::size_t* /*upload_size*/, void** admitted) try {
        Server& server = *static_cast<Server*>(owner);
        Request request = read_request(connection, method, path);
        if (auto refusal = server.gate_.refusal(request))
            return send_response(connection, *std::move(refusal));
        if (std::exchange(*admitted, owner) == nullptr) {
            ++server.under_way_;
            return MHD_YES;
        }
        request.path.erase(0, server.gate_.root().size());
        return send_response(connection, server.answer_(request));
    } catch (const std::exception&) {
        return MHD_NO;
    }

    static void conclude(void* owner, MHD_Connection* /*connection*/, void** admitted,
                         MHD_RequestTerminationCode /*how*/) {
        if (std::exchange(*admitted, nullptr) != nullptr) --static_cast<Server*>(owner)->under_way_;
    }
};

Server::Server(int port, Answer answer) : answer_(std::move(answer)), port_(port) {
    daemon_ =
        MHD_start_daemon(MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC,
                         0, nullptr, nullptr, Callbacks::serve, this,             //
                         MHD_OPTION_LISTEN_SOCKET, listen_on_loopback(port_),     //
                         MHD_OPTION_NOTIFY_COMPLETED, Callbacks::conclude, this,  //
                         MHD_OPTION_CONNECTION_LIMIT, most_connections,           //
                         MHD_OPTION_CONNECTION_MEMORY_LIMIT, most_request_bytes,  //
                         MHD_OPTION_CONNECTION_TIMEOUT, silent_seconds,           //
                         MHD_OPTION_END);
    if (daemon_ == nullptr) throw Error("view_failed", "--view: the server could not start");
}

Server::~Server() {
    const Stopwatch watch;
    while (under_way_ > 0 && watch.seconds() < parting_seconds)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    MHD_stop_daemon(daemon_);
}

std::string Server::address() const {
    return fmt::format("http://127.0.0.1:{}{}", port_, gate_.root());
}

}  // namespace whorl::live

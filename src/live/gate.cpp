#include "live/gate.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <array>

#include "core/error.h"
#include "core/text.h"

namespace whorl::live {
namespace {

/// Its time tells nothing of where the two differ.
bool starts_with_secret(std::string_view path, std::string_view secret) {
    if (path.size() < secret.size()) return false;
    volatile int difference = 0;
    for (std::size_t n = 0; n < secret.size(); ++n) difference = difference | (path[n] ^ secret[n]);
    return difference == 0;
}

/// Another name would be a site that has pointed its DNS here. A tunnel may change the port.
bool is_loopback(std::string_view host) {
    const std::size_t colon = host.rfind(':');
    if (colon != std::string_view::npos && parse_integer(host.substr(colon + 1)))
        host = host.substr(0, colon);
    return host == "127.0.0.1" || host == "[::1]" || lower_case(host) == "localhost";
}

}  // namespace

Gate::Gate() {
    std::array<unsigned char, 16> secret{};
    if (getentropy(secret.data(), secret.size()) != 0)
        throw Error("view_failed", "--view: the system gives no random bytes for the address");
    root_ = fmt::format("/{:02x}/", fmt::join(secret, ""));
}

std::optional<Response> Gate::refusal(const Request& request) const {
    if (!request.host || !is_loopback(*request.host))
        return Response{Status::forbidden, "Use 127.0.0.1 or localhost as the host's name.\n"};
    if (request.origin && *request.origin != "http://" + *request.host)
        return Response{Status::forbidden, "Only Whorl's own page may ask.\n"};
    if (!starts_with_secret(request.path, root_))
        return Response{Status::forbidden, "Use the whole address that Whorl has printed.\n"};
    if (request.has_body) return Response{Status::too_large, "No request may have a body.\n"};
    return std::nullopt;
}

}  // namespace whorl::live

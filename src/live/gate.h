#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "live/http.h"

namespace whorl::live {

/// Keeps out the machine's other users, and other sites in the user's browser. The secret is the
/// first part of every path: a cookie would also go to whoever listens on another port.
class Gate {
public:
    /// Draws the secret.
    Gate();

    /// `/SECRET/`.
    [[nodiscard]] const std::string& root() const { return root_; }

    /// Empty if the request may pass.
    [[nodiscard]] std::optional<Response> refusal(const Request& request) const;

private:
    std::string root_;
};

}  // namespace whorl::live

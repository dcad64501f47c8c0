// Requests and responses, apart from the library that carries them.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace whorl::live {

enum class Status : unsigned {
    ok = 200,
    bad_request = 400,
    forbidden = 403,
    not_found = 404,
    too_large = 413,
    too_many = 429,
    failed = 500,
    gone = 503,
};

struct Request {
    /// Of the query. Both throw InputError for a value that is not a number within the limits.
    [[nodiscard]] double real(const std::string& key, double absent, double least,
                              double most) const;
    [[nodiscard]] std::int64_t integer(const std::string& key, std::int64_t absent,
                                       std::int64_t least, std::int64_t most) const;

    std::string method;
    std::string path;
    std::map<std::string, std::string> query;
    std::optional<std::string> host, origin;
    bool has_body = false;
};

struct Response {
    Status status = Status::ok;
    std::string body{};
    const char* type = "text/plain; charset=utf-8";
};

/// Names from an input need not be UTF-8.
std::string json_text(const nlohmann::ordered_json& value);

}  // namespace whorl::live

#pragma once

#include <nlohmann/json.hpp>

#include <string>

namespace whorl {

/// Its keys stay in the order in which they were set.
using Json = nlohmann::ordered_json;

/// On one line. Messages quote file names, which need not be UTF-8.
inline std::string to_text(const Json& object) {
    return object.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace whorl

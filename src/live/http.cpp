#include "live/http.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/text.h"

namespace whorl::live {
namespace {

template <class Number, class Parse>
Number number_in(const Request& request, const std::string& key, Number absent, Number least,
                 Number most, const Parse& parse) {
    const auto entry = request.query.find(key);
    if (entry == request.query.end()) return absent;
    const std::optional<Number> value = parse(entry->second);
    if (value && *value >= least && *value <= most) return *value;
    throw InputError(fmt::format("{} must be a number from {} to {}", key, least, most));
}

}  // namespace

double Request::real(const std::string& key, double absent, double least, double most) const {
    return number_in(*this, key, absent, least, most, parse_real);
}

std::int64_t Request::integer(const std::string& key, std::int64_t absent, std::int64_t least,
                              std::int64_t most) const {
    return number_in(*this, key, absent, least, most, parse_integer);
}

std::string json_text(const nlohmann::ordered_json& value) {
    return value.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

}  // namespace whorl::live

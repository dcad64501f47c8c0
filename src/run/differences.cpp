#include "run/differences.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

namespace whorl::runner {
namespace {

constexpr std::size_t most_differences = 5;
constexpr std::size_t longest_value = 120;

std::string value_in(const Json& identity, const std::string& key) {
    return to_text(identity.value(key, Json()));
}

std::string shown(const std::string& value) {
    if (value == "null" || value == R"("")") return "not given";
    return value.size() > longest_value ? value.substr(0, longest_value) + "..." : value;
}

}  // namespace

std::string differences_between(const Json& stored, const Json& present) {
    Json both = stored;
    both.update(present);
    std::vector<std::string> found;
    for (const auto& entry : both.items()) {
        const std::string was = value_in(stored, entry.key());
        const std::string is = value_in(present, entry.key());
        if (was == is) continue;
        if (found.size() == most_differences)
            return fmt::format("{}, and more", fmt::join(found, "; "));
        found.push_back(fmt::format("{} was {} and is {}", entry.key(), shown(was), shown(is)));
        if (entry.key() == "kind") break;  // then all else differs too
    }
    return fmt::format("{}", fmt::join(found, "; "));
}

}  // namespace whorl::runner

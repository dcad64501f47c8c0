#pragma once

#include <string>
#include <string_view>

#include "core/text.h"
#include "grains/fault.h"

namespace whorl::grains {

/// For a name that the script should have defined by now.
[[noreturn]] inline void refuse_name(std::string_view kind, std::string_view name, Words defined) {
    if (defined.empty()) fault("there is no {} {}, nor any other", kind, name);
    constexpr std::size_t most_listed = 40;
    fault("there is no {} {}{}; use {}", kind, name, suggestion(name, defined),
          alternatives(defined.first(std::min(defined.size(), most_listed))));
}

template <class Map>
auto& named(Map& map, const std::string& name, std::string_view kind) {
    const auto found = map.find(name);
    if (found == map.end()) refuse_name(kind, name, column_of(map, &Map::value_type::first));
    return found->second;
}

/// In a list of things with an `id`, whose order matters.
template <class List>
auto with_id(List& list, const std::string& id, std::string_view kind) {
    const auto found = std::ranges::find(list, id, &List::value_type::id);
    if (found == list.end()) refuse_name(kind, id, column_of(list, &List::value_type::id));
    return found;
}

}  // namespace whorl::grains

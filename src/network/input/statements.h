// The syntax of a configuration: `key = value;` and comments.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"

namespace whorl::network {

struct Statement {
    std::string key;
    std::string value;  ///< without quotes, and without blanks inside brackets
    Position where;
};

/// `start` is where `text` begins; if its line is 0, lines are not counted. Throws InputError.
std::vector<Statement> parse_statements(std::string_view text, const Position& start);

/// Whether some line sets a key of BookSim's.
bool sets_known_key(std::string_view text);

}  // namespace whorl::network

#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "whorl/error.h"

namespace whorl {

/// A line of an input. Line 0 stands for the source as a whole, such as a command-line override.
struct Position {
    void keep(auto& archive) { archive("source", source)("line", line); }

    std::string source;
    int line = 0;
};

/// `FILE:LINE: message`.
std::string located(const Position& where, std::string_view message);

/// Takes a warning: one line, without a prefix or a newline.
using Warn = std::function<void(const std::string&)>;

}  // namespace whorl

#include "core/error.h"

#include <fmt/format.h>

namespace whorl {

std::string located(const Position& where, std::string_view message) {
    if (where.line == 0) return fmt::format("{}: {}", where.source, message);
    return fmt::format("{}:{}: {}", where.source, where.line, message);
}

}  // namespace whorl

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace whorl::io {

struct Element {
    enum class Kind { boolean, signed_integer, unsigned_integer, real };

    Kind kind = Kind::unsigned_integer;
    int bytes = 1;  ///< 1, 2, 4 or 8; of a real, 4 or 8

    bool operator==(const Element&) const = default;
};

/// Numbers in C order and in this machine's byte order. A boolean is 0 or 1.
struct Array {
    std::string name;  ///< for messages
    std::vector<std::int64_t> shape;
    Element element;
    std::span<const std::byte> bytes;   ///< aligned for the element
    std::shared_ptr<const void> owner;  ///< of the bytes
};

}  // namespace whorl::io

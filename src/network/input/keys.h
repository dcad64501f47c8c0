// The keys of a network's configuration.
#pragma once

#include <span>
#include <string_view>

namespace whorl::network {

struct Key {
    enum class Type { integer, real, word, file };
    /// What a number's key takes besides. Once given, that wins over any number.
    enum class Also { nothing, list, time };

    std::string_view name;
    Type type = Type::integer;
    std::string_view preset;
    Also also = Also::nothing;
};

/// Those of BookSim 2.
std::span<const Key> booksim_keys();
/// Those that GPGPU-Sim adds, and Whorl's own.
std::span<const Key> added_keys();

/// Null if there is none of that name.
const Key* find_key(std::string_view name);

/// A key that BookSim once had.
struct FormerKey {
    std::string_view name;
    std::string_view successor;
};

const FormerKey* find_former_key(std::string_view name);

}  // namespace whorl::network

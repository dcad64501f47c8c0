#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace whorl::grains {

/// Such as `c_ID`, `f_ID[2]`, `f_ID[2][3]` or `c_ID[2*]`.
struct Reference {
    /// Throws Fault if it is ill-formed.
    static Reference from(std::string_view word);

    [[nodiscard]] bool is_of_compute() const { return name.front() == 'c'; }
    [[nodiscard]] std::string id() const { return name.substr(2); }
    /// Without a wildcard.
    [[nodiscard]] std::string text() const;

    std::string name;                   ///< without the brackets
    std::size_t first = 0, second = 0;  ///< indices from 1, or 0 if absent
    /// The ends of a wildcard in place of the indices, likewise.
    std::optional<std::array<std::size_t, 2>> range{};
};

/// Whether it is meant to be one.
constexpr bool is_reference(std::string_view word) {
    return word.starts_with("c_") || word.starts_with("f_");
}

/// Whether it is `v_name`.
bool is_variable(std::string_view word);

}  // namespace whorl::grains

// What Astaroth's files, and our keys and messages, call things.
#pragma once

#include <fmt/format.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "core/text.h"
#include "mhd/problem.h"
#include "mhd/slabs.h"

namespace whorl::mhd {

constexpr std::array<char, 3> axis_names{'x', 'y', 'z'};

constexpr std::size_t index_of(Variable variable) { return static_cast<std::size_t>(variable); }

constexpr bool is_evolved(Variable variable) { return index_of(variable) < evolved_count; }

/// The component along `axis` of the vector that begins with `x`.
constexpr Variable component(Variable x, std::size_t axis) {
    return static_cast<Variable>(index_of(x) + axis);
}

/// In Astaroth's files: `VTXBUF_UUX`, `BFIELDX`.
inline std::string buffer_name(Variable variable) {
    constexpr std::array<std::string_view, variable_count> names{
        "LNRHO", "UUX",     "UUY",   "UUZ",     "AX",      "AY",
        "AZ",    "ENTROPY", "SHOCK", "BFIELDX", "BFIELDY", "BFIELDZ"};
    return std::string(variable < Variable::bx ? "VTXBUF_" : "").append(names[index_of(variable)]);
}

/// In keys, saved states and messages: `uux`, `bfieldx`.
inline std::string field_name(Variable variable) {
    const std::string name = lower_case(buffer_name(variable));
    return name.substr(name.find('_') + 1);
}

/// Of a shape in the order of the files, with x first as in a conf: `64 x 32 x 16`.
inline std::string size_name(std::span<const std::int64_t> shape) {
    return fmt::format("{} x {} x {}", shape[2], shape[1], shape[0]);
}

}  // namespace whorl::mhd

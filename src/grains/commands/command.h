// A command is first parsed, which needs nothing but its words, and then acts. So a line can be
// checked even where it is not known what has come before it.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "grains/script/arguments.h"
#include "grains/script/session.h"

namespace whorl::grains {

using Action = std::function<void(Session&)>;

struct Command {
    enum class Role {
        before_box,  ///< it can only come before the box is made
        setting,
        in_box,   ///< a setting that needs the box
        aside,    ///< it leaves the rules of a run as they are
        message,  ///< the same, and nothing depends on the values in it
        flow,     ///< it acts even while the script is skimmed
    };
    using enum Role;

    std::string_view name;
    Role role;
    Action (*parse)(Arguments&);
};

std::span<const Command> flow_commands();
std::span<const Command> box_commands();
std::span<const Command> region_commands();
std::span<const Command> particle_commands();
std::span<const Command> group_commands();
std::span<const Command> state_commands();
std::span<const Command> pair_commands();
std::span<const Command> force_commands();
std::span<const Command> restart_commands();
std::span<const Command> output_commands();
std::span<const Command> measure_commands();

// What several commands parse.

/// Does nothing.
Action ignored(Arguments& arguments);
Value parse_value(Arguments& arguments, std::string_view what);
/// Three of `v_name`, or NULL for 0.
std::array<Value, 3> parse_variables_or_null(Arguments& arguments, std::string_view what);
/// Not zero.
Triple parse_direction(Arguments& arguments, std::string_view what);
/// `units box` or `units lattice`: whether it is the second.
bool parse_units(Arguments& arguments);
/// The lengths that 1 stands for.
Triple unit_lengths(const Session& session, bool in_lattice_units);
/// `N`, `*`, `N*`, `*M` or `N*M`.
std::array<std::int64_t, 2> parse_range(Arguments& arguments, std::string_view what);
/// Such as `<= 3`, if the next word is a sign.
std::optional<Comparison> accept_comparison(Arguments& arguments, std::string_view bound);

}  // namespace whorl::grains

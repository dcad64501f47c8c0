// What other commands need of those that measure.
#pragma once

#include "grains/commands/pour.h"

namespace whorl::grains {

/// The fix styles that make meters. Each reads the words after it, and sets `make`.
std::vector<Arguments::Branch> meter_styles(Arguments& arguments, const std::string& id,
                                            FixMaker& make);
/// If the fix is one.
void remove_meter(World& world, const std::string& id);
/// After the step has been set anew.
void reschedule_meters(World& world);

/// Takes the next word if it is `v_name` or a reference, which may have a wildcard.
std::optional<std::string> accept_input(Arguments& arguments);
/// The same, or else one of the `names`.
std::string parse_input(Arguments& arguments, Words names);
/// At least one, up to a word that is one of the `endings`.
std::vector<std::string> parse_inputs(Arguments& arguments, Words names,
                                      std::initializer_list<std::string_view> endings);
/// Throws Fault unless the variables among them exist.
void check_variables(std::span<const std::string> inputs, Session& session);

}  // namespace whorl::grains

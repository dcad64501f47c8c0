#include "grains/measure/commands.h"

namespace whorl::grains {

std::vector<Arguments::Branch> meter_styles(Arguments& /*arguments*/, const std::string& /*id*/,
                                            FixMaker& /*make*/) {
    return {};
}

void remove_meter(World& /*world*/, const std::string& /*id*/) {}

void reschedule_meters(World& /*world*/) {}

std::span<const Command> measure_commands() { return {}; }

}  // namespace whorl::grains

#pragma once

#include <optional>

#include "grains/script.h"
#include "tune/tunable.h"

namespace whorl::grains {

std::optional<tune::Tunable> tunable(const Script& script, device::Device& device);

}  // namespace whorl::grains

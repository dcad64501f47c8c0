#pragma once

#include "device/module.h"

namespace whorl::kernels {
extern const device::Module grains_step, grains_carry, grains_ghosts, grains_totals, grains_sprites;
}

#pragma once

#include "device/module.h"

namespace whorl::kernels {
extern const device::Module grains_step, grains_rich_step, grains_touches, grains_carry,
    grains_editing, grains_ghosts, grains_totals, grains_sprites;
}

// The kernels' structs in a checkpoint.
#pragma once

#include "core/archive.h"
#include "grains/kernels/types.h"

namespace whorl {

inline void keep(Archive& archive, ContactLaw& law) {
    archive("normal", law.normal)("damping", law.damping)("tangential", law.tangential);
    archive("kn", law.kn)("kt", law.kt)("gamma_n", law.gamma_n)("gamma_t", law.gamma_t);
    archive("friction", law.friction)("inverse_kt", law.inverse_kt);
}

inline void keep(Archive& archive, WallShape& wall) {
    archive("shape", wall.shape)("slot", wall.slot)("low", wall.low)("high", wall.high);
    archive("turning", wall.turning)("law", wall.law);
}

inline void keep(Archive& archive, ForceFix& fix) {
    archive("kind", fix.kind)("group", fix.group)("value", fix.value)("wall", fix.wall);
}

inline void keep(Archive& archive, Exclusion& exclusion) {
    archive("groups", exclusion.groups)("type", exclusion.type);
}

inline void keep(Archive& archive, LinearFlow& flow) {
    archive("at_origin", flow.at_origin)("gradient", flow.gradient);
}

inline void keep(Archive& archive, Beat& beat) {
    archive("used", beat.used)("closing", beat.closing)("lost", beat.lost);
}

}  // namespace whorl

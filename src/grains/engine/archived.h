// The kernels' structs in a checkpoint.
#pragma once

#include "core/archive.h"
#include "grains/kernels/types.h"

namespace whorl {

inline void keep(Archive& archive, Resistance& one) {
    archive("stiffness", one.stiffness)("damping", one.damping)("friction", one.friction);
}

inline void keep(Archive& archive, GranularParts& parts) {
    archive("dashpot", parts.dashpot)("keeps_force", parts.keeps_force)("rescales", parts.rescales);
    archive("rolls", parts.rolls)("twisting", parts.twisting)("pull_off", parts.pull_off);
    archive("adhesion", parts.adhesion)("roll", parts.roll)("twist", parts.twist);
}

inline void keep(Archive& archive, ContactLaw& law) {
    archive("normal", law.normal)("damping", law.damping)("tangential", law.tangential);
    archive("kn", law.kn)("kt", law.kt)("gamma_n", law.gamma_n)("gamma_t", law.gamma_t);
    archive("friction", law.friction)("inverse_kt", law.inverse_kt)("granular", law.granular);
}

inline void keep(Archive& archive, WallRoom& room) {
    archive("first", room.first)("triples", room.triples)("points", room.points);
}

inline void keep(Archive& archive, Pose& pose) {
    archive("turn", pose.turn)("shift", pose.shift)("velocity", pose.velocity)("spin", pose.spin);
}

/// Its plan follows from the rules.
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

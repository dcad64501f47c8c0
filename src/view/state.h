// The picture of a state, be it a grid or particles.
#pragma once

#include "view/picture.h"
#include "view/spheres.h"

namespace whorl::view {

inline io::Image draw_state(const io::Snapshot& snapshot, const Style& style,
                            const Framing& framing = {}) {
    return (snapshot.spheres ? draw_spheres : draw_field)(snapshot, style, framing);
}

inline void frame_state(const io::Snapshot& snapshot, const Style& style, Framing& framing) {
    (snapshot.spheres ? frame_spheres : frame_field)(snapshot, style, framing);
}

}  // namespace whorl::view

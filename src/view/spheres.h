#pragma once

#include "io/image.h"
#include "io/snapshot.h"
#include "view/style.h"

namespace whorl::view {

/// The snapshot's spheres in their box, shaded, and coloured by a column, by the length of a vector
/// or by `own_colour`. In 3D they are seen from above a corner, with z upwards and no perspective.
io::Image draw_spheres(const io::Snapshot& snapshot, const Style& style, Framing framing = {});

/// Widens `framing` to hold that picture.
void frame_spheres(const io::Snapshot& snapshot, const Style& style, Framing& framing);

}  // namespace whorl::view

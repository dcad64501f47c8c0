#pragma once

#include "core/mesh.h"
#include "io/image.h"
#include "io/snapshot.h"

namespace whorl::view {

/// The snapshot's spheres in their box, shaded, and coloured by a column or by the length of a
/// vector. In 3D they are seen from above a corner, with z upwards and no perspective.
io::Image draw_spheres(const io::Snapshot& snapshot, const Field& field);

}  // namespace whorl::view

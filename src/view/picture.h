#pragma once

#include "io/image.h"
#include "io/snapshot.h"
#include "view/style.h"

namespace whorl::view {

/// A field with a title, axes and a colour bar; of a 3D mesh, one slice; of a line, a curve.
io::Image draw_field(const io::Snapshot& snapshot, const Style& style, Framing framing = {});

/// Widens `framing` to hold that picture.
void frame_field(const io::Snapshot& snapshot, const Style& style, Framing& framing);

}  // namespace whorl::view

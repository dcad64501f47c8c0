#pragma once

#include "io/image.h"
#include "io/snapshot.h"
#include "view/style.h"

namespace whorl::view {

/// A field with a title, axes and a colour bar; of a 3D mesh, one slice; of a line, a curve.
io::Image draw_field(const io::Snapshot& snapshot, const Style& style, Framing framing = {});

/// Values over two axes that need not be lengths.
struct Diagram {
    std::string title, caption;
    std::array<std::string, 2> axis_names;
    Mesh mesh;
    std::vector<double> values;
};

io::Image draw_diagram(const Diagram& diagram);

/// Widens `framing` to hold that picture.
void frame_field(const io::Snapshot& snapshot, const Style& style, Framing& framing);

}  // namespace whorl::view

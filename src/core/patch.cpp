#include "core/patch.h"

namespace whorl {

Patch Patch::from(const Corner& origin) const {
    Patch moved = *this;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        moved.low[axis] -= origin[axis];
        moved.high[axis] -= origin[axis];
    }
    return moved;
}

Patch common_part(const Patch& a, const Patch& b) {
    Patch both;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        both.low[axis] = std::max(a.low[axis], b.low[axis]);
        both.high[axis] = std::min(a.high[axis], b.high[axis]);
    }
    return both;
}

Patch whole_of(const Mesh& mesh) {
    Patch whole;
    for (std::size_t axis = 0; axis < mesh.size(); ++axis) whole.high[axis] = mesh[axis].cells;
    return whole;
}

Patch points_of(Patch cells, Centering centering, const Mesh& mesh) {
    if (centering == Centering::cell) return cells;
    for (std::size_t axis = 0; axis < mesh.size(); ++axis) ++cells.high[axis];
    return cells;
}

Mesh mesh_of(const Patch& cells, Mesh mesh) {
    for (std::size_t axis = 0; axis < mesh.size(); ++axis) {
        mesh[axis].cells = cells.length(axis);
        mesh[axis].origin += static_cast<double>(cells.low[axis]) * mesh[axis].spacing;
    }
    return mesh;
}

}  // namespace whorl

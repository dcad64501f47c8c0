#pragma once

#include "core/links.h"
#include "io/image.h"

namespace whorl::view {

/// The loads of a mesh or a torus. Of each link, the half next to a router shows what that sends.
/// Planes of constant z lie side by side, and the links between them are slanted stubs.
io::Image draw_link_loads(const LinkLoads& loads);

}  // namespace whorl::view

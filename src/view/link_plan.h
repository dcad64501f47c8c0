// Where the routers and links of a network are drawn, in a picture and on the live page.
#pragma once

#include <string>
#include <vector>

#include "core/links.h"
#include "view/figure.h"

namespace whorl::view {

/// Lengths are in pixels, from the top left corner of the plan.
struct LinkPlan {
    struct Plane {
        Box box;
        std::string name;  ///< empty if it is the only one
    };
    /// Of a link between routers, the half next to the sender. A link to a node is a dot.
    struct Stroke {
        LinkLoads::Link link;
        Point from, to;
        double thickness = 0;
    };

    int width = 0, height = 0;
    std::vector<Plane> planes;
    /// In the order of drawing: where links share a place, the dead or the busiest one is last.
    std::vector<Stroke> strokes;
};

/// The planes of constant z of a mesh or a torus lie side by side, and the links between them are
/// slanted stubs. The routers of any other network stand in a ring, by their numbers.
LinkPlan plan_links(const LinkLoads& loads);

}  // namespace whorl::view

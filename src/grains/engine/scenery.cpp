#include "grains/engine/scenery.h"

#include "device/capacity.h"

namespace whorl::grains {

template <class T>
void Scenery::send(device::Buffer<T>& buffer, const std::vector<T>& values) {
    device::make_room(device_, buffer, values.size(), "the walls");
    buffer.write(values);
}

void Scenery::set(const Rules& rules) {
    std::vector<ContactLaw> all = rules.pair_laws;
    all.insert(all.end(), rules.wall_laws.begin(), rules.wall_laws.end());
    send(laws, all);
    send(choices, rules.choices);
    send(terms, rules.terms);
    if (rules.bodies != present_) set_bodies(rules.bodies);
}

void Scenery::set_bodies(const std::vector<Body>& wanted) {
    present_.clear();
    std::vector<MeshBody> all_bodies;
    std::vector<Facet> all_facets;
    std::vector<std::uint32_t> all_cells;
    // Half of the memory is shared equally, and half by the number of triangles.
    double triangles = 0;
    for (const Body& body : wanted) triangles += static_cast<double>(body.triangles->size());
    for (const Body& body : wanted) {
        const double share = 0.5 / static_cast<double>(wanted.size()) +
                             0.5 * static_cast<double>(body.triangles->size()) / triangles;
        MeshGrid grid(*body.triangles, body.reach, share);
        grid.body.pose = body.pose;
        grid.body.first_cell = static_cast<unsigned>(all_cells.size());
        grid.body.first_facet = static_cast<unsigned>(all_facets.size());
        all_bodies.push_back(grid.body);
        all_facets.insert(all_facets.end(), grid.facets.begin(), grid.facets.end());
        all_cells.insert(all_cells.end(), grid.cells.begin(), grid.cells.end());
    }
    send(bodies, all_bodies);
    send(facets, all_facets);
    send(cells, all_cells);
    present_ = wanted;
}

}  // namespace whorl::grains

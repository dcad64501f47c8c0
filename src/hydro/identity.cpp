#include "hydro/identity.h"

#include <fmt/format.h>

namespace whorl::hydro {

Json identity_of(const Deck& deck) {
    const Problem& p = deck.problem;
    Json identity{{"kind", "hydro"},
                  {"x_cells", p.nx},
                  {"y_cells", p.ny},
                  {"xmin", p.xmin},
                  {"ymin", p.ymin},
                  {"xmax", p.xmax},
                  {"ymax", p.ymax},
                  {"initial_timestep", p.initial_timestep},
                  {"timestep_rise", p.limits.rise},
                  {"max_timestep", p.limits.longest},
                  {"summary_frequency", p.summary_frequency},
                  {"visit_frequency", deck.visit_frequency},
                  {"walls", p.walls == Walls::mirror ? "mirror" : "cloverleaf"}};
    for (const auto& [number, where, r] : deck.states) {
        const Json state{{"density", r.density}, {"energy", r.energy},     {"xvel", r.xvel},
                         {"yvel", r.yvel},       {"geometry", r.geometry}, {"xmin", r.xmin},
                         {"ymin", r.ymin},       {"xmax", r.xmax},         {"ymax", r.ymax},
                         {"radius", r.radius}};
        for (const auto& [key, value] : state.items())
            identity[fmt::format("state {} {}", number, key)] = value;
    }
    return identity;
}

}  // namespace whorl::hydro

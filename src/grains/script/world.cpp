#include "grains/script/world.h"

#include "grains/engine/archived.h"

namespace whorl::grains {

void World::keep(Archive& archive) {
    std::string unit_style(units.name);
    archive("units", unit_style)("has_spheres", has_spheres)("types", types)("box", box);
    for (const Units& known : all_units) {
        if (known.name == unit_style) units = known;
    }
    archive("lattice", lattice)("regions", regions)("groups", groups)("pair_law", pair_law);
    archive("has_pair_coeff", has_pair_coeff)("exclusions", exclusions)("skin", skin);
    archive("fixes", fixes)("keeps_pairs", keeps_pairs)("kept_walls", kept_walls)("dt", dt);
    archive("step", step)("marked_step", marked_step)("marked_time", marked_time)("run", run);
    archive("computes", computes)("thermo", thermo)("thermo_every", thermo_every)("dumps", dumps);
    archive("measurements", measurements);
}

}  // namespace whorl::grains

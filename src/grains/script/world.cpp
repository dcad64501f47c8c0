#include "grains/script/world.h"

#include "grains/engine/archived.h"

namespace whorl::grains {

void World::keep_lasting(Archive& archive) {
    std::string unit_style(units.name);
    archive("units", unit_style)("has_spheres", has_spheres)("types", types)("box", box);
    for (const Units& known : all_units) {
        if (known.name == unit_style) units = known;
    }
    pairs.keep(archive);
    archive("groups", groups)("dt", dt)("step", step)("marked_step", marked_step);
    archive("marked_time", marked_time);
}

void World::keep(Archive& archive) {
    keep_lasting(archive);
    archive("lattice", lattice)("regions", regions)("exclusions", exclusions)("skin", skin);
    archive("fixes", fixes)("keeps_pairs", keeps_pairs)("kept_walls", kept_walls)("run", run);
    archive("computes", computes)("thermo", thermo)("thermo_every", thermo_every)("dumps", dumps);
    archive("measurements", measurements);
}

}  // namespace whorl::grains

#include "grains/model/surface.h"

#include <utility>

#include "grains/fault.h"

namespace whorl::grains {

Triple Surface::placed(const Triple& corner) const {
    Triple place = shift;
    add_to(place, corner, scale);
    return place;
}

const Surface::Molecules& Surface::molecules(const Reader& read) {
    if (!molecules_.empty()) return molecules_;
    std::map<int, Triangles> sorted;
    for (const Input& input : inputs) {
        for (const io::Stl::Corners& corners : read(input.file).triangles) {
            Triangle triangle{.type = input.type - 1};
            int molecule = input.molecule;
            Triple middle{};
            for (int k = 0; k < 3; ++k)
                add_to(middle, triangle.corners[k] = placed(corners[k]), 1.0 / 3);
            for (const Relabelling& change : relabellings) {
                if (!change.region.contains(middle)) continue;
                if (change.type > 0) triangle.type = change.type - 1;
                if (change.molecule > 0) molecule = change.molecule;
            }
            sorted[molecule].push_back(triangle);
        }
    }
    for (auto& [molecule, triangles] : sorted)
        molecules_[molecule] = std::make_shared<const Triangles>(std::move(triangles));
    return molecules_;
}

void Surface::relabel(Relabelling more) {
    if (more.molecule > 0 && has_moved)
        fault("fix_modify: 'mol/region' must come before the surface has moved");
    relabellings.push_back(std::move(more));
    molecules_.clear();
}

void Surface::set_drive(int molecule, Drive drive, const Placement& here, double time) {
    const auto present = drives.find(molecule);
    if (auto old = interrupted.extract(molecule); old && drive.repeats(old.mapped())) {
        drive = old.mapped();
        drive.start_time += time;
    } else if (present != drives.end() && drive.repeats(present->second)) {
        return;
    } else {
        drive.start = here;
        drive.start_time = time;
        if (present != drives.end()) drive.first_shift.reset();
    }
    drives[molecule] = std::move(drive);
}

std::size_t Surface::model_for(int grain_type, int surface_type) const {
    for (std::size_t n = models.size(); n-- > 0;) {
        if (is_among(grain_type, models[n].grain_types) &&
            is_among(surface_type, models[n].surface_types))
            return n;
    }
    fault(
        "fix surface/global: 'model {} {} ...' is missing; each type of particle needs a law with "
        "each type of surface",
        grain_type, surface_type);
}

}  // namespace whorl::grains

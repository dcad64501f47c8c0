// The fixes that count particles in a region. They act in the middle of a step, and fetch only the
// particles within its bounds.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "grains/measure/readout.h"
#include "grains/measure/schedule.h"
#include "grains/model/random.h"

namespace whorl::grains {

struct Session;

/// What both have.
struct RegionCounter {
    void keep(Archive& archive) { archive("region", region)("count", count)("mass", mass); }

    void rehearse(Session& session) const;
    [[nodiscard]] Readout readout() const;

    std::string region;
    double count = 0, mass = 0;
};

/// `fix evaporate`: it counts those that it removes.
struct Evaporator : RegionCounter {
    void keep(Archive& archive) {
        RegionCounter::keep(archive);
        archive("most", most)("random", random);
    }

    void sample(Session& session, Groups group, const Schedule::Turn& turn);

    std::int64_t most = 1;  ///< at a time
    ParkMiller random{1};
};

/// `fix flow/region`: it counts those that have come in since it last looked.
struct FlowCounter : RegionCounter {
    void keep(Archive& archive) {
        RegionCounter::keep(archive);
        archive("inside", inside);
    }

    /// At the start of a run, before which ids may have changed.
    void look_anew(Session& session, Groups group);
    void sample(Session& session, Groups group, const Schedule::Turn& turn);

    std::vector<std::uint32_t> inside;  ///< in order
};

}  // namespace whorl::grains

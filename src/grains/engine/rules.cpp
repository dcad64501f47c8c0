#include "grains/engine/rules.h"

#include <algorithm>
#include <cmath>

namespace whorl::grains {

int triples_of(const ContactLaw& law) {
    if (law.granular.rescales != 0 || law.granular.twisting != TWISTING_NONE) return 3;
    if (law.granular.rolls != 0) return 2;
    return law.tangential != TANGENTIAL_VISCOUS || law.normal == NORMAL_JKR ? 1 : 0;
}

double cling_of(const ContactLaw& law, double radius) {
    if (law.normal != NORMAL_JKR) return 0;
    return 1.001 * std::cbrt(3.0 / 16 * std::pow(law.granular.adhesion, 4) * radius);
}

namespace {

int features_of(const ContactLaw& law) {
    if (law.granular.dashpot == DASHPOT_CLASSIC) return CLASSIC_LAWS;
    return GRANULAR_LAWS | (law.normal == NORMAL_JKR ? JKR_LAWS : 0) |
           (law.granular.rolls != 0 ? ROLLING_LAWS : 0) |
           (triples_of(law) == 3 ? THIRD_TRIPLE_LAWS : 0);
}

}  // namespace

int Rules::pair_triples() const {
    int most = 0;
    for (const ContactLaw& law : pair_laws) most = std::max(most, triples_of(law));
    return most;
}

double Rules::pair_cling(double largest_radius) const {
    double most = 0;
    for (const ContactLaw& law : pair_laws)
        most = std::max(most, cling_of(law, largest_radius / 2));
    return most;
}

int Rules::features(std::span<const ForceFix> fixes) const {
    int all = pair_laws.size() > 1 ? LAWS_BY_TYPE : 0;
    for (const ContactLaw& law : pair_laws) all |= features_of(law);
    for (const ContactLaw& law : wall_laws) all |= features_of(law);
    for (const ForceFix& fix : fixes) {
        if (fix.kind != FIX_WALL) continue;
        if (fix.wall.shape < WALL_REGION) {
            all |= PLAIN_WALLS | features_of(fix.wall.law);
        } else {
            all |= fix.wall.shape == WALL_REGION ? REGION_WALLS : MESH_WALLS;
        }
    }
    return all;
}

std::size_t Rules::wall_triples() const {
    std::size_t end = 0;
    for (const WallRoom& room : wall_rooms) end = std::max(end, room.first + size_of(room));
    return end;
}

}  // namespace whorl::grains

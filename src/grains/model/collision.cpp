#include "grains/model/collision.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace whorl::grains {

double collision_time(const ContactLaw& law, double mass, double radius, double speed) {
    double elastic = std::numbers::pi * std::sqrt(mass / law.kn);
    double patch = 0;
    if (law.normal != NORMAL_HOOKE) {
        if (speed == 0 || radius == 0 || law.kn == 0) return HUGE_VAL;
        // The deepest overlap takes up all the energy, and 2.943 is the integral over the approach.
        const double overlap =
            std::pow(1.25 * mass * speed * speed / (law.kn * std::sqrt(radius)), 0.4);
        elastic = 2.943 * overlap / speed;
        patch = std::sqrt(overlap * radius);
    }
    const int dashpot = law.granular.dashpot;
    if (dashpot == DASHPOT_TSUJI) return elastic;  // which is never quicker than the spring
    double damping = dashpot == DASHPOT_VELOCITY ? law.gamma_n / mass : law.gamma_n;
    if (law.normal == NORMAL_HOOKE && dashpot == DASHPOT_VISCOELASTIC) {
        damping *= std::sqrt(speed * elastic / std::numbers::pi * radius);
    } else if (law.normal != NORMAL_HOOKE &&
               (dashpot == DASHPOT_CLASSIC || dashpot == DASHPOT_VISCOELASTIC)) {
        damping *= patch;
    }
    // A step of 1 / damping, beyond which the velocity overshoots, is to count as a tenth of it.
    return std::min(elastic, 10 / damping);
}

}  // namespace whorl::grains

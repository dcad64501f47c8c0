#include "grains/model/collision.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace whorl::grains {

double collision_time(const ContactLaw& law, double mass, double radius, double speed) {
    double elastic = std::numbers::pi * std::sqrt(mass / law.kn);
    double damping = law.gamma_n;
    if (law.normal == NORMAL_HERTZ) {
        if (speed == 0 || radius == 0 || law.kn == 0) return HUGE_VAL;
        // The deepest overlap takes up all the energy, and 2.943 is the integral over the approach.
        const double overlap =
            std::pow(1.25 * mass * speed * speed / (law.kn * std::sqrt(radius)), 0.4);
        elastic = 2.943 * overlap / speed;
        damping *= std::sqrt(overlap * radius);
    }
    // A step of 1 / damping, beyond which the velocity overshoots, is to count as a tenth of it.
    return std::min(elastic, 10 / damping);
}

}  // namespace whorl::grains

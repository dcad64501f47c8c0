// The two generators that LAMMPS draws from, so that a seed gives the same bed.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <utility>

#include "grains/matrix.h"

namespace whorl::grains {

/// Park and Miller's minimal standard (1988).
class ParkMiller {
public:
    static constexpr std::int64_t largest_seed = 2147483646;

    explicit ParkMiller(std::int64_t seed, int discarded = 0);
    /// A stream for a place, which no other particle disturbs.
    ParkMiller(std::int64_t seed, const Triple& position);

    double uniform();
    void keep(auto& archive) { archive("state", state_); }

private:
    std::int64_t state_;
};

/// Marsaglia, Zaman and Tsang's universal generator (1990).
class Marsaglia {
public:
    static constexpr std::int64_t largest_seed = 900000000;

    explicit Marsaglia(std::int64_t seed);

    double uniform();
    void keep(auto& archive) { archive("lagged", lagged_)("sequence", sequence_)("place", place_); }

private:
    // In units of 2^-24.
    std::array<int, 97> lagged_{};
    int sequence_ = 362436;
    int place_ = 96;
};

/// Marsaglia's polar method, which makes two at a time.
class Gaussian {
public:
    template <class Generator>
    double operator()(Generator& generator) {
        if (!std::isnan(spare_)) return std::exchange(spare_, NAN);
        for (;;) {
            const double a = 2 * generator.uniform() - 1;
            const double b = 2 * generator.uniform() - 1;
            const double squared = a * a + b * b;
            if (squared >= 1 || squared == 0) continue;
            const double factor = std::sqrt(-2 * std::log(squared) / squared);
            spare_ = a * factor;
            return b * factor;
        }
    }

    void keep(auto& archive) { archive("spare", spare_); }

private:
    double spare_ = NAN;
};

}  // namespace whorl::grains

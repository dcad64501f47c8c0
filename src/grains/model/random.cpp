#include "grains/model/random.h"

#include <algorithm>
#include <bit>

namespace whorl::grains {
namespace {

constexpr std::int64_t park_modulus = 2147483647;
constexpr int lagged_unit = 1 << 24;

/// Jenkins's one-at-a-time hash, of signed bytes.
std::int64_t seed_for_place(std::int32_t seed, const Triple& position) {
    std::uint32_t hash = 0;
    const auto mix = [&](const auto& bytes) {
        for (const std::int8_t byte : bytes) {
            hash = (hash + byte) * 1025;
            hash ^= hash >> 6;
        }
    };
    mix(std::bit_cast<std::array<std::int8_t, sizeof seed>>(seed));
    mix(std::bit_cast<std::array<std::int8_t, sizeof position>>(position));
    hash *= 9;
    hash = (hash ^ hash >> 11) * 32769;
    return std::max(hash % (1U << 27), 1U);
}

}  // namespace

ParkMiller::ParkMiller(std::int64_t seed, int discarded) : state_(seed) {
    for (int n = 0; n < discarded; ++n) uniform();
}

ParkMiller::ParkMiller(std::int64_t seed, const Triple& position)
    : ParkMiller(seed_for_place(static_cast<std::int32_t>(seed), position), 5) {}

double ParkMiller::uniform() {
    state_ = 16807 * state_ % park_modulus;
    return 1.0 / park_modulus * static_cast<double>(state_);
}

Marsaglia::Marsaglia(std::int64_t seed) {
    const auto high = static_cast<int>((seed - 1) / 30082);
    const auto low = static_cast<int>((seed - 1) % 30082);
    std::array fibonacci{high / 177 % 177 + 2, high % 177 + 2, low / 169 % 178 + 1};
    int congruential = low % 169;
    for (int& word : lagged_) {
        for (int bit = 0; bit < 24; ++bit) {
            const auto [a, b, c] = fibonacci;
            fibonacci = {b, c, a * b * c % 179};
            congruential = (53 * congruential + 1) % 169;
            word = 2 * word + (congruential * fibonacci[2] >> 5 & 1);
        }
    }
    uniform();
}

double Marsaglia::uniform() {
    constexpr int lags = 97;
    constexpr int modulus = 16777213;
    const int lagged =
        (lagged_[place_] - lagged_[(place_ + 33) % lags] + lagged_unit) % lagged_unit;
    lagged_[place_] = lagged;
    place_ = (place_ + lags - 1) % lags;
    sequence_ = (sequence_ - 7654321 + modulus) % modulus;
    return static_cast<double>((lagged - sequence_ + lagged_unit) % lagged_unit) / lagged_unit;
}

}  // namespace whorl::grains

#include "mhd/forcing.h"

#include <cmath>
#include <numbers>

namespace whorl::mhd {
namespace {

using Vector = std::array<double, 3>;

double dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Vector cross(const Vector& a, const Vector& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

Vector scaled(double factor, const Vector& a) {
    return {factor * a[0], factor * a[1], factor * a[2]};
}

Vector unit(const Vector& a) { return scaled(1 / std::sqrt(dot(a, a)), a); }

// The standard's distributions differ between libraries, so these two spell out Astaroth's.

double random_angle(std::mt19937& generator) {
    const auto low = static_cast<double>(generator());
    const auto high = static_cast<double>(generator());
    return 2 * std::numbers::pi * ((low + high * 0x1p32) * 0x1p-64);
}

std::size_t random_index(std::mt19937& generator, std::uint64_t count) {
    constexpr std::uint64_t range = std::uint64_t{1} << 32;
    std::uint64_t product = generator() * count;
    while (product % range < range % count) product = generator() * count;
    return product / range;
}

}  // namespace

std::vector<WaveVector> wave_vectors(const Shell& shell) {
    const int reach = static_cast<int>(shell.kmax);
    std::vector<WaveVector> vectors;
    for (int x = -reach; x <= reach; ++x) {
        for (int y = -reach; y <= reach; ++y) {
            for (int z = -reach; z <= reach; ++z) {
                const int square = x * x + y * y + z * z;
                if (square >= shell.kmin * shell.kmin && square <= shell.kmax * shell.kmax) {
                    vectors.push_back({x, y, z});
                }
            }
        }
    }
    return vectors;
}

Stirrer::Stirrer(const Shell& shell, const Period& period)
    : vectors_(wave_vectors(shell)), helicity_(shell.helicity) {
    state_.timer = Timer(period);
    state_.wave = draw(state_.generator);
}

Stirrer::Outlook Stirrer::foresee(std::int64_t step, double time, int steps) const {
    State state = state_;
    Outlook outlook;
    for (int k = 0; k < steps; ++k) {
        enter_step(state, step + k, time);
        outlook.waves.push_back(state.wave);
        if (k == 0) outlook.until = state.timer.next_time();
    }
    return outlook;
}

void Stirrer::pass(std::int64_t step, double time, int steps) {
    for (int k = 0; k < steps; ++k) enter_step(state_, step + k, time);
}

void Stirrer::enter_step(State& state, std::int64_t step, double time) const {
    if (!state.timer.fires(step, time)) return;
    state.wave = draw(state.generator);
    ++state.draws;
}

void Stirrer::keep(Archive& archive) {
    const std::int64_t made = state_.draws;
    archive("timer", state_.timer)("draws", state_.draws);
    for (std::int64_t n = made; n < state_.draws; ++n) state_.wave = draw(state_.generator);
}

Wave Stirrer::draw(std::mt19937& generator) const {
    Wave wave;
    wave.k = vectors_[random_index(generator, vectors_.size())];
    wave.phase = random_angle(generator);
    const double psi = random_angle(generator);

    const Vector k{1.0 * wave.k[0], 1.0 * wave.k[1], 1.0 * wave.k[2]};
    const Vector across = k[1] == 0 && k[2] == 0 ? Vector{0, 1, 0} : Vector{1, 0, 0};
    const Vector e1 = unit(cross(k, across));
    const Vector e2 = unit(cross(k, e1));
    Vector e{};
    Vector ke{};  // Astaroth's norm sums the squares of these, where the theory has (k.e)^2.
    for (std::size_t a = 0; a < 3; ++a) {
        e[a] = std::cos(psi) * e1[a] + std::sin(psi) * e2[a];
        ke[a] = k[a] * e[a];
    }
    const double length = std::sqrt(dot(k, k));
    const double norm =
        std::sqrt(1 + helicity_ * helicity_) * length * std::sqrt(dot(k, k) - dot(ke, ke));
    wave.real = scaled(helicity_ / norm, cross(k, cross(k, e)));
    wave.imaginary = scaled(length / norm, cross(k, e));
    return wave;
}

}  // namespace whorl::mhd

#include "grains/engine/margin.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "grains/particle.h"

namespace whorl::grains {
namespace {

Triple mean_of(std::span<const Quad> quads) {
    Triple mean{};
    for (const Quad& quad : quads) {
        for (int axis = 0; axis < 3; ++axis) {
            mean[axis] += xyz(quad)[axis] / static_cast<double>(quads.size());
        }
    }
    return mean;
}

/// By least squares. It must be the same in each periodic image, so it varies only along open axes.
LinearFlow fit_flow(const Sample& sample, const Periods& periods, double diameter) {
    const Triple centre = mean_of(sample.places);
    const Triple drift = mean_of(sample.velocities);
    Matrix spread{};
    Matrix moments{};
    for (std::size_t n = 0; n < sample.places.size(); ++n) {
        Triple arm{};
        for (int a = 0; a < 3; ++a) {
            if (periods.length[a] == 0) arm[a] = xyz(sample.places[n])[a] - centre[a];
        }
        for (int a = 0; a < 3; ++a) {
            for (int b = 0; b < 3; ++b) {
                spread[a][b] += arm[a] * arm[b];
                moments[a][b] += (xyz(sample.velocities[n])[a] - drift[a]) * arm[b];
            }
        }
    }
    for (int a = 0; a < 3; ++a) spread[a][a] += diameter * diameter;  // for a flat bed
    const Matrix inverse = inverse_of(spread);
    LinearFlow flow{};
    for (int a = 0; a < 3; ++a) {
        const Triple gradient = product(inverse, moments[a]);
        std::ranges::copy(gradient, flow.gradient[a]);
        flow.at_origin[a] = drift[a] - dot(gradient, centre);
    }
    return flow;
}

/// At least the largest rate of stretching in any direction. Rotation brings no two grains closer.
double strain_rate(const LinearFlow& flow) {
    double sum = 0;
    for (int a = 0; a < 3; ++a) {
        for (int b = 0; b < 3; ++b) {
            sum += std::pow((flow.gradient[a][b] + flow.gradient[b][a]) / 2, 2);
        }
    }
    return std::sqrt(sum);
}

double fastest_against(const LinearFlow& flow, const Sample& sample) {
    double most = 0;
    for (std::size_t n = 0; n < sample.places.size(); ++n) {
        Triple against = xyz(sample.velocities[n]);
        for (int a = 0; a < 3; ++a) {
            against[a] -=
                flow.at_origin[a] + dot(std::to_array(flow.gradient[a]), xyz(sample.places[n]));
        }
        most = std::max(most, squared_norm(against));
    }
    return std::sqrt(most);
}

double usual_diameter(std::span<const Quad> places, double largest_radius) {
    std::vector<double> radii;
    for (const Quad& place : places) {
        if (place.w > 0) radii.push_back(place.w);
    }
    if (radii.empty()) return largest_radius > 0 ? 2 * largest_radius : 1;
    const auto middle = radii.begin() + std::ssize(radii) / 2;
    std::ranges::nth_element(radii, middle);
    return 2 * *middle;
}

/// Fine grains may all lie in one place, where a skin to suit the others would list very many.
double thickest_skin(const neighbors::Sizes& sizes, double diameter) {
    const auto excess_entries = [&](double skin) {
        double excess = 0;
        for (const auto& [key, size] : sizes.classes()) {
            if (size.largest_radius == 0) continue;
            const auto count = static_cast<double>(size.count);
            const double packed = 5 * std::pow(1 + skin / (2 * size.largest_radius), 3);
            excess += count * (std::min(count, packed) - 20);
        }
        return excess;
    };
    double skin = diameter / 2;
    while (excess_entries(skin) > 0) skin *= 0.9;
    return skin;
}

}  // namespace

Margin plan_margin(const Sample& sample, const Periods& periods, const neighbors::Sizes& sizes,
                   double dt, double cling, const Margin& last, const Beat& beat) {
    const double largest_radius = sizes.largest_radius();
    const double diameter = usual_diameter(sample.places, largest_radius);
    const double thickest = std::max(thickest_skin(sizes, diameter), cling);
    const auto straining = [&](const LinearFlow& flow) {
        return strain_rate(flow) * (2 * largest_radius + thickest);
    };
    const auto approach = [&](const LinearFlow& flow) {
        return 2 * fastest_against(flow, sample) + straining(flow);
    };
    Margin margin;
    double known_speed = beat.closing * last.speed_per_unit;
    if (last.plain_speed > 0 && known_speed > 1.5 * last.plain_speed) {
        margin.plain_rebuilds = 16;
        known_speed = 0;
    } else if (last.plain_rebuilds > 0) {
        margin.plain_rebuilds = last.plain_rebuilds - 1;
    } else if (const LinearFlow fit = fit_flow(sample, periods, diameter);
               approach(fit) < approach({})) {
        margin.flow = fit;
        margin.plain_speed = fastest_against({}, sample);
    }
    const double speed = fastest_against(margin.flow, sample);

    // A step costs more in proportion to the skin, and rebuilds in inverse proportion.
    const double closing = dt * (2 * std::max(speed, known_speed) + straining(margin.flow));
    margin.skin =
        std::min(std::max({2.5 * std::sqrt(closing * diameter), diameter / 50, cling}), thickest);

    const double unit = 0.999 * margin.skin / double{WHOLE_SKIN};  // the rest is for rounding
    const auto units = [&](double approach_speed) {
        return static_cast<int>(std::min<double>(approach_speed * dt / unit, BEYOND_SKIN));
    };
    margin.speed_per_unit = unit / (2 * dt);
    margin.strain = units(straining(margin.flow)) + 1;
    margin.first_beat = {.used = -units(2 * speed) - margin.strain,
                         .closing = static_cast<unsigned>(units(2 * speed)),
                         .lost = 0};
    return margin;
}

}  // namespace whorl::grains

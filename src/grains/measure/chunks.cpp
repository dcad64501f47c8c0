#include "grains/measure/chunks.h"

#include <cmath>
#include <numbers>

#include "grains/fault.h"

namespace whorl::grains {
namespace {

void check_chunk_count(double count) {
    if (count >= 1 && count <= most_chunks) return;
    fault("compute chunk/atom: that makes {:.7g} bins; there must be from 1 to {}", count,
          most_chunks);
}

/// Whole bins from the origin, which just cover the bounds. Rounding decides about a bound on the
/// edge of a bin, and in this form it does as in LAMMPS.
Layers layers_over(const Chunking::Slicing& slicing, double low, double high) {
    const double width = slicing.width;
    const double origin =
        std::array{low, (low + high) / 2, high, slicing.origin}[static_cast<int>(slicing.from)];
    const auto edge_towards = [&](double bound) {
        return origin + std::trunc((bound - origin) * (1 / width)) * width;
    };
    double first = edge_towards(low);
    double last = edge_towards(high);
    if (origin >= low && first > low) first -= width;
    if (origin < high && last < high) last += width;
    const double count = std::round((last - first) / width);
    check_chunk_count(count);
    return {slicing.axis, first, width, static_cast<std::size_t>(count)};
}

}  // namespace

std::optional<std::size_t> Layers::holding(double x) const {
    const double place = (x - offset) * (1 / width);
    if (place >= 0 && place < static_cast<double>(count)) return static_cast<std::size_t>(place);
    if (place < 0 ? !takes_below : !takes_above) return std::nullopt;
    return place < 0 ? 0 : count - 1;
}

std::size_t Chunks::count() const {
    std::size_t all = rings ? rings->count : std::max<std::size_t>(types, 1);
    for (const Layers& along : layers) all *= along.count;
    return all;
}

std::optional<std::size_t> Chunks::holding(const Particle& particle, const Box& box) const {
    if (types > 0) return particle.type - 1;
    std::optional<std::size_t> chunk = 0;
    if (rings) {
        Triple offset = difference(particle.position, centre);
        for (int axis = 0; wraps && axis < 3; ++axis) {
            if (box.is_periodic(axis))
                offset[axis] = std::remainder(offset[axis], box.length(axis));
        }
        if (!layers.empty()) offset[layers[0].axis] = 0;
        chunk = rings->holding(std::sqrt(squared_norm(offset)));
    }
    for (const Layers& along : layers) {
        double x = particle.position[along.axis];
        if (is_reduced) x = (x - box.low[along.axis]) * (1 / box.length(along.axis));
        const std::optional<std::size_t> layer = along.holding(x);
        if (!chunk || !layer) return std::nullopt;
        chunk = *chunk * along.count + *layer;
    }
    return chunk;
}

std::vector<double> Chunks::coordinates(std::size_t chunk) const {
    std::vector<double> middle;
    for (std::size_t n = layers.size(); n-- > 0; chunk /= layers[n].count)
        middle.insert(middle.begin(),
                      layers[n].at(static_cast<double>(chunk % layers[n].count) + 0.5));
    if (rings) middle.insert(middle.begin(), rings->at(static_cast<double>(chunk) + 0.5));
    return middle;
}

double Chunks::volume(std::size_t chunk) const {
    if (!rings) return cell;
    const std::size_t ring = layers.empty() ? chunk : chunk / layers[0].count;
    const double inner = rings->at(static_cast<double>(ring));
    const double outer = rings->at(static_cast<double>(ring + 1));
    if (layers.empty()) return sphere_volume(outer) - sphere_volume(inner);
    return std::numbers::pi * (outer * outer - inner * inner) * cell;
}

Chunks Chunking::lay_out(const Box& box, int types) const {
    Chunks made{.rings = rings,
                .centre = centre,
                .is_reduced = is_reduced,
                .wraps = wraps,
                .cell = box.volume()};
    if (coordinates() == 0) made.types = types;
    const Extent whole = is_reduced ? Extent{{0, 0, 0}, {1, 1, 1}} : Extent{box.low, box.high};
    double count = rings ? static_cast<double>(rings->count) : 1;
    for (const Slicing& slicing : slicings) {
        const int axis = slicing.axis;
        Layers& along = made.layers.emplace_back(layers_over(
            slicing, low[axis].value_or(whole.low[axis]), high[axis].value_or(whole.high[axis])));
        along.takes_below = discard == Discard::no || (discard == Discard::mixed && !low[axis]);
        along.takes_above = discard == Discard::no;
        count *= static_cast<double>(along.count);
        if (rings) made.cell = box.length(axis);
        made.cell *= along.width / (whole.high[axis] - whole.low[axis]);
    }
    check_chunk_count(count);
    if (!made.rings) return made;
    made.rings->takes_below = made.rings->takes_above = discard != Discard::yes;
    if (!is_reduced) return made;
    made.rings->offset *= box.length(radial_axis());
    made.rings->width *= box.length(radial_axis());
    for (int axis = 0; axis < 3; ++axis)
        made.centre[axis] = box.low[axis] + centre[axis] * box.length(axis);
    return made;
}

void Chunking::settle(const Box& box, int types) {
    const bool is_once = is_laid_once.value_or(!box.follows_particles() || coordinates() == 0);
    laid = is_once && !is_reduced ? std::optional(chunks(box, types)) : std::nullopt;
}

}  // namespace whorl::grains

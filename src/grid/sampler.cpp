#include "grid/sampler.h"

#include <algorithm>
#include <array>

namespace whorl::grid {
namespace {

/// `first_plane` begins at the field's point 0, and the next plane lies `plane_bytes` further.
Picks picks_of(const Sampling& sampling, const device::Window& first_plane, std::size_t plane_bytes,
               Precision precision) {
    const std::size_t number = bytes_of(precision);
    const std::array<std::size_t, 3> pitches{1, first_plane.stride / number, plane_bytes / number};
    Picks picks{.first = static_cast<double>(first_plane.offset) / static_cast<double>(number),
                .steps = {},
                .counts = {1, 1, 1}};
    int used = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto pitch = static_cast<double>(pitches[axis]);
        picks.first += pitch * static_cast<double>(sampling[axis].first);
        // A slice across x would have rows of one point.
        if (sampling[axis].count == 1) continue;
        picks.steps[used] = pitch * static_cast<double>(sampling[axis].stride);
        picks.counts[used++] = static_cast<int>(sampling[axis].count);
    }
    return picks;
}

Picks picks_of(const Sampling& sampling, const Volume& volume, int slot) {
    const device::Window first = volume.window(slot, 0);
    return picks_of(sampling, first, volume.window(slot, 1).offset - first.offset,
                    volume.precision());
}

}  // namespace

std::vector<float> Sampler::operator()(Planes& planes, int plane, const Sampling& sampling) {
    return copy(picks_of(sampling, planes.window(plane, {}), 0, Precision::float64),
                planes.buffer(), Precision::float64);
}

std::vector<float> Sampler::operator()(Volume& volume, int slot, const Sampling& sampling) {
    return copy(picks_of(sampling, volume, slot), volume.buffer(), volume.precision());
}

std::vector<float> Sampler::operator()(const Volume& volume, const Sampling& sampling,
                                       const Launch& launch) {
    return gather(picks_of(sampling, volume, 0), launch);
}

std::vector<float> Sampler::copy(const Picks& picks, device::Untyped from, Precision precision) {
    if (!sample_field_)
        sample_field_.emplace(*device_.build(kernels::grid_sample, {}), "sample_field");
    return gather(picks, [&](int groups, const Picks& wanted, device::Buffer<float>& to) {
        (*sample_field_)(groups, wanted, precision == Precision::float32 ? 1 : 0, from, to);
    });
}

std::vector<float> Sampler::gather(const Picks& picks, const Launch& launch) {
    const int rows = picks.counts[1] * picks.counts[2];
    const std::size_t count = static_cast<std::size_t>(rows) * picks.counts[0];
    if (!packed_ || packed_->size() < count) packed_.emplace(device_, count);
    launch(std::min(rows, 8 * device_.properties().units), picks, *packed_);
    return packed_->read(0, count);
}

}  // namespace whorl::grid

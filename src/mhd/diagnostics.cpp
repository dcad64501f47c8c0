#include "mhd/diagnostics.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace whorl::mhd {
namespace {

constexpr int planes_at_once = 16;

}  // namespace

Diagnostics::Diagnostics(device::Device& device, device::Program& program, const Problem& problem)
    : device_(device),
      precision_(problem.precision),
      model_(model_of(problem)),
      scales_(stencil::scales_for(order, problem.spacing)),
      bricks_(grid::share_out(grid::whole_of(load_of(problem).layout), device.properties(), 64)),
      tallies_(device, std::size_t{TALLIES} * bricks_.count),
      tally_(program, "tally_bricks"),
      curl_(program, "find_magnetic_field"),
      sample_curl_(program, "sample_magnetic_field") {}

Statistics Diagnostics::statistics(grid::Volume& state, grid::Volume& earlier, Ranks& ranks) {
    tally_(bricks_.count, state.layout(), bricks_, scales_, model_, state.buffer(),
           earlier.buffer(), tallies_);
    struct Sums {
        std::array<Tally, TALLIES> tallies;
        double points;
    };
    const auto merged = [](Sums sums, const Sums& more) {
        for (std::size_t n = 0; n < TALLIES; ++n) {
            const Tally& a = sums.tallies[n];
            const Tally& b = more.tallies[n];
            sums.tallies[n] = {std::min(a.min, b.min), std::max(a.max, b.max),
                               a.squares + b.squares};
        }
        sums.points += more.points;
        return sums;
    };
    const std::vector<Tally> tallies = tallies_.read(0, tallies_.size());
    Sums sums{};
    for (std::size_t first = 0; first < tallies.size(); first += TALLIES) {
        Sums brick{};
        std::copy_n(&tallies[first], TALLIES, brick.tallies.begin());
        sums = first == 0 ? brick : merged(sums, brick);
    }
    sums.points = 1.0 * bricks_.whole.x1 * bricks_.whole.y1 * bricks_.whole.z1;
    sums = ranks.reduce(sums, merged);

    const auto range_of = [&](std::size_t which) {
        const Tally& tally = sums.tallies.at(which);
        return Range{tally.min, std::sqrt(tally.squares / sums.points), tally.max};
    };
    Statistics all{range_of(TALLY_SPEED), range_of(TALLY_STRENGTH), range_of(TALLY_ALFVEN), {}};
    for (std::size_t v = 0; v < variable_count; ++v) all.variables.at(v) = range_of(v);
    return all;
}

void Diagnostics::read_magnetic_field(grid::Volume& earlier, int axis, int first_plane,
                                      std::span<double> values) {
    Brick slab = bricks_.whole;
    const std::size_t plane = static_cast<std::size_t>(slab.x1) * slab.y1;
    const int end = first_plane + earlier.planes_in(first_plane, values.size());
    grid::Volume field(
        device_, grid::Volume::layout_for({slab.x1, slab.y1, planes_at_once}, 1, 0, precision_),
        precision_);
    for (slab.z0 = first_plane; slab.z0 < end; slab.z0 = slab.z1) {
        slab.z1 = std::min(slab.z0 + planes_at_once, end);
        const Bricks bricks = grid::share_out(slab, device_.properties(), planes_at_once);
        curl_(bricks.count, earlier.layout(), bricks, scales_, model_, axis, earlier.buffer(),
              field.layout(), field.buffer());
        field.read(0, 0,
                   values.subspan((slab.z0 - first_plane) * plane, (slab.z1 - slab.z0) * plane));
    }
}

Location Diagnostics::locate_magnetic_field(grid::Volume& earlier, int axis) {
    const Brick& all = bricks_.whole;
    if (!located_)
        located_.emplace(device_,
                         grid::Volume::layout_for({all.x1, all.y1, all.z1}, 1, 0, precision_),
                         precision_);
    curl_(bricks_.count, earlier.layout(), bricks_, scales_, model_, axis, earlier.buffer(),
          located_->layout(), located_->buffer());
    return located_->location(0);
}

std::vector<float> Diagnostics::sample_magnetic_field(grid::Sampler& sampler, grid::Volume& earlier,
                                                      int axis, const Sampling& sampling) {
    return sampler(earlier, sampling,
                   [&](int groups, const Picks& picks, device::Buffer<float>& to) {
                       sample_curl_(groups, earlier.layout(), picks, scales_, model_, axis,
                                    earlier.buffer(), to);
                   });
}

}  // namespace whorl::mhd

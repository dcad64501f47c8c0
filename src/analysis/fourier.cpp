#include "analysis/fourier.h"

#include <kissfft/kissfft.hh>

#include <algorithm>
#include <complex>

#include "device/capacity.h"
#include "device/cpu/team.h"

namespace whorl::analysis {
namespace {

using Complex = std::complex<double>;

int last_axis_of(const Patch& whole) {
    return whole.length(2) > 1 ? 2 : static_cast<int>(whole.length(1) > 1);
}

Patch halved(Patch patch) {
    patch.high[0] = patch.high[0] / 2 + 1;
    return patch;
}

/// A rank's share of the lines along an axis.
Patch lines_of(Patch all, int axis, const Ranks& ranks) {
    const int cut =
        axis == 2 || (axis == 0 && all.length(2) == 1) ? 1 : (all.length(2) > 1 ? 2 : 0);
    const std::int64_t length = all.length(cut);
    all.low[cut] = ranks.share_start(length, ranks.rank());
    all.high[cut] = ranks.share_start(length, ranks.rank() + 1);
    return all;
}

template <class T>
std::vector<T> moved(std::vector<T> values, const Patch& from, const Patch& to, Ranks& ranks) {
    if (ranks.greatest(static_cast<int>(from != to)) == 0) return values;
    const std::vector<Patch> sources = ranks.pool(std::vector{from});
    std::vector<std::vector<T>> parts;
    for (const Patch& target : ranks.pool(std::vector{to})) {
        const Patch part = common_part(from, target);
        paste<T>(values, from, parts.emplace_back(part.size()), part);
    }
    values = {};
    parts = ranks.trade(std::move(parts));
    values.resize(to.size());
    for (std::size_t rank = 0; rank < parts.size(); ++rank)
        paste<T>(parts[rank], common_part(sources[rank], to), values, to);
    return values;
}

/// Of each line along the axis, the first `kept` modes. `to` may be `from`.
template <class T>
void transform(std::span<const T> from, const Patch& lines, int axis, std::int64_t kept,
               std::span<Complex> to, device::cpu::Team& team) {
    const std::int64_t length = lines.length(axis);
    const std::int64_t count = std::ssize(from) / length;
    std::int64_t stride = 1;
    for (int below = 0; below < axis; ++below) stride *= lines.length(below);
    const int tasks = static_cast<int>(std::min<std::int64_t>(count, team.threads()));
    team.run(tasks, [&](int task) {
        const kissfft<double> fft(length, false);
        std::vector<Complex> line(length);
        std::vector<Complex> modes(length);
        for (std::int64_t n = count * task / tasks; n < count * (task + 1) / tasks; ++n) {
            for (std::int64_t k = 0; k < length; ++k)
                line[k] = from[(n / stride * length + k) * stride + n % stride];
            fft.transform(line.data(), modes.data());
            for (std::int64_t k = 0; k < kept; ++k)
                to[(n / stride * kept + k) * stride + n % stride] = modes[k];
        }
    });
}

}  // namespace

Fourier::Fourier(device::Device& device, Ranks& ranks, const Patch& whole, const Patch& block)
    : device_(device),
      ranks_(ranks),
      whole_(whole),
      block_(block),
      modes_(lines_of(halved(whole), last_axis_of(whole), ranks)) {
    if (!ranks.is_alone() || device.properties().backend != device::Backend::cuda) return;
    std::vector<int> shape;
    for (int axis = last_axis_of(whole); axis >= 0; --axis)
        shape.push_back(static_cast<int>(whole.length(axis)));
    plan_ = device::cuda::plan_fft(device, shape);
}

void Fourier::operator()(device::Buffer<double>& values, device::Buffer<double>& pairs) {
    device::make_room(device_, pairs, 2 * modes_.size(), "the modes of a spectrum");
    if (plan_) return plan_->run(values.memory(), pairs.memory());

    device::require_host_room(3.0 * sizeof(double) * static_cast<double>(block_.size()),
                              "a spectrum");
    device::cpu::Team team(device::cpu::host_threads(device_.properties(), ranks_.on_node()));
    Patch lines = lines_of(whole_, 0, ranks_);
    std::vector<Complex> modes(halved(lines).size());
    transform<double>(moved(values.read(0, block_.size()), block_, lines, ranks_), lines, 0,
                      halved(lines).length(0), modes, team);
    lines = halved(lines);
    for (int axis = 1; axis <= last_axis_of(whole_); ++axis) {
        const Patch next = lines_of(halved(whole_), axis, ranks_);
        modes = moved(std::move(modes), std::exchange(lines, next), next, ranks_);
        transform<Complex>(modes, lines, axis, lines.length(axis), modes, team);
    }
    pairs.write({reinterpret_cast<const double*>(modes.data()), 2 * modes.size()});
}

}  // namespace whorl::analysis

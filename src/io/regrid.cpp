#include "io/regrid.h"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace whorl::io {
namespace {

void add_scaled(double* sums, double weight, const double* values, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) sums[i] += weight * values[i];
}

}  // namespace

Regridded::Regridded(Read source, Shape from, const Shape& to, const std::array<bool, 3>& periodic)
    : source_(std::move(source)), from_(std::move(from)), unchanged_(from_ == to) {
    for (std::size_t axis = 0; axis < sums_.size(); ++axis) {
        for (std::int64_t point = 0; point < to[axis]; ++point) {
            sums_[axis].push_back(sum_for(point, from_[axis], to[axis], periodic[axis]));
        }
    }
}

Regridded::Sum Regridded::sum_for(std::int64_t point, std::int64_t from, std::int64_t to,
                                  bool periodic) {
    const double place = static_cast<double>(point * intervals_of(from, periodic)) /
                         static_cast<double>(std::max<std::int64_t>(intervals_of(to, periodic), 1));
    const std::int64_t count = std::min<std::int64_t>(6, from);
    std::int64_t first = static_cast<std::int64_t>(place) - (count - 1) / 2;
    if (!periodic) first = std::clamp<std::int64_t>(first, 0, from - count);

    Sum sum;
    for (std::int64_t node = first; node < first + count; ++node) {
        double weight = 1;  // Lagrange's
        for (std::int64_t other = first; other < first + count; ++other) {
            if (other == node) continue;
            weight *= (place - static_cast<double>(other)) / static_cast<double>(node - other);
        }
        sum.push_back({(node + from) % from, weight});
    }
    return sum;
}

const std::vector<double>& Regridded::plane(std::int64_t index) {
    if (const auto kept = planes_.find(index); kept != planes_.end()) return kept->second;
    const std::vector<double> old = source_({index, 1});
    std::vector<double> values;
    values.reserve(sums_[1].size() * sums_[2].size());
    for (const Sum& along_y : sums_[1]) {
        std::vector<double> row(from_[2]);
        for (const auto& [y, weight] : along_y) {
            add_scaled(row.data(), weight, &old[y * from_[2]], row.size());
        }
        for (const Sum& along_x : sums_[2]) {
            double value = 0;
            for (const auto& [x, weight] : along_x) value += weight * row[x];
            values.push_back(value);
        }
    }
    return planes_[index] = std::move(values);
}

std::vector<double> Regridded::read(const Slab& slab) {
    if (unchanged_) return source_(slab);
    const std::size_t area = sums_[1].size() * sums_[2].size();
    std::vector<double> values(area * slab.planes);
    for (std::int64_t k = 0; k < slab.planes; ++k) {
        const Sum& along_z = sums_[0][slab.first + k];
        for (const auto& [z, weight] : along_z) {
            add_scaled(&values[k * area], weight, plane(z).data(), area);
        }
        std::erase_if(planes_, [&](const auto& kept) {
            return std::ranges::find(along_z, kept.first, &Term::index) == along_z.end();
        });
    }
    return values;
}

}  // namespace whorl::io

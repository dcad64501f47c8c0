#include "io/frozen.h"

#include <algorithm>
#include <functional>
#include <numeric>

namespace whorl::io {
namespace {

std::vector<std::size_t> column_lengths(const Snapshot& state) {
    std::vector<std::size_t> lengths;
    if (state.spheres) {
        for (const Spheres::Record& record : state.spheres->records)
            lengths.insert(lengths.end(), record.columns.size(), state.spheres->count);
        return lengths;
    }
    for (const Field& field : state.fields)
        lengths.push_back(points_of(whole_of(state.mesh), field.centering, state.mesh).size());
    return lengths;
}

void freeze_spheres(Spheres& spheres, std::vector<double>* columns) {
    for (Spheres::Record& record : spheres.records) {
        for (std::size_t component = 0; component < record.columns.size(); ++component) {
            for (std::size_t row = 0; row < spheres.count; ++row)
                columns[component].push_back(record.at(row, component));
        }
        record.at = [columns](std::size_t row, std::size_t part) { return columns[part][row]; };
        columns += record.columns.size();
    }
}

void freeze_fields(Snapshot& state, std::vector<double>* columns) {
    for (std::size_t n = 0; n < state.fields.size(); ++n) {
        for (const Slab& slab : slabs_of(shape_of(state.mesh, state.fields[n].centering))) {
            const std::vector<double> values = state.read(state.fields[n], slab);
            columns[n].insert(columns[n].end(), values.begin(), values.end());
        }
    }
    state.read = [columns, mesh = state.mesh, fields = state.fields](const Field& field,
                                                                     const Slab& slab) {
        const Patch points = points_of(whole_of(mesh), field.centering, mesh);
        const auto& column =
            columns[std::ranges::find(fields, field.name, &Field::name) - fields.begin()];
        const double* first = &column[points.index_of({0, 0, slab.first})];
        return std::vector<double>(first, first + points.across(slab).size());
    };
}

}  // namespace

double Frozen::growth_for(const Snapshot& state) const {
    double values = 0;
    for (const std::size_t length : column_lengths(state)) values += static_cast<double>(length);
    for (const auto& column : columns_) values -= static_cast<double>(column.capacity());
    return std::max(values, 0.0) * sizeof(double);
}

Snapshot Frozen::copy(Snapshot state) {
    const std::vector<std::size_t> lengths = column_lengths(state);
    columns_.resize(lengths.size());
    for (std::size_t n = 0; n < lengths.size(); ++n) {
        columns_[n].clear();
        columns_[n].reserve(lengths[n]);
    }
    if (state.spheres) {
        freeze_spheres(*state.spheres, columns_.data());
    } else {
        freeze_fields(state, columns_.data());
    }
    return state;
}

}  // namespace whorl::io

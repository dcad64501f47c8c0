#include "analysis/particle_finder.h"

#include <algorithm>
#include <cmath>

#include "analysis/strands.h"

namespace whorl::analysis {
namespace {

constexpr const char* member_table = "structure_members";

}  // namespace

ParticleFinder::ParticleFinder(const Search& search, Simulation& simulation, device::Device& device,
                               device::Device& cpu, Ranks& ranks)
    : search_(search),
      simulation_(simulation),
      device_(device),
      cpu_(cpu),
      ranks_(ranks),
      list_pairs_(*device.build(kernels::analysis_pairs, {}), "list_pairs") {
    if (search.connectivity != 0)
        throw InputError(
            "--connectivity is for cells; particles join by contact, --link or --link-length");
    const Spheres spheres = simulation.spheres();
    Sheet sheet(cpu, spheres, {}, 0, ranks);
    static_cast<void>(Criteria(search, sheet.scope(), {"mass"}));
    are_linked({}, {});
}

ParticleFinder::Choice ParticleFinder::choose(Sheet& sheet, const Criteria& criteria,
                                              const Spheres& spheres, const Frame& frame) {
    const std::vector<double> is_chosen = sheet.values(criteria.condition);
    const std::vector<double>& radii = sheet.column(spheres.record("radius").columns.front());
    std::vector<const std::vector<double>*> coordinates(spheres.dimensions);
    for (int axis = 0; axis < spheres.dimensions; ++axis)
        coordinates[axis] = &sheet.column(spheres.record("position").columns.at(axis));
    Choice choice;
    for (std::size_t row = 0; row < sheet.rows(); ++row) {
        const auto is_finite = [&](const std::vector<double>* column) {
            return std::isfinite((*column)[row]);
        };
        if (is_chosen[row] == 0 || !is_finite(&radii) ||
            !std::ranges::all_of(coordinates, is_finite))
            continue;
        choice.rows.push_back(row);
        choice.radii.push_back(radii[row]);
        for (int axis = 0; axis < spheres.dimensions; ++axis) {
            const double period = frame.high[axis];
            double place = (*coordinates[axis])[row] - spheres.low[axis];
            if (frame.is_periodic[axis])
                place = std::clamp(place - period * std::floor(place / period), 0.0,
                                   std::nextafter(period, 0));
            choice.centres.push_back(place);
        }
    }
    return choice;
}

std::vector<NearPair> ParticleFinder::pairs_among(const Choice& choice, int dimensions,
                                                  const Frame& frame) {
    const std::size_t count = choice.rows.size();
    const double reach = search_.link_length > 0 || count == 0 ? search_.link_length
                                                               : 2 * std::ranges::max(choice.radii);
    if (count == 0 || reach < neighbors::shortest_length) return {};
    neighbors::Space space{dimensions};
    for (int axis = 0; axis < dimensions; ++axis) {
        if (frame.is_periodic[axis]) space.period[axis] = frame.high[axis];
        if (frame.is_periodic[axis] && reach > frame.high[axis])
            throw InputError(
                "--find: particles that are linked must be nearer than the periodic box is long");
    }
    device::Buffer<double> centres(device_, choice.centres.size());
    device::Buffer<double> radii(device_, count);
    centres.write(choice.centres);
    radii.write(choice.radii);
    neighbors::CellList cells(device_, space, reach, count);
    cells.sort(centres, count);
    device::Buffer<NearPair> room(device_, 0);
    for (std::size_t wanted = 4 * count;;) {
        device::make_room(device_, room, wanted, "the pairs of --find");
        device::Buffer<std::uint64_t> found(device_, 1);
        list_pairs_(neighbors::groups_for(count), cells.grid(), search_.link_length,
                    static_cast<std::int64_t>(count), cells.starts(), cells.order(),
                    cells.positions(), radii, static_cast<std::int64_t>(room.size()), room, found);
        wanted = found.read(0, 1).front();
        if (wanted <= room.size()) return room.read(0, wanted);
    }
}

std::vector<double> ParticleFinder::are_linked(const std::vector<NearPair>& pairs,
                                               const Choice& choice) {
    if (!search_.link) return std::vector<double>(pairs.size(), 1);
    const auto fetch = [&](const std::string& name) {
        std::vector<double> column;
        column.reserve(pairs.size());
        for (const NearPair& pair : pairs) {
            const double a = choice.radii[pair.rows[0]];
            const double b = choice.radii[pair.rows[1]];
            if (name == "reduced_radius") column.push_back(a * b / (a + b));
            if (name == "overlap") column.push_back(a + b - pair.distance);
            if (name == "distance") column.push_back(pair.distance);
        }
        return column;
    };
    Sheet sheet(cpu_, {"distance", "overlap", "reduced_radius"}, simulation_.traits().vocabulary,
                pairs.size(), simulation_.progress().time, fetch);
    return sheet.values(sheet.scope().truth_of(*search_.link, "a link"));
}

Sighting ParticleFinder::look() {
    const Spheres spheres = simulation_.spheres();
    const int dimensions = spheres.dimensions;
    Frame frame;
    for (int axis = 0; axis < dimensions; ++axis) {
        frame.high[axis] = spheres.high[axis] - spheres.low[axis];
        frame.is_periodic[axis] = simulation_.traits().is_periodic[axis];
    }
    Sheet sheet(cpu_, spheres, {}, simulation_.progress().time, ranks_);
    const Criteria criteria(search_, sheet.scope(), {"mass"});
    const Choice choice = choose(sheet, criteria, spheres, frame);
    const std::vector<double> weights = sheet.values(criteria.weight);
    const std::vector<double> peaks = sheet.values(criteria.peak);
    const std::vector<double>& ids = sheet.column("id");

    Joiner joiner(choice.rows.size());
    const std::vector<NearPair> pairs = pairs_among(choice, dimensions, frame);
    const std::vector<double> is_linked = are_linked(pairs, choice);
    for (std::size_t n = 0; n < pairs.size(); ++n) {
        if (is_linked[n] != 0)
            joiner.link(pairs[n].rows[0], pairs[n].rows[1], std::to_array(pairs[n].periods));
    }
    std::vector<Piece> pieces;
    for (std::size_t n = 0; n < choice.rows.size(); ++n) {
        Piece& piece = pieces.emplace_back(
            Piece{1, static_cast<std::int64_t>(n), criteria.sense * peaks[choice.rows[n]]});
        for (int axis = 0; axis < dimensions; ++axis) {
            piece.sum[axis] = choice.centres[n * dimensions + axis];
            piece.low[axis] = piece.sum[axis] - choice.radii[n];
            piece.high[axis] = piece.sum[axis] + choice.radii[n];
        }
    }
    auto [structures, numbers] = joiner.join(pieces, frame, search_.min_size);
    for (Structure& structure : structures) {
        structure.peak *= criteria.sense;
        for (int axis = 0; axis < dimensions; ++axis) structure.centroid[axis] += spheres.low[axis];
    }

    Sighting sighting{dimensions, std::move(structures)};
    found_.clear();
    for (std::size_t n = 0; n < numbers.size(); ++n) {
        if (numbers[n] == 0) continue;
        const std::size_t row = choice.rows[n];
        sighting.structures[numbers[n] - 1].mass += weights[row];
        found_.push_back({ids[row], static_cast<double>(numbers[n])});
        if (const Identity earlier = identity_of(ids[row]))
            sighting.overlaps.push_back({numbers[n], earlier, 1});
    }
    return sighting;
}

void ParticleFinder::name(std::span<const Identity> identities) {
    for (Member& member : found_)
        member.identity = identities[static_cast<std::size_t>(member.identity) - 1];
    std::ranges::sort(found_, {}, &Member::id);
    members_ = ranks_.broadcast(std::exchange(found_, {}));
}

Identity ParticleFinder::identity_of(double id) const {
    const auto member = std::ranges::lower_bound(members_, id, {}, &Member::id);
    return member != members_.end() && member->id == id ? static_cast<Identity>(member->identity)
                                                        : 0;
}

Spheres ParticleFinder::labelled(Spheres spheres) const {
    const std::string name(structure_field);
    std::erase_if(spheres.records,
                  [&](const Spheres::Record& record) { return record.name == name; });
    const auto at = [this, id = spheres.record("id").at](std::size_t row,
                                                         std::size_t /*component*/) {
        return identity_of(id(row, 0));
    };
    spheres.records.push_back({name, {name}, at, Spheres::Record::Type::integer});
    return spheres;
}

void ParticleFinder::remember(Memento& memento) const {
    Rows& rows = memento.tables[member_table] = {2, {}};
    for (const auto& [id, identity] :
         std::span(members_).first(ranks_.is_first() ? members_.size() : 0))
        rows.values.insert(rows.values.end(), {id, identity});
}

void ParticleFinder::recall(const Recall& recall) {
    const Rows rows = recall.rows(member_table, 0, recall.row_count(member_table));
    for (std::size_t n = 0; n < rows.values.size(); n += 2)
        members_.push_back({rows.values[n], rows.values[n + 1]});
}

}  // namespace whorl::analysis

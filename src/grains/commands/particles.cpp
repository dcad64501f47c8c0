// The commands that make and remove particles.
#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "grains/commands/command.h"
#include "grains/fault.h"

namespace whorl::grains {
namespace {

struct DataOrder {
    enum class Ids { first, append, offset };

    std::string file;
    Ids ids = Ids::first;
    std::int64_t id_offset = 0, type_offset = 0, extra_types = 0;
    Triple shift{};
    std::optional<std::string> group;
};

void read_data(const DataOrder& order, Session& session) {
    World& world = session.world;
    if ((order.ids == DataOrder::Ids::first) == world.has_box()) {
        fault("read_data: the keyword add is needed once there is a box, and only then");
    }
    std::optional<DataFile> data = session.read_data(order.file);
    if (!data) return;
    add_to(data->bounds.low, order.shift);
    add_to(data->bounds.high, order.shift);
    if (world.has_box()) {
        world.box.set_bounds(hull_of(data->bounds, {session.box().low, session.box().high}));
    } else {
        const std::int64_t types = data->types + order.type_offset + order.extra_types;
        session.make_box(data->bounds, static_cast<int>(std::min(types, most_types)));
    }
    const Groups group = order.group ? session.make_group(*order.group) : 0;
    const std::int64_t offset =
        order.ids == DataOrder::Ids::append ? world.bed.last_id() : order.id_offset;
    for (Particle& particle : data->particles) {
        if (particle.id + offset > largest_id) fault("an id may be {} at most", largest_id);
        particle.id += offset;
        particle.type = session.checked_type(particle.type + order.type_offset);
        particle.groups |= group;
        add_to(particle.position, order.shift);
        world.box.admit(particle);
    }
    session.files.print(fmt::format("  {} atoms read from {}\n",
                                    world.bed.ranks().sum(data->particles.size()), order.file));
    if (const std::uint32_t twin =
            session.is_ahead ? 0 : world.bed.merge(std::move(data->particles)))
        fault("read_data: a particle has the id {} already; 'add append' gives new ids", twin);
    session.box_may_lag = true;
}

Action parse_read_data(Arguments& arguments) {
    DataOrder order;
    order.file = arguments.word("the file");
    const auto parse_add = [&] {
        using enum DataOrder::Ids;
        order.ids = arguments.accept("append") ? append : offset;
        if (order.ids == offset && !arguments.accept("merge")) {
            order.id_offset = arguments.integer("the offset of the ids", 0, largest_id);
        }
    };
    const auto parse_offsets = [&] {
        order.type_offset = arguments.integer("the offset of the types", 0, most_types);
        for (int n = 0; n < 4; ++n) arguments.integer("an offset of bonded types", 0);
    };
    arguments.keywords({{"add", parse_add},
                        {"offset", parse_offsets},
                        {"shift", [&] { order.shift = arguments.triple("shift"); }},
                        {"group", [&] { order.group = arguments.word("the group"); }},
                        {"extra/atom/types", [&] {
                             order.extra_types = arguments.integer("the number", 0, most_types);
                         }}});
    return std::bind_front(read_data, order);
}

Action parse_replicate(Arguments& arguments) {
    std::array<std::int64_t, 3> copies{};
    for (std::int64_t& count : copies) count = arguments.integer("a count", 1, 1000000);
    arguments.accept("bbox");
    return [=](Session& session) {
        World& world = session.world;
        if (world.box.dimensions == 2 && copies[2] > 1)
            fault("replicate: in 2D the last count must be 1");
        const Box old = session.box();
        Extent bounds{old.low, old.low};
        for (int axis = 0; axis < 3; ++axis) {
            bounds.high[axis] += static_cast<double>(copies[axis]) * old.length(axis);
        }
        world.box.set_bounds(bounds);
        const std::uint32_t last_id = world.bed.last_id();
        const Particles originals = std::exchange(world.bed.edit(), {});
        if (last_id == 0) return;

        const std::int64_t times = copies[0] * copies[1] * copies[2];
        check_room_for(static_cast<double>(times) * static_cast<double>(originals.size()));
        if (times > largest_id / last_id) fault("an id may be {} at most", largest_id);
        Particles all;
        all.reserve(times * originals.size());
        for (std::int64_t n = 0; n < times; ++n) {
            const std::array place{n % copies[0], n / copies[0] % copies[1],
                                   n / copies[0] / copies[1]};
            for (Particle particle : originals) {
                particle.position = old.unwrapped(particle);
                for (int axis = 0; axis < 3; ++axis) {
                    particle.position[axis] += static_cast<double>(place[axis]) * old.length(axis);
                }
                particle.id += n * last_id;
                particle.image = {};
                particle.slot = no_slot;
                world.box.wrap(particle);
                all.push_back(particle);
            }
        }
        static_cast<void>(world.bed.merge(std::move(all)));
        session.files.print(fmt::format("  {} atoms after replication\n",
                                        static_cast<std::int64_t>(world.bed.count(GROUP_ALL))));
    };
}

struct CreateOrder {
    enum class Style { lattice, single, random };

    std::int64_t type = 1;
    Style style = Style::lattice;
    std::optional<std::string> region;
    Triple position{};
    std::int64_t count = 0, seed = 1;
    std::map<std::size_t, std::int64_t> basis_types;
    bool remaps = false, in_lattice_units = true;
};

/// Every rank goes through all new particles, and keeps those of its range.
class Share {
public:
    Share(std::int64_t count, const Ranks& ranks)
        : first_(ranks.share_start(count, ranks.rank())),
          end_(ranks.share_start(count, ranks.rank() + 1)) {}

    [[nodiscard]] std::int64_t size() const { return end_ - first_; }
    bool takes_next() { return ++seen_ > first_ && seen_ <= end_; }

private:
    std::int64_t first_, end_, seen_ = 0;
};

Particles on_lattice(const CreateOrder& order, const Region& region, Session& session) {
    const World& world = session.world;
    std::vector<int> types(world.lattice.basis_size(), session.checked_type(order.type));
    if (types.empty()) fault("create_atoms: there is no lattice; the command lattice makes one");
    for (const auto& [place, type] : order.basis_types) {
        if (place > types.size()) fault("create_atoms: the lattice has no basis atom {}", place);
        types[place - 1] = session.checked_type(type);
    }
    // A site on a periodic face is made once, whatever the rounding.
    Extent box{world.box.low, world.box.high};
    for (int axis = 0; axis < 3; ++axis) {
        const double slack = world.box.is_periodic(axis) ? 1e-6 * world.box.length(axis) : 0;
        box.low[axis] -= slack;
        box.high[axis] -= 2 * slack;
    }
    Particles made;
    const Extent bounds = overlap_of(box, region.bounds);
    if (session.is_ahead || bounds.is_empty()) return made;
    const auto for_each_site = [&](const auto& use) {
        world.lattice.for_each_site(bounds, [&](const Triple& site, std::size_t place) {
            if (box.holds(site) && region.contains(site)) use(site, place);
        });
    };
    std::int64_t count = largest_id + 1;
    if (!world.bed.ranks().is_alone()) {
        count = 0;
        for_each_site([&](const Triple& /*site*/, std::size_t /*place*/) { ++count; });
    }
    Share share(count, world.bed.ranks());
    for_each_site([&](const Triple& site, std::size_t place) {
        if (!share.takes_next()) return;
        if (made.size() == made.capacity()) check_room_for(2 * static_cast<double>(made.size()));
        made.push_back({.type = types[place], .position = site});
    });
    return made;
}

Particles at_random(const CreateOrder& order, const Region& region, Session& session) {
    constexpr int most_tries = 1000000;
    const Box& box = session.world.box;
    const int type = session.checked_type(order.type);
    if (session.is_ahead) return {};
    const Extent bounds = overlap_of({box.low, box.high}, region.bounds);
    Share share(order.count, session.world.bed.ranks());
    check_room_for(static_cast<double>(share.size()));
    ParkMiller random(order.seed, 30);
    Particles made;
    made.reserve(share.size());
    for (std::int64_t n = 0; n < order.count; ++n) {
        Particle particle{.type = type};
        for (int tries = 0; tries == 0 || !region.contains(particle.position); ++tries) {
            if (tries == most_tries || bounds.is_empty()) {
                fault("create_atoms: the region has next to nothing in common with the box");
            }
            for (int axis = 0; axis < 3; ++axis) {
                particle.position[axis] =
                    Between{bounds.low[axis], bounds.high[axis]}.at(random.uniform());
            }
            if (box.dimensions == 2) particle.position[2] = box.low[2] + box.length(2) / 2;
        }
        if (share.takes_next()) made.push_back(particle);
    }
    return made;
}

Particles one_alone(const CreateOrder& order, Session& session) {
    const Box& box = session.world.box;
    Particle particle{.type = session.checked_type(order.type), .position = order.position};
    const Triple unit = unit_lengths(session, order.in_lattice_units);
    for (int axis = 0; axis < 3; ++axis) particle.position[axis] *= unit[axis];
    if (order.remaps) box.wrap(particle);
    particle.image = {};
    if (Extent{box.low, box.high}.holds(particle.position))
        return Particles(session.world.bed.ranks().is_first() ? 1 : 0, particle);
    session.files.warn("create_atoms single: the place is outside the box, so no particle is made");
    return {};
}

void create_atoms(const CreateOrder& order, Session& session) {
    using enum CreateOrder::Style;
    if (!session.is_ahead) static_cast<void>(session.box());
    const Region region =
        order.region ? session.region(*order.region) : Region::block(Region().bounds);
    Particles made;
    if (order.style == lattice) made = on_lattice(order, region, session);
    if (order.style == random) made = at_random(order, region, session);
    if (order.style == single) made = one_alone(order, session);
    session.files.print(
        fmt::format("Created {} atoms\n", session.world.bed.ranks().sum(made.size())));
    if (!session.is_ahead) session.world.bed.add(std::move(made));
}

Action parse_create_atoms(Arguments& arguments) {
    CreateOrder order;
    order.type = arguments.integer("the type", 1);
    const auto parse_single = [&] {
        order.style = CreateOrder::Style::single;
        order.position = arguments.triple("a coordinate");
    };
    const auto parse_random = [&] {
        order.style = CreateOrder::Style::random;
        order.count = arguments.integer("the number", 0, largest_id);
        order.seed = arguments.integer("the seed", 1, ParkMiller::largest_seed);
        if (!arguments.accept("NULL")) order.region = arguments.word("the region or NULL");
    };
    const auto parse_basis = [&] {
        const std::size_t place = arguments.integer("the basis atom", 1);
        order.basis_types[place] = arguments.integer("its type", 1);
    };
    arguments.branch("style", {{"box", [] {}},
                               {"region", [&] { order.region = arguments.word("the region"); }},
                               {"single", parse_single},
                               {"random", parse_random}});
    arguments.keywords({{"basis", parse_basis},
                        {"remap", [&] { order.remaps = arguments.yes_or_no("remap"); }},
                        {"units", [&] { order.in_lattice_units = parse_units(arguments); }}});
    return std::bind_front(create_atoms, order);
}

/// The last particles fill the gaps, which gives the ids that LAMMPS gives before its first run.
template <class Test>
void delete_and_renumber(Particles& all, const Test& is_deleted, Ranks& ranks) {
    const std::int64_t left = ranks.sum(std::ranges::count_if(all, std::not_fn(is_deleted)));
    std::int64_t id = ranks.sum_before(std::ssize(all));
    std::vector<Particle*> gaps;
    Particles last;
    for (Particle& particle : all) {
        particle.id = static_cast<std::uint32_t>(++id);
        if (id <= left && is_deleted(particle)) gaps.push_back(&particle);
        if (id > left && !is_deleted(particle)) last.push_back(particle);
    }

    // Until it has arrived, the id of one of the last counts the gaps before its own.
    std::vector<std::int64_t> gap_ends = ranks.pool(std::vector{std::ssize(gaps)});
    std::partial_sum(gap_ends.begin(), gap_ends.end(), gap_ends.begin());
    std::int64_t gap = gap_ends.back() - ranks.sum_before(std::ssize(last));
    for (Particle& particle : last) particle.id = static_cast<std::uint32_t>(--gap);
    const auto holder = [&](const Particle& p) {
        return std::ranges::upper_bound(gap_ends, p.id) - gap_ends.begin();
    };
    for (Particle& particle : ranks.deal(std::move(last), holder)) {
        Particle& filled = *gaps[particle.id - (gap_ends[ranks.rank()] - gaps.size())];
        particle.id = filled.id;
        filled = particle;
    }
    std::erase_if(all, [&](const Particle& particle) { return particle.id > left; });
}

Action parse_delete_atoms(Arguments& arguments) {
    const bool by_region = arguments.choice("style", {"group", "region"}) == 1;
    const std::string name = arguments.word(by_region ? "the region" : "the group");
    bool renumbers = true;
    arguments.keywords({{"compress", [&] { renumbers = arguments.yes_or_no("compress"); }}});
    return [=](Session& session) {
        const auto region = by_region ? std::optional(session.region(name)) : std::nullopt;
        const Groups group = by_region ? 0 : session.group(name);
        Particles& all = session.world.bed.edit();
        Ranks& ranks = session.world.bed.ranks();
        const std::size_t before = ranks.sum(all.size());
        const auto is_deleted = [&](const Particle& particle) {
            return region ? region->contains(particle.position) : particle.is_in(group);
        };
        if (renumbers) {
            delete_and_renumber(all, is_deleted, ranks);
        } else {
            std::erase_if(all, is_deleted);
        }
        const std::size_t after = ranks.sum(all.size());
        session.files.print(
            fmt::format("Deleted {} atoms, new total = {}\n", before - after, after));
    };
}

constexpr auto particle_table = std::to_array<Command>({
    {"read_data", Command::setting, parse_read_data},
    {"replicate", Command::in_box, parse_replicate},
    {"create_atoms", Command::in_box, parse_create_atoms},
    {"delete_atoms", Command::in_box, parse_delete_atoms},
});

}  // namespace

std::span<const Command> particle_commands() { return particle_table; }

}  // namespace whorl::grains

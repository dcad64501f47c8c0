#include "grains/measure/touching.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "grains/fault.h"
#include "grains/setup.h"

namespace whorl::grains {
namespace {

Bed& bed_in_run(Session& session) {
    if (!session.world.bed.is_as_run_left_it()) {
        fault(
            "contacts are known only in a run, and after it until particles or groups are changed; "
            "'run 0' finds them");
    }
    return session.bed();
}

std::span<const Touch> touches_of(const Particle& particle, std::span<const Touch> all) {
    const auto first = std::ranges::lower_bound(all, particle.id, {}, &Touch::id);
    return {first,
            std::find_if(first, all.end(), [&](const Touch& t) { return t.id != particle.id; })};
}

/// One contact, with the lower id first.
struct TouchingPair {
    [[nodiscard]] Triple offset() const { return std::to_array(touch->offset); }
    [[nodiscard]] Triple normal() const { return unit_along(offset()); }
    [[nodiscard]] Triple velocity() const { return difference(first->velocity, second->velocity); }
    [[nodiscard]] Triple normal_velocity() const {
        return scaled(normal(), dot(velocity(), normal()));
    }

    const Particle *first, *second;
    const Touch* touch;
};

/// What LAMMPS calls p1, p2 and so on.
double extra_of(const TouchingPair& pair, std::size_t number, bool is_granular) {
    const Touch& touch = *pair.touch;
    if (number < 3) return touch.shear[number];
    if (number == 3) return norm(std::to_array(touch.shear));
    if (!is_granular) {
        if (number < 7) return pair.normal_velocity()[number - 4];
        return difference(pair.velocity(), pair.normal_velocity())[number - 7];
    }
    if (number < 7) return touch.rolling[number - 4];
    if (number == 7) return norm(std::to_array(touch.rolling));
    return number == 8 ? touch.twisting : touch.offset[number - 9];
}

struct PairQuantity {
    std::string_view name;
    double (*of)(const TouchingPair&);
};

template <int Axis>
double normal_force(const TouchingPair& pair) {
    return pair.touch->pushing * pair.normal()[Axis];
}

constexpr auto pair_properties = std::to_array<PairQuantity>({
    {"patom1", [](const TouchingPair& pair) -> double { return pair.first->id; }},
    {"patom2", [](const TouchingPair& pair) -> double { return pair.second->id; }},
    {"ptype1", [](const TouchingPair& pair) -> double { return pair.first->type; }},
    {"ptype2", [](const TouchingPair& pair) -> double { return pair.second->type; }},
});

constexpr auto pair_forces = std::to_array<PairQuantity>({
    {"dist", [](const TouchingPair& pair) { return norm(pair.offset()); }},
    {"eng", [](const TouchingPair& /*pair*/) { return 0.0; }},
    {"force", [](const TouchingPair& pair) { return pair.touch->pushing; }},
    {"fx", normal_force<0>},
    {"fy", normal_force<1>},
    {"fz", normal_force<2>},
});

constexpr auto pair_extras = std::to_array<std::string_view>(
    {"p1", "p2", "p3", "p4", "p5", "p6", "p7", "p8", "p9", "p10", "p11", "p12"});

std::function<double(const TouchingPair&)> pair_quantity(std::string_view name,
                                                         const World& world) {
    for (const std::span<const PairQuantity> table :
         {std::span<const PairQuantity>(pair_properties), {pair_forces}}) {
        const auto found = std::ranges::find(table, name, &PairQuantity::name);
        if (found != table.end()) return found->of;
    }
    const std::size_t number = std::ranges::find(pair_extras, name) - pair_extras.begin();
    const bool is_granular = world.has_granular_pairs();
    if (!is_granular && number >= 10)
        fault("compute pair/local: only pair_style granular has {}; the others end at p10", name);
    return [=](const TouchingPair& pair) { return extra_of(pair, number, is_granular); };
}

/// The particles of later ranks that touch those of this one, in the order of their ids.
Particles guests_of(Bed& bed) {
    Ranks& ranks = bed.ranks();
    if (ranks.is_alone()) return {};
    const Particles& own = bed.view();
    struct Visit {
        unsigned host;
        Particle guest;
    };
    std::vector<Visit> visits;
    const std::span<const Touch> touches = bed.pair_touches();
    for (const Particle& particle : own) {
        for (const Touch& touch : touches_of(particle, touches)) {
            if (touch.other < own.front().id) visits.push_back({touch.other, particle});
        }
    }
    Particles guests;
    for (const Visit& visit : dealt_like(own, std::move(visits), &Visit::host, ranks)) {
        if (guests.empty() || guests.back().id != visit.guest.id) guests.push_back(visit.guest);
    }
    return guests;
}

/// This rank's pairs, and what they point to.
struct PairTable {
    PairTable(Bed& bed, Groups group) : guests(guests_of(bed)) {
        const Particles& own = bed.view();
        const std::span<const Touch> touches = bed.pair_touches();
        for (const Particle* first : members_of(own, group)) {
            for (const Touch& touch : touches_of(*first, touches)) {
                if (touch.other < first->id) continue;
                const Particles& home = touch.other <= own.back().id ? own : guests;
                const auto second = std::ranges::lower_bound(home, touch.other, {}, &Particle::id);
                if (second != home.end() && second->is_in(group))
                    rows.push_back({first, &*second, &touch});
            }
        }
    }

    Particles guests;
    std::vector<TouchingPair> rows;
};

/// Whether it touches, the force, the wall's nearest point and the radius. Of several contacts with
/// one wall LAMMPS keeps the last.
Column wall_contacts(std::size_t column, unsigned slot, Session& session) {
    const std::span<const Touch> all = bed_in_run(session).wall_touches();
    const auto of = [=](const Particle& particle) {
        const Touch* last = nullptr;
        for (const Touch& touch : touches_of(particle, all)) {
            if (touch.other == slot) last = &touch;
        }
        if (!last) return 0.0;
        if (column == 0 || column == 7) return column == 0 ? 1 : particle.radius;
        if (column < 4) return last->force[column - 1];
        return particle.position[column - 4] - last->offset[column - 4];
    };
    return {.of = of, .is_for_own = true};
}

}  // namespace

Column contact_counts(Session& session) {
    const std::span<const Touch> all = bed_in_run(session).pair_touches();
    const auto of = [all](const Particle& particle) {
        // A sticky contact outlasts the overlap.
        return static_cast<double>(std::ranges::count_if(
            touches_of(particle, all), [](const Touch& touch) { return touch.overlap >= 0; }));
    };
    return {.of = of, .is_for_own = true};
}

Column stresses(std::size_t component, bool of_motion, bool of_pairs, Session& session) {
    std::span<const Touch> all;
    if (of_pairs) all = bed_in_run(session).pair_touches();
    const auto of = [all, of_motion, a = tensor_axes[component][0],
                     b = tensor_axes[component][1]](const Particle& p) {
        double sum = 0;
        for (const Touch& touch : touches_of(p, all)) sum += touch.offset[a] * touch.force[b] / 2;
        return -(sum + (of_motion ? p.mass * p.velocity[a] * p.velocity[b] : 0));
    };
    return {.of = of, .is_for_own = of_pairs};
}

std::vector<std::string_view> pair_property_names() {
    return column_of(pair_properties, &PairQuantity::name);
}

std::vector<std::string_view> pair_force_names() {
    std::vector<std::string_view> names = column_of(pair_forces, &PairQuantity::name);
    names.insert(names.end(), pair_extras.begin(), pair_extras.end());
    return names;
}

Readout readout_of_pairs(std::span<const std::string> names, Groups group, Session& session) {
    const auto table = std::make_shared<std::optional<PairTable>>();
    const auto of_pairs = [=, &session](std::size_t number) {
        const auto of = pair_quantity(names[number], session.world);
        if (!*table) table->emplace(bed_in_run(session), group);
        PairColumn column{
            group, std::ranges::count(pair_properties, names[number], &PairQuantity::name) > 0};
        std::ranges::transform((*table)->rows, std::back_inserter(column.values), of);
        return column;
    };
    return {.of_pairs = of_pairs, .columns = names.size() > 1 ? names.size() : 0};
}

Readout readout_of_wall(const Fix& fix, Session& session) {
    Readout readout;
    offer_vector(readout, 6, false, [&] {
        static_cast<void>(bed_in_run(session));
        return session.mode == Session::Mode::real ? wall_load(session, fix)
                                                   : std::array<double, 6>{};
    });
    if (!fix.lists_contacts()) return readout;
    readout.columns = 8;
    readout.of_particles = [&session, slot = *fix.wall_slot()](std::size_t column) {
        return wall_contacts(column, slot, session);
    };
    return readout;
}

}  // namespace whorl::grains

#include "grains/measure/compute.h"

#include <algorithm>

#include "grains/measure/touching.h"
#include "grains/script/quantities.h"

namespace whorl::grains {
namespace {

/// Also for discs, as in LAMMPS.
constexpr double inertia_share = 0.4;

double inertia_of(const Particle& particle) {
    return inertia_share * particle.mass * particle.radius * particle.radius;
}

/// Twice the kinetic energy of a temperature, by components.
std::array<double, 6> kinetic_tensor(const Compute& compute, Session& session) {
    const bool spins = compute.style == Compute::Style::temp_sphere;
    const std::vector<const Particle*> members = members_of(session.bed().view(), compute.group);
    std::array<double, 6> sums{};
    session.world.bed.ranks().relay(sums, [&] {
        for (const Particle* p : members) {
            for (std::size_t n = 0; n < sums.size(); ++n) {
                const auto [a, b] = tensor_axes[n];
                sums[n] += p->mass * p->velocity[a] * p->velocity[b];
                if (spins) sums[n] += inertia_of(*p) * p->spin[a] * p->spin[b];
            }
        }
    });
    return sums;
}

Readout readout_of_total(const Compute& compute, Session& session) {
    const bool is_energy =
        compute.style == Compute::Style::ke || compute.style == Compute::Style::erotate;
    Readout readout{.scalar = Gauge{[&] { return compute.total(session); }, is_energy}};
    if (!is_energy)
        offer_vector(readout, 6, true, [&] { return kinetic_tensor(compute, session); });
    return readout;
}

std::vector<double> reduced(const Compute& compute, Quantities& quantities) {
    Session& session = quantities.session();
    Ranks& ranks = session.world.bed.ranks();
    static_cast<void>(session.box());
    std::vector<const Particle*> members = members_of(session.bed().view(), compute.group);
    std::erase_if(members, [holds = compute.scope(session)](auto* p) { return !holds(*p); });

    Sources& sources = quantities.sources();
    std::vector<std::vector<double>> inputs;
    for (const std::string& word : compute.words) {
        if (is_reference(word) && sources.serves(Reference::from(word), Use::pairs)) {
            inputs.push_back(sources.pair_column(Reference::from(word)).values);
        } else {
            inputs.push_back(evaluate(std::array{quantities.column(word)}, members, ranks));
        }
    }
    return compute.reduction.of(inputs, ranks);
}

Readout readout_of_reduction(const Compute& compute, Quantities& quantities) {
    Readout readout;
    offer_vector(readout, compute.words.size(), compute.reduction.is_extensive(),
                 [&] { return reduced(compute, quantities); });
    return compute.words.size() == 1 ? Readout{.scalar = readout.entry(0, 0)} : readout;
}

Column chunk_numbers(const Compute& compute, Session& session) {
    const Box& box = session.box();
    return {[&box, holds = compute.scope(session),
             chunks = compute.chunking->chunks(box, session.world.types)](const Particle& p) {
        const std::optional<std::size_t> chunk = holds(p) ? chunks.holding(p, box) : std::nullopt;
        return chunk ? static_cast<double>(*chunk + 1) : 0;
    }};
}

Column column_of_all(const Compute& compute, std::size_t column, Quantities& quantities) {
    using enum Compute::Style;
    Session& session = quantities.session();
    const auto has = [&](std::string_view term) { return std::ranges::count(compute.words, term); };
    switch (compute.style) {
        case property_atom: return {quantities.column(compute.words[column]).of};
        case ke_atom:
            return {[](const Particle& p) { return p.mass * squared_norm(p.velocity) / 2; }};
        case erotate_atom:
            return {[](const Particle& p) { return inertia_of(p) * squared_norm(p.spin) / 2; }};
        case chunk_atom: return chunk_numbers(compute, session);
        case contact_atom: return contact_counts(session);
        default: return stresses(column, has("ke") > 0, has("pair") > 0, session);
    }
}

/// Its numbers are 0 outside its group.
Readout readout_of_particles(const Compute& compute, Quantities& quantities) {
    Readout readout;
    readout.of_particles = [&](std::size_t number) {
        Column column = column_of_all(compute, number, quantities);
        column.of = [of = std::move(column.of), group = compute.group](const Particle& particle) {
            return particle.is_in(group) ? of(particle) : 0;
        };
        return column;
    };
    if (compute.words.size() > 1) readout.columns = compute.words.size();
    if (compute.style == Compute::Style::stress_atom) readout.columns = tensor_axes.size();
    if (!compute.chunking) return readout;
    readout.scalar = Gauge{[&compute, &session = quantities.session()] {
        return static_cast<double>(
            compute.chunking->chunks(session.box(), session.world.types).count());
    }};
    return readout;
}

}  // namespace

Readout Compute::readout(Quantities& quantities) const {
    if (style < Style::reduce) return readout_of_total(*this, quantities.session());
    if (style == Style::reduce) return readout_of_reduction(*this, quantities);
    if (style == Style::pair_local) return readout_of_pairs(words, group, quantities.session());
    return readout_of_particles(*this, quantities);
}

double Compute::total(Session& session) const {
    const Totals totals = session.totals(group);
    const double turning = inertia_share * totals.mr2w2;
    if (style == Style::ke) return totals.mv2 / 2;
    if (style == Style::erotate) return turning / 2;
    const double count = freedoms(session);
    const double twice = totals.mv2 + (style == Style::temp_sphere ? turning : 0);
    return count > 0 ? twice / (count * session.world.units.boltzmann) : 0;
}

double Compute::freedoms(Session& session) const {
    const int dimensions = session.world.box.dimensions;
    const double count = count_in_run && !is_dynamic ? *count_in_run : session.bed().count(group);
    const int turning = dimensions == 3 ? 3 : 1;
    return count * (dimensions + (style == Style::temp_sphere ? turning : 0)) -
           extra_freedoms.value_or(dimensions);
}

std::function<bool(const Particle&)> Compute::scope(Session& session) const {
    return
        [bit = group, place = region ? std::optional(session.region(*region)) : std::nullopt](
            const Particle& p) { return p.is_in(bit) && (!place || place->contains(p.position)); };
}

}  // namespace whorl::grains

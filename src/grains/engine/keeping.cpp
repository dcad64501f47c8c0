// The engine's part of a checkpoint.
#include <utility>

#include "grains/engine/archived.h"
#include "grains/engine/by_id.h"
#include "grains/engine/engine.h"

namespace whorl::grains {
namespace {

/// Of the particles in their order: velocity, spin and touched walls, as between two steps.
constexpr const char* half_step_table = "half_step";

Rows half_step_rows(const Particles& particles) {
    Rows rows{7, {}};
    rows.values.reserve(rows.width * particles.size());
    for (const Particle& p : particles) {
        rows.values.insert(rows.values.end(),
                           {p.velocity[0], p.velocity[1], p.velocity[2], p.spin[0], p.spin[1],
                            p.spin[2], 1.0 * p.touched_walls});
    }
    return rows;
}

/// In no order: two ids, a triple of the first's contact with the second, and its number. Files
/// from before there were several triples lack that.
Rows spring_rows(std::span<const KeptSpring> springs) {
    Rows rows{6, {}};
    rows.values.reserve(rows.width * springs.size());
    for (const auto& [spring, grain, other, triple] : springs)
        rows.values.insert(rows.values.end(), {1.0 * grain, 1.0 * other, spring[0], spring[1],
                                               spring[2], 1.0 * triple});
    return rows;
}

void read_half_step(const Recall& recall, Particles& particles, Ranks& ranks) {
    const std::int64_t count = std::ssize(particles);
    const Rows rows = recall.rows(half_step_table, ranks.sum_before(count), count);
    for (std::int64_t n = 0; n < count; ++n) {
        const double* row = &rows.values[n * rows.width];
        particles[n].velocity = {row[0], row[1], row[2]};
        particles[n].spin = {row[3], row[4], row[5]};
        particles[n].touched_walls = static_cast<std::uint32_t>(row[6]);
    }
}

/// Those for which the rules have room.
std::vector<KeptSpring> read_springs(const Recall& recall, const Rules& rules, const Ranks& ranks) {
    const std::int64_t all = recall.row_count(history_table);
    const std::int64_t first = ranks.share_start(all, ranks.rank());
    const Rows rows =
        recall.rows(history_table, first, ranks.share_start(all, ranks.rank() + 1) - first);
    std::vector<KeptSpring> springs(rows.count());
    for (std::int64_t n = 0; n < rows.count(); ++n) {
        const double* row = &rows.values[n * rows.width];
        springs[n] = {{row[2], row[3], row[4]},
                      static_cast<unsigned>(row[0]),
                      static_cast<unsigned>(row[1]),
                      rows.width > 5 ? static_cast<unsigned>(row[5]) : 0};
    }
    const std::size_t pair_triples = rules.pair_triples();
    std::erase_if(springs, [&](const KeptSpring& one) {
        if (one.other < WALL_AS_ID) return one.triple >= pair_triples;
        const std::size_t slot = one.other - WALL_AS_ID;
        return slot >= MOST_WALLS || one.triple >= size_of(rules.wall_rooms[slot]);
    });
    return springs;
}

/// Each goes to the homes of both its grains, by way of the rank that has the id.
std::vector<KeptSpring> sent_home(std::vector<KeptSpring> springs, const Particles& particles,
                                  Ranks& ranks) {
    for (std::size_t n = 0, count = springs.size(); n < count; ++n) {
        if (springs[n].other < WALL_AS_ID) springs.push_back(reversed(springs[n]));
    }
    springs = dealt_like(particles, std::move(springs), &KeptSpring::grain, ranks);
    return ranks.deal(std::move(springs), [&](const KeptSpring& spring) {
        const auto grain = std::ranges::lower_bound(particles, spring.grain, {}, &Particle::id);
        return grain == particles.end() ? 0 : grain->home;
    });
}

}  // namespace

void Engine::keep(Archive& archive) {
    archive("phase", phase_)("step", step_)("fixes", present_fixes_)("sizes", sizes_);
    archive("population", population_)("margin", margin_)("beat", last_beat_);
    archive("rebuilds", rebuilds_)("listing", listing_)("loss", loss_)("poses", present_poses_);
    if (borders_) archive("borders", *borders_);
}

void Engine::remember(Memento& memento) {
    renew_lists();
    memento.notes["engine"] = Archive::write([&](Archive& archive) { keep(archive); });
    memento.tables[half_step_table] = half_step_rows(by_id(store_.read()));
    contacts_.keep_springs(store_, rules_);
    memento.tables[history_table] = spring_rows(contacts_.name_springs(store_, no_land));
}

Rows Engine::history(const Rules& rules) {
    close_run();
    contacts_.keep_springs(store_, rules);
    return spring_rows(contacts_.name_springs(store_, no_land));
}

void Engine::adopt(const Recall& recall, Rules rules) {
    rules_ = std::move(rules);
    rebuild();
    const Particles own = store_.read();
    std::vector<KeptSpring> springs = read_springs(recall, rules_, ranks_);
    if (borders_) springs = sent_home(std::move(springs), by_id(own), ranks_);
    SlotMap slots(own.size());
    for (const Particle& particle : own) slots[particle.id] = particle.slot;
    relist(std::move(springs), std::move(slots));
}

void Engine::resume(const Recall& recall, Particles particles, Rules rules) {
    set_rules(std::move(rules));
    keep_all_springs();
    Archive::read(recall.notes().at("engine"), [&](Archive& archive) { keep(archive); });
    read_half_step(recall, particles, ranks_);
    std::vector<KeptSpring> springs = read_springs(recall, rules_, ranks_);
    if (borders_) {
        if (!borders_->has_cuts()) borders_->cut_for(particles, rules_.periods);
        for (Particle& p : particles) p.home = borders_->cuts().owner_of(p.position);
        springs = sent_home(std::move(springs), particles, ranks_);
        particles = ranks_.deal(std::move(particles), std::mem_fn(&Particle::home));
    }
    store_.append(particles);
    SlotMap slots(particles.size());
    for (std::uint32_t slot = 0; slot < particles.size(); ++slot) slots[particles[slot].id] = slot;
    // New lists with the old skin hold at least as long as the old ones would have.
    relist(std::move(springs), std::move(slots));
    send_fixes(0);
    clear_beats(1);
}

}  // namespace whorl::grains

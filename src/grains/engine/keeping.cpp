// The engine's part of a checkpoint.
#include <utility>

#include "grains/engine/archived.h"
#include "grains/engine/engine.h"

namespace whorl::grains {
namespace {

/// Of the particles in their order: velocity, spin and touched walls, as between two steps.
constexpr const char* half_step_table = "half_step";
/// In no order: two ids, and the spring of the first's contact with the second.
constexpr const char* springs_table = "springs";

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

Rows spring_rows(std::span<const KeptSpring> springs) {
    Rows rows{5, {}};
    rows.values.reserve(rows.width * springs.size());
    for (const auto& [spring, grain, other] : springs)
        rows.values.insert(rows.values.end(),
                           {1.0 * grain, 1.0 * other, spring[0], spring[1], spring[2]});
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

std::vector<KeptSpring> read_springs(const Recall& recall, const Ranks& ranks) {
    const std::int64_t all = recall.row_count(springs_table);
    const std::int64_t first = ranks.share_start(all, ranks.rank());
    const Rows rows =
        recall.rows(springs_table, first, ranks.share_start(all, ranks.rank() + 1) - first);
    std::vector<KeptSpring> springs(rows.count());
    for (std::int64_t n = 0; n < rows.count(); ++n) {
        const double* row = &rows.values[n * rows.width];
        springs[n] = {
            {row[2], row[3], row[4]}, static_cast<unsigned>(row[0]), static_cast<unsigned>(row[1])};
    }
    return springs;
}

/// Each goes to the owners of both its grains, by way of the rank that has the id.
std::vector<KeptSpring> sent_to_owners(std::vector<KeptSpring> springs, const Particles& particles,
                                       const Cuts& cuts, Ranks& ranks) {
    for (std::size_t n = 0, count = springs.size(); n < count; ++n) {
        if (springs[n].other < WALL_AS_ID) springs.push_back(reversed(springs[n]));
    }
    std::vector<std::uint32_t> last_ids =
        ranks.pool(std::vector{particles.empty() ? 0 : particles.back().id});
    for (std::size_t n = 1; n < last_ids.size(); ++n)
        last_ids[n] = std::max(last_ids[n], last_ids[n - 1]);
    springs = ranks.deal(std::move(springs), [&](const KeptSpring& spring) {
        return std::lower_bound(last_ids.begin(), last_ids.end() - 1, spring.grain) -
               last_ids.begin();
    });
    springs = ranks.deal(std::move(springs), [&](const KeptSpring& spring) {
        const auto grain = std::ranges::lower_bound(particles, spring.grain, {}, &Particle::id);
        return grain == particles.end() ? 0 : cuts.owner_of(grain->position);
    });
    return springs;
}

}  // namespace

void Engine::keep(Archive& archive) {
    archive("phase", phase_)("step", step_)("fixes", present_fixes_)("sizes", sizes_);
    archive("population", population_)("margin", margin_)("beat", last_beat_);
    archive("rebuilds", rebuilds_)("listing", listing_)("loss", loss_);
    if (borders_) archive("borders", *borders_);
}

void Engine::remember(Memento& memento) {
    renew_lists();
    memento.notes["engine"] = Archive::write([&](Archive& archive) { keep(archive); });
    memento.tables[half_step_table] = half_step_rows(by_id(store_.read()));
    contacts_.keep_springs(store_, rules_);
    memento.tables[springs_table] = spring_rows(contacts_.name_springs(store_, no_land));
}

void Engine::resume(const Recall& recall, Particles particles, Rules rules) {
    rules_ = std::move(rules);
    keep_all_springs();
    Archive::read(recall.notes().at("engine"), [&](Archive& archive) { keep(archive); });
    read_half_step(recall, particles, ranks_);
    std::vector<KeptSpring> springs = read_springs(recall, ranks_);
    if (borders_) {
        if (!borders_->has_cuts()) borders_->cut_for(particles, rules_.periods);
        const Cuts& cuts = borders_->cuts();
        springs = sent_to_owners(std::move(springs), particles, cuts, ranks_);
        particles = ranks_.deal(std::move(particles),
                                [&](const Particle& p) { return cuts.owner_of(p.position); });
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

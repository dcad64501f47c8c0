#include "grains/engine/borders.h"

#include <algorithm>
#include <utility>

#include "device/capacity.h"
#include "grains/engine/modules.h"
#include "neighbors/cell_list.h"

namespace whorl::grains {
namespace {

constexpr std::string_view ghosts_name = "the grains near other ranks";
constexpr std::size_t ghost_bytes = GRAIN_PLANES * sizeof(Quad);
/// The cuts move when the fullest rank has so much more than when they were made.
constexpr double most_drift = 1.04;

Traveller absent_ghost(std::uint32_t id, std::uint32_t slot) {
    Traveller grain{};
    grain.planes[PLACE_PLANE].w = NAN;
    grain.tag.id = id | PASSIVE_SPHERE;
    grain.slot = slot;
    return grain;
}

/// The territories as a periodic box has them, and what is within reach of each.
class Atlas {
public:
    Atlas(const Cuts& cuts, const Rules& rules, double reach) : cuts_(cuts), rules_(rules) {
        // A lattice's sites may lie a millionth of the box beyond a periodic face.
        reach_ = 1.001 * reach + 4e-6 * std::ranges::max(rules.periods.length);
    }

    [[nodiscard]] Territory land_of(int rank) const {
        Territory land = cuts_.territory_of(rank);
        for (int axis = 0; axis < 3; ++axis) {
            if (rules_.periods.length[axis] == 0 || cuts_.blocks()[axis] == 1) continue;
            land.low[axis] = std::max(land.low[axis], rules_.low[axis]);
            land.high[axis] = std::min(land.high[axis], rules_.high[axis]);
        }
        return land;
    }

    /// Out of reach of all other ranks.
    [[nodiscard]] Territory core_of(int rank) const {
        Territory core = land_of(rank);
        for (int axis = 0; axis < 3; ++axis) {
            core.low[axis] += reach_;
            core.high[axis] -= reach_;
        }
        return core;
    }

    [[nodiscard]] bool are_near(const Territory& a, const Territory& b) const {
        const auto are_near_along = [&](int axis) {
            const double period = rules_.periods.length[axis];
            return std::ranges::any_of(std::array{0.0, -period, period}, [&](double shift) {
                return a.low[axis] + shift - reach_ <= b.high[axis] &&
                       a.high[axis] + shift + reach_ >= b.low[axis];
            });
        };
        return are_near_along(0) && are_near_along(1) && are_near_along(2);
    }

private:
    const Cuts& cuts_;
    const Rules& rules_;
    double reach_;
};

}  // namespace

std::vector<KeptSpring> with_slots(std::vector<KeptSpring> named, const SlotMap& slots) {
    std::size_t kept = 0;
    for (KeptSpring one : named) {
        if (!slots.contains(one.grain)) one = reversed(one);
        if (const auto slot = slots.find(one.grain); slot != slots.end()) {
            one.grain = slot->second;
            named[kept++] = one;
        }
    }
    named.resize(kept);
    return named;
}

Borders::Borders(device::Device& device, const grid::Partition& partition)
    : Borders(device, partition,
              *device.build(kernels::grains_ghosts,
                            neighbors::one_point_an_item(device.properties()))) {}

Borders::Borders(device::Device& device, const grid::Partition& partition, device::Program& program)
    : device_(device),
      partition_(partition),
      ranks_(*partition.ranks),
      put_(program, "put_grains"),
      dismiss_(program, "dismiss_ghosts"),
      seat_(program, "seat_ghosts"),
      follow_(program, "follow_sort"),
      post_beat_(program, "post_beat"),
      pack_(program, "pack_ghosts"),
      unpack_(program, "unpack_ghosts"),
      exchange_(device, ranks_) {}

double Borders::unevenness(std::size_t own) const {
    const auto [most, all] = ranks_.reduce(std::array{own, own}, [](const auto& a, const auto& b) {
        return std::array{std::max(a[0], b[0]), a[1] + b[1]};
    });
    return all == 0 ? 1 : static_cast<double>(most) * ranks_.count() / static_cast<double>(all);
}

void Borders::balance(const Store& store, const Periods& periods) {
    if (evenest_ == 0 || unevenness(store.count - ghost_count()) <= most_drift * evenest_) return;

    const std::vector<SphereTag> tags = store.tags.read(0, store.count);
    const std::vector<Quad> places = store.plane(PLACE_PLANE);
    std::vector<Triple> centres;
    for (std::size_t slot = 0; slot < store.count; ++slot) {
        const Triple centre = xyz(places[slot]);
        if ((tags[slot].id & PASSIVE_SPHERE) == 0 &&
            std::isfinite(places[slot].w + squared_norm(centre)))
            centres.push_back(centre);
    }
    cuts_ = Cuts::balanced(centres, partition_, periods);
    evenest_ = 0;
}

bool Borders::has_cuts() const {
    return cuts_.count() == ranks_.count() &&
           (!partition_.is_given || cuts_.blocks() == partition_.decomposition.blocks);
}

void Borders::cut_for(std::span<const Particle> particles, const Periods& periods) {
    std::vector<Triple> centres(particles.size());
    std::ranges::transform(particles, centres.begin(), &Particle::position);
    cuts_ = Cuts::balanced(centres, partition_, periods);
    evenest_ = 0;
}

std::size_t Borders::house_new_ones(const Store& store, Particles& particles) {
    std::vector<std::vector<std::size_t>> wanted(ranks_.count(), {0});
    for (Particle& particle : particles) {
        if (particle.slot == no_slot)
            ++wanted[particle.home = cuts_.owner_of(particle.position)][0];
    }
    std::size_t count = store.count;
    std::vector<std::vector<std::size_t>> firsts = ranks_.trade(std::move(wanted));
    for (auto& asked : firsts) {
        const std::size_t first = count;
        count += std::exchange(asked[0], first);
    }
    firsts = ranks_.trade(std::move(firsts));
    for (Particle& particle : particles) {
        if (particle.slot != no_slot) continue;
        particle.slot = static_cast<Word>(firsts[particle.home][0]++);
        particle.touched_walls = 0;
    }
    return count;
}

void Borders::write(Store& store, Particles& particles, const Periods& periods) {
    cut_for(particles, periods);
    store.grow_to(house_new_ones(store, particles));
    Particles own = ranks_.deal(particles, std::mem_fn(&Particle::home));
    store.write(own);
    rename_ghosts(store);
}

void Borders::put(Store& store, std::span<const Traveller> grains) {
    device::make_room(device_, arriving_, grains.size(), ghosts_name);
    arriving_.write(grains);
    put_(neighbors::groups_for(grains.size()), std::ssize(grains), static_cast<Word>(store.pitch),
         arriving_, store.now, store.tags);
}

std::vector<KeptSpring> Borders::send_springs(std::vector<KeptSpring> named,
                                              const SlotMap& new_owners) {
    std::vector<std::vector<KeptSpring>> out(ranks_.count());
    for (const KeptSpring& spring : std::exchange(named, {})) {
        const auto first = new_owners.find(spring.grain);
        const auto second = new_owners.find(spring.other);
        const auto none = new_owners.end();
        if (first != none) out[first->second].push_back(spring);
        if (second != none && (first == none || first->second != second->second))
            out[second->second].push_back(spring);
    }
    return joined(ranks_.trade(std::move(out)));
}

std::vector<SphereTag> Borders::name_ghosts(std::span<const Sighting> own, const Rules& rules,
                                            double reach) {
    const Atlas atlas(cuts_, rules, reach);
    const Territory home = atlas.land_of(ranks_.rank());
    std::vector<std::vector<SphereTag>> out(ranks_.count());
    sent_.clear();
    links_.clear();
    for (int other = 0; other < ranks_.count(); ++other) {
        const Territory land = atlas.land_of(other);
        if (other == ranks_.rank() || !atlas.are_near(home, land)) continue;
        for (const Sighting& grain : own) {
            const auto [x, y, z] = grain.centre;
            if (!atlas.are_near({{x, y, z}, {x, y, z}}, land)) continue;
            out[other].push_back(grain.tag);
            sent_.push_back(grain.slot);
        }
    }
    for (int other = 0; other < ranks_.count(); ++other)
        links_.push_back({other, out[other].size()});
    std::vector<std::vector<SphereTag>> in = ranks_.trade(std::move(out));
    for (auto& link : links_) link.received = in[link.rank].size();
    std::erase_if(links_, [](const auto& link) { return link.sent + link.received == 0; });
    exchange_.plan(links_, ghost_bytes);
    return joined(std::move(in));
}

void Borders::fetch_ghosts(Store& store, std::span<const SphereTag> tags, const Rules& rules) {
    const auto first = static_cast<Word>(store.count);
    ghost_count_ = tags.size();
    store.grow_to(first + ghost_count_);
    device::make_room(device_, slots_, sent_.size() + ghost_count_, ghosts_name);
    device::make_room(device_, ghost_tags_, ghost_count_, ghosts_name);
    slots_.write(sent_);
    ghost_tags_.write(tags);
    seat_(neighbors::groups_for(ghost_count_), std::ssize(tags), std::ssize(sent_), first,
          ghost_tags_, store.tags, slots_);
    send_ghosts(store, rules, false);
    take_ghosts(store);
}

Territory Borders::core(const Rules& rules, double reach) const {
    return Atlas(cuts_, rules, reach).core_of(ranks_.rank());
}

std::vector<KeptSpring> Borders::migrate(Store& store, Contacts& contacts, const Rules& rules,
                                         double reach, SlotMap& slots) {
    const Territory home = cuts_.territory_of(ranks_.rank());
    std::vector<Traveller> leaving;
    std::vector<Traveller> changes;
    SlotMap new_owners;
    for (const Traveller& grain : contacts.pick(store, home)) {
        const int owner = cuts_.owner_of(xyz(grain.planes[PLACE_PLANE]));
        if (owner == ranks_.rank()) continue;
        new_owners[grain.tag.id] = owner;
        leaving.push_back(grain);
        changes.push_back(absent_ghost(grain.tag.id, grain.slot));
    }
    std::vector<KeptSpring> springs = send_springs(contacts.name_springs(store, home), new_owners);
    const auto owner_of = [&](const Traveller& grain) { return new_owners[grain.tag.id]; };
    auto count = static_cast<Word>(store.count);
    for (Traveller& grain : ranks_.deal(std::move(leaving), owner_of)) {
        slots[grain.tag.id] = grain.slot = count++;
        changes.push_back(grain);
    }
    store.grow_to(count);
    put(store, changes);

    dismiss_(neighbors::groups_for(ghost_count_), static_cast<Count>(ghost_count_), store.now);
    fetch_ghosts(store, name_ghosts(contacts.sight(store, core(rules, reach)), rules, reach),
                 rules);
    return springs;
}

void Borders::follow_sort(const Store& store, const Contacts& contacts) {
    const std::size_t count = sent_.size() + ghost_count();
    const std::vector<Word> clear(neighbors::padded(store.count) / SPHERE_PADDING);
    device::make_room(device_, rim_, clear.size(), ghosts_name);
    rim_.write(clear);
    follow_(neighbors::groups_for(count), static_cast<Count>(count), std::ssize(sent_),
            contacts.lists.destinations(), slots_, rim_);
    if (evenest_ == 0) evenest_ = unevenness(store.count - ghost_count());
}

void Borders::rename_ghosts(Store& store) {
    const std::vector<SphereTag> tags = store.tags.read(0, store.count);
    const std::vector<Word> slots = slots_.read(0, sent_.size() + ghost_count());
    std::vector<std::vector<Word>> out(ranks_.count());
    auto slot = slots.begin();
    for (const auto& link : links_) {
        for (std::size_t n = 0; n < link.sent; ++n) out[link.rank].push_back(tags[*slot++].id);
    }
    const std::vector<Word> ids = joined(ranks_.trade(std::move(out)));
    std::vector<Traveller> ghosts;
    for (std::size_t n = 0; n < ghost_count(); ++n)
        ghosts.push_back(absent_ghost(ids[n], slots[sent_.size() + n]));
    put(store, ghosts);
}

Beat Borders::agreed_beat() {
    return ranks_.reduce(beat_.read(0, 1).front(), [](const Beat& a, const Beat& b) {
        return Beat{a.used, std::max(a.closing, b.closing), std::max(a.lost, b.lost)};
    });
}

void Borders::send_ghosts(const Store& store, const Rules& rules, bool streams) {
    exchange_.start(ghost_bytes, [&](const grid::Exchange::Leg& leg) {
        pack_(neighbors::groups_for(leg.end - leg.first), static_cast<Count>(leg.first),
              static_cast<Count>(leg.end), static_cast<Word>(store.pitch), rules.frozen_groups(),
              streams ? 1 : 0, slots_, store.now, leg.message);
    });
}

void Borders::take_ghosts(Store& store) {
    if (!exchange_.is_under_way()) return;
    exchange_.finish([&](const grid::Exchange::Leg& leg) {
        unpack_(neighbors::groups_for(leg.end - leg.first), static_cast<Count>(leg.first),
                static_cast<Count>(leg.end), std::ssize(sent_), static_cast<Word>(store.pitch),
                slots_, leg.message, store.now);
    });
}

}  // namespace whorl::grains

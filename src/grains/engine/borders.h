#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "grains/engine/contacts.h"
#include "grains/engine/cuts.h"
#include "grid/exchange.h"
#include "grid/tray.h"

namespace whorl::grains {

/// From a grain's id.
using SlotMap = std::unordered_map<std::uint32_t, std::uint32_t>;

/// Of the other grain, by the same names.
inline KeptSpring reversed(const KeptSpring& one) {
    const double sign = one.triple == 0 ? -1 : 1;
    return {{sign * one.spring[0], sign * one.spring[1], sign * one.spring[2]},
            one.other,
            one.grain,
            one.triple};
}

/// Springs by ids get a slot for their grain, or else are reversed and get one, or are dropped.
std::vector<KeptSpring> with_slots(std::vector<KeptSpring> named, const SlotMap& slots);

/// What a rank's store has to do with the others': it has the grains of its territory, and ghosts
/// of those within reach of that, in its first slots. All ranks make the same calls.
///
/// Grains change hands only when the lists are rebuilt, and then all ghosts are made anew.
class Borders {
public:
    Borders(device::Device& device, const grid::Partition& partition);

    /// Moves the cuts if the ranks' loads have grown uneven.
    void balance(const Store& store, const Periods& periods);
    void cut_for(std::span<const Particle> particles, const Periods& periods);
    /// Whether those of a checkpoint are for these ranks.
    [[nodiscard]] bool has_cuts() const;
    /// Like `Store::write`, from any rank. It makes new cuts.
    void write(Store& store, Particles& particles, const Periods& periods);
    [[nodiscard]] const Cuts& cuts() const { return cuts_; }

    /// After `keep_springs`, hands over the grains that have left, and takes in ghosts and new
    /// grains. `slots` gets the latter. Returns the springs that have come along, by ids.
    std::vector<KeptSpring> migrate(Store& store, Contacts& contacts, const Rules& rules,
                                    double reach, SlotMap& slots);
    /// Out of reach of all other ranks.
    [[nodiscard]] Territory core(const Rules& rules, double reach) const;
    /// After the lists' rebuild.
    void follow_sort(const Store& store, const Contacts& contacts);

    /// Between these the store's ghosts are stale, and only the rim needs them.
    void send_ghosts(const Store& store, const Rules& rules, bool streams);
    void take_ghosts(Store& store);
    /// Whether the other grains should take their step meanwhile.
    [[nodiscard]] bool ghosts_take_time() const { return exchange_.takes_time(); }
    /// After a burst of one step. It leaves the beat blank for the next.
    void post_beat(device::Buffer<Beat>& beats) { post_beat_(1, beats, beat_); }
    /// Of that step on all ranks, after `post_beat`.
    [[nodiscard]] Beat agreed_beat();
    [[nodiscard]] const device::Buffer<std::uint32_t>& rim() const { return rim_; }
    [[nodiscard]] std::size_t ghost_count() const { return ghost_count_; }

    void keep(auto& archive) { archive("cuts", cuts_)("evenest", evenest_); }

private:
    using Word = std::uint32_t;
    using Count = std::int64_t;

    Borders(device::Device& device, const grid::Partition& partition, device::Program& program);

    /// The greatest load over the mean.
    [[nodiscard]] double unevenness(std::size_t own) const;
    std::vector<KeptSpring> send_springs(std::vector<KeptSpring> named, const SlotMap& new_owners);
    /// Plans the exchange of the ghosts, and returns their tags.
    std::vector<SphereTag> name_ghosts(std::span<const Sighting> own, const Rules& rules,
                                       double reach);
    void fetch_ghosts(Store& store, std::span<const SphereTag> tags, const Rules& rules);
    /// Returns how many slots this rank's store then has.
    std::size_t house_new_ones(const Store& store, Particles& particles);
    /// Commands may have changed any id.
    void rename_ghosts(Store& store);
    void put(Store& store, std::span<const Traveller> grains);

    device::Device& device_;
    grid::Partition partition_;
    Ranks& ranks_;
    Cuts cuts_;
    double evenest_ = 0;  ///< the unevenness that the last cuts left; 0 until it is known

    device::Kernel<Count, Word, const Traveller*, Quad*, SphereTag*> put_;
    device::Kernel<Count, Quad*> dismiss_;
    device::Kernel<Count, Count, Word, const SphereTag*, SphereTag*, Word*> seat_;
    device::Kernel<Count, Count, const Word*, Word*, Word*> follow_;
    device::Kernel<Beat*, Beat*> post_beat_;
    device::Kernel<Count, Count, Word, Word, int, const Word*, const Quad*, const void*> pack_;
    device::Kernel<Count, Count, Count, Word, const Word*, const void*, Quad*> unpack_;

    std::vector<grid::Link> links_;
    grid::Exchange exchange_;
    std::vector<Word> sent_;  ///< slots, link after link, as they were before the sort
    std::size_t ghost_count_ = 0;
    device::Buffer<Word> slots_{device_, 0};  ///< those sent, and then the ghosts'
    device::Buffer<Beat> beat_ = grid::tray<Beat>(device_, ranks_, 1);
    device::Buffer<Word> rim_{device_, 0};
    device::Buffer<Traveller> arriving_{device_, 0};
    device::Buffer<SphereTag> ghost_tags_{device_, 0};
};

}  // namespace whorl::grains

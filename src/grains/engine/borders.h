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

/// Springs by ids become springs by slots. One with a grain that has no slot is dropped.
std::vector<KeptSpring> by_slots(std::vector<KeptSpring> named, const SlotMap& slots);

/// What a rank's store has to do with the others': it has the grains of its territory, and ghosts
/// of those within reach of that. All ranks make the same calls.
///
/// Grains change hands only when the lists are rebuilt. One that the store knows keeps its slot
/// then, as a ghost or its own, so that the springs which are kept by slots stay right.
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

    /// After `keep_springs`, hands over the grains that have left, and takes in new ones and
    /// ghosts. `slots` gets all of these. Returns the springs that have come along, by ids.
    std::vector<KeptSpring> migrate(Store& store, Contacts& contacts, const Rules& rules,
                                    double reach, SlotMap& slots);
    /// After the lists' rebuild.
    void follow_sort(const Store& store, const Contacts& contacts);

    /// Between these the store's ghosts are stale, and only the rim needs them.
    void send_ghosts(const Store& store, const device::Buffer<Beat>& beats);
    void take_ghosts(Store& store, const Rules& rules);
    /// Whether the other grains should take their step meanwhile.
    [[nodiscard]] bool ghosts_take_time() const { return exchange_.takes_time(); }
    /// For a burst of one step.
    void open_beats(const Beat& last, device::Buffer<Beat>& beats) const {
        open_beats_(1, last, beats);
    }
    /// Of that step on all ranks, after `send_ghosts`.
    [[nodiscard]] Beat agreed_beat();
    [[nodiscard]] const device::Buffer<std::uint32_t>& rim() const { return rim_; }
    [[nodiscard]] std::size_t ghost_count() const { return ghost_ids_.size(); }

    void keep(auto& archive) { archive("cuts", cuts_)("evenest", evenest_); }

private:
    using Word = std::uint32_t;
    using Count = std::int64_t;

    Borders(device::Device& device, const grid::Partition& partition, device::Program& program);

    /// The greatest load over the mean.
    [[nodiscard]] double unevenness(std::size_t own) const;
    std::vector<KeptSpring> send_springs(std::vector<KeptSpring> named, const SlotMap& new_owners);
    std::vector<Traveller> trade_ghosts(std::span<const Traveller> own, const Rules& rules,
                                        double reach);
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
    device::Kernel<Count, Count, const Word*, Word*, Word*> follow_;
    device::Kernel<Beat, Beat*> open_beats_;
    device::Kernel<const Beat*, Beat*> post_beat_;
    device::Kernel<Count, Count, Word, const Word*, const Quad*, const void*> pack_;
    device::Kernel<Count, Count, Count, Word, Word, const Word*, const void*, Quad*> unpack_;

    std::vector<grid::Link> links_;
    grid::Exchange exchange_;
    std::vector<Word> sent_;  ///< slots, link after link, as they were before the sort
    std::vector<Word> ghost_ids_, ghost_slots_;
    device::Buffer<Word> slots_{device_, 0};  ///< those sent, and then the ghosts'
    device::Buffer<Beat> beat_ = grid::tray<Beat>(device_, ranks_, 1);
    device::Buffer<Word> rim_{device_, 0};
    device::Buffer<Traveller> arriving_{device_, 0};
};

}  // namespace whorl::grains

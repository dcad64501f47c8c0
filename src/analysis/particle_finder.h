#pragma once

#include <memory>

#include "analysis/finder.h"
#include "analysis/kernels/types.h"
#include "analysis/sheet.h"
#include "device/kernel.h"
#include "neighbors/cell_list.h"

namespace whorl::analysis {

/// The first rank gathers the particles, chooses among them and finds their pairs on its device.
class ParticleFinder final : public Finder {
public:
    ParticleFinder(const Search& search, Simulation& simulation, device::Device& device,
                   device::Device& cpu, Ranks& ranks);

    Sighting look() override;
    void name(std::span<const Identity> identities) override;
    void remember(Memento& memento) const override;
    void recall(const Recall& recall) override;

    /// With a record of the last look's identities.
    [[nodiscard]] Spheres labelled(Spheres spheres) const;

private:
    struct Member {
        double id;
        double identity;
    };
    /// The chosen particles.
    struct Choice {
        std::vector<std::size_t> rows;
        std::vector<double> centres, radii;  ///< from the box's low corner, and within its periods
    };

    static Choice choose(Sheet& sheet, const Criteria& criteria, const Spheres& spheres,
                         const Frame& frame);
    std::vector<NearPair> pairs_among(const Choice& choice, int dimensions, const Frame& frame);
    std::vector<double> are_linked(const std::vector<NearPair>& pairs, const Choice& choice);
    [[nodiscard]] Identity identity_of(double id) const;

    const Search& search_;
    Simulation& simulation_;
    device::Device &device_, &cpu_;
    Ranks& ranks_;
    device::Kernel<CellGrid, double, std::int64_t, const std::uint32_t*, const std::uint32_t*,
                   const Coordinates*, const double*, std::int64_t, NearPair*, std::uint64_t*>
        list_pairs_;
    std::vector<Member> members_;  ///< of all ranks, by their ids
    std::vector<Member> found_;    ///< with the numbers of this look in place of identities
};

}  // namespace whorl::analysis

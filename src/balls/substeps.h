#pragma once

#include <cstdint>

#include "balls/engine.h"
#include "balls/kernels/types.h"
#include "device/kernel.h"
#include "neighbors/cell_list.h"

namespace whorl::balls {

/// The default model. A frame is taken in legs: new lists, and then as many substeps as they
/// last. A leg works on a copy, and is taken again in shorter substeps if they proved too long.
template <class Real>
class Substeps {
public:
    Substeps(device::Device& device, const BallRules& rules, const Pace& pace);

    /// Returns how many it took. It gives the balls another order. Throws Error `too_fast`.
    std::int64_t take_frame(device::Buffer<Real>& state);
    [[nodiscard]] const Pace& pace() const { return pace_; }

private:
    using Word = std::uint32_t;

    /// Of the scene, in lengths.
    struct Reaches {
        double travel, skin, cells;
    };
    struct Report {
        double speed;
        bool has_crush;
        Word pairs;
    };

    Substeps(device::Device& device, const BallRules& rules, const Pace& pace,
             const Reaches& reaches, device::Program& program);
    static Reaches reaches_of(const BallRules& rules, Radii radii);

    void make_pair_room(std::size_t pairs);
    Report survey(const device::Buffer<Real>& state);
    Report try_leg(const device::Buffer<Real>& state, int substeps);

    device::Device& device_;
    BallRules rules_;
    Pace pace_;
    double skin_;
    double fastest_ = -1;  ///< not yet surveyed
    neighbors::CellList cells_;
    device::Buffer<Real> copy_;
    device::Buffer<double> rows_;
    device::Buffer<Word> claims_, winners_, report_;
    device::Buffer<BallPair> pairs_;

    device::Kernel<Word, const Real*, double*, Word*> survey_;
    device::Kernel<Word, const Word*, const Real*, Real*, Word*> reorder_;
    device::Kernel<BallRules, CellGrid, double, const Word*, const Coordinates*, const Real*,
                   BallPair*, Word*>
        list_;
    device::Kernel<BallRules, const Real*, const BallPair*, Word*, Word*, Word*> claim_;
    device::Kernel<BallRules, const BallPair*, const Word*, const Word*, const Word*, Real*>
        collide_;
    device::Kernel<BallRules, Real*, Word*> fly_;
};

}  // namespace whorl::balls

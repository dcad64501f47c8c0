#pragma once

#include "analysis/finder.h"
#include "analysis/lens.h"
#include "analysis/strands.h"
#include "components/mask_labeller.h"

namespace whorl::analysis {

/// Each rank labels and measures the pieces of its block on its device. The first joins them across
/// cuts and periodic faces, from the labels on either side.
class CellFinder final : public Finder {
public:
    /// The lens is yet to be allocated, and is focused before each look.
    CellFinder(const Search& search, Lens& lens);

    Sighting look() override;
    void name(std::span<const Identity> identities) override;
    void remember(Memento& memento) const override;
    void recall(const Recall& recall) override;

    /// The identities of the last look.
    [[nodiscard]] std::vector<double> read(const Slab& slab) const;

private:
    using Word = std::uint32_t;
    using Wide = std::uint64_t;

    struct Weighed {
        Piece piece;
        std::array<Wide, LIMBS> mass;
    };

    std::vector<Weighed> measure(const FixedPoint& masses);
    std::vector<SharedCells> shared_cells();
    /// The first rank gets it, as the numbers of all ranks' pieces from 1.
    std::vector<Word> plane_at(int axis, std::int64_t index);
    /// The place within the box, or -1 beyond a wall. Notes the period in which it lies.
    std::int64_t wrapped(int axis, std::int64_t place, Periods& periods) const;
    void link_rows(std::span<const Word> below, std::span<const Word> above, int along, int way,
                   Periods periods, Joiner& joiner) const;
    void link_across(int axis, std::int64_t cut, Joiner& joiner);
    void link_blocks(Joiner& joiner);

    Lens& lens_;
    std::int64_t min_size_;
    Criteria criteria_;
    bool has_weights_, is_peak_squared_ = false;
    expr::Scalar weight_bound_;
    std::vector<Periods> ways_;  ///< to a cell's neighbours
    std::vector<Patch> blocks_;

    CellProgram cells_;
    Strands strands_;
    device::Kernel<Strands, const Word*, const void*, Picks, double, Picks, double, Wide*> measure_;
    device::Kernel<Strands, const Word*, const Word*, int, SharedCells*> count_overlaps_;
    device::Kernel<Strands, Picks, const Word*, Word*> pick_plane_;
    device::Kernel<Strands, const Word*, const Word*, Word*> paint_;
    components::MaskLabeller labeller_;
    device::Buffer<std::uint8_t> mask_;
    device::Buffer<Word> labels_, identities_, words_;
    device::Buffer<Wide> pieces_;
    device::Buffer<SharedCells> table_;

    // Of the last look.
    std::size_t count_ = 0, earlier_pairs_ = 0;
    Word before_ = 0;  ///< the pieces of the ranks before
    std::vector<Word> numbers_;
};

}  // namespace whorl::analysis

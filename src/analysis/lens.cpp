#include "analysis/lens.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "analysis/strands.h"
#include "io/snapshot.h"

namespace whorl::analysis {

using expr::Id;
using expr::Scalar;

Lens::Lens(device::Device& of_run, Simulation& simulation, const grid::Partition& partition)
    : device(of_run),
      ranks(*partition.ranks),
      traits(simulation.traits()),
      block(simulation.block()),
      whole(whole_of(simulation.mesh())),
      simulation_(simulation),
      partition_(partition),
      fields_(simulation.fields()),
      space_{simulation.mesh(), traits.order},
      evaluator_(device, graph_, space_, block, ranks),
      on_cells_(graph_.entry(0, VALUE)) {
    scope_.set_space(space_, [this](Scalar formula, const expr::Place& /*place*/) {
        return keep_in_field(formula);
    });
    // On a large grid the looks to come will repay the compiler.
    if (block.size() >= 1 << 21) evaluator_.set_patience(0);
    scope_.provide(traits.vocabulary);
    for (int field = 0; field < std::ssize(fields_); ++field)
        scope_.provide(fields_[field].name, Scalar{&graph_, graph_.entry(field, VALUE)});

    const int corners = 1 << space_.dimensions();
    Scalar sum{&graph_, expr::Graph::zero};
    for (int n = 0; n < corners; ++n)
        sum = sum + Scalar{&graph_,
                           graph_.tap(0, space_.turned(grid::Offset{n & 1, n >> 1 & 1, n >> 2}))};
    on_nodes_ = (1.0 / corners * sum).id;
}

Scalar Lens::need(Scalar formula) {
    needed_.push_back(formula.id);
    return formula;
}

int Lens::keep_in_field(Scalar formula) {
    if (formula.node().operation == OP_ENTRY && formula.node().entry == VALUE)
        return formula.node().index;
    if (std::ranges::count(kept_, formula.id) == 0) kept_.push_back(need(formula).id);
    return static_cast<int>(std::ssize(fields_) +
                            (std::ranges::find(kept_, formula.id) - kept_.begin()));
}

Scalar Lens::keep(Scalar formula) {
    return need({&graph_, graph_.entry(keep_in_field(formula), VALUE)});
}

Scalar Lens::bound_of(Scalar formula) {
    return need({&graph_, graph_.reduction(OP_GREATEST, applied(OP_ABS, formula).id)});
}

void Lens::allocate() {
    slots_.assign(fields_.size() + kept_.size(), -1);
    is_differenced_.resize(slots_.size());
    int count = 0;
    int reach = 0;
    for (const Id id : graph_.all_behind(needed_)) {
        const expr::Node& node = graph_[id];
        if (!node.reads_field()) continue;
        if (slots_[node.index] < 0) slots_[node.index] = count++;
        if (node.derivatives == 0) continue;
        is_differenced_[node.index] = true;
        reach = std::max(reach, space_.order / 2);
        for (const int cells : node.offset) reach = std::max(reach, std::abs(cells));
    }
    const Patch::Corner cells = space_.turned(block.from(block.low).high);
    const VolumeLayout layout = grid::Volume::layout_for(
        {static_cast<int>(cells[0]), static_cast<int>(cells[1]), static_cast<int>(cells[2])},
        std::max(count, 1), reach, Precision::float64);
    device::require_room(device, {grid::Volume::bytes_for(layout, Precision::float64)},
                         "the fields of the analysis");
    volume_.emplace(device, layout, Precision::float64);
    for (const int slot : slots_)
        locations_.push_back(slot < 0 ? Location() : volume_->location(slot, space_.dimensions()));
    if (reach > 0) make_ghosts();
}

void Lens::make_ghosts() {
    const VolumeLayout& layout = volume_->layout();
    stencil::Boundaries sides{};
    for (int axis = 0; axis < space_.dimensions(); ++axis) {
        // A periodic row is copied in parts of ROW_MARGIN.
        const std::int64_t fewest =
            traits.is_periodic[axis]
                ? std::max(layout.ghosts[0],
                           axis == 0 && block.length(0) == whole.length(0) ? int{ROW_MARGIN} : 2)
                : std::max(layout.ghosts[0], 1) + 1;
        if (ranks.greatest(fewest - block.length(axis)) > 0 || layout.ghosts[0] == 0) {
            throw InputError(fmt::format(
                "the derivatives of the analysis need at least {} cells along {} on each rank",
                fewest, "xyz"[axis]));
        }
        if (!traits.is_periodic[axis])
            sides[space_.turned(axis)].fill({stencil::Rule::extrapolated});
    }
    grid::Partition upright = partition_;
    upright.decomposition.blocks = space_.turned(upright.decomposition.blocks);
    ghosts_.emplace(
        device, *volume_,
        stencil::Box{space_.turned(whole.high), space_.spacing(), std::vector(layout.slots, sides)},
        upright);
}

void Lens::copy(int field) {
    const Field& source = fields_[field];
    Location from = simulation_.locate(source);
    if (!from.memory) {
        const Patch points = points_of(block, source.centering, space_.mesh);
        device::make_room(device, uploaded_, points.size(), source.name);
        const std::int64_t plane = points.length(0) * points.length(1);
        for (const Slab& slab :
             io::slabs_of(io::shape_of(mesh_of(block, space_.mesh), source.centering)))
            uploaded_.write(simulation_.read(source, slab), slab.first * plane);
        from = packed_in(uploaded_.memory(), points);
    }
    evaluator_.look_at({from}, 0);
    evaluator_.store(source.centering == Centering::node ? on_nodes_ : on_cells_,
                     locations_[field]);
}

void Lens::fill_ghosts(int field) {
    if (!is_differenced_[field]) return;
    ghosts_->begin(ticking_, {slots_[field], slots_[field] + 1}, *volume_);
    ghosts_->finish();
}

void Lens::focus() {
    int field = 0;
    for (; field < std::ssize(fields_); ++field) {
        if (slots_[field] >= 0) copy(field);
        fill_ghosts(field);
    }
    evaluator_.look_at(locations_, simulation_.progress().time);
    for (const Id formula : kept_) {
        evaluator_.reduce({&formula, 1});
        if (slots_[field] >= 0) evaluator_.store(formula, locations_[field]);
        fill_ghosts(field++);
    }
    evaluator_.reduce(needed_);
}

}  // namespace whorl::analysis

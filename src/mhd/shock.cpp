#include "mhd/shock.h"

#include "mhd/modules.h"

namespace whorl::mhd {

ShockViscosity::ShockViscosity(device::Device& device, const Problem& problem)
    : slot_(slot_of(problem.switches, Variable::shock)),
      area_(least_spacing(problem) * least_spacing(problem)),
      scales_(stencil::scales_for(order, problem.spacing)),
      sheets_(grid::share_out(grid::whole_of(load_of(problem).layout), device.properties(), 16)),
      columns_(grid::share_out(sheets_.whole, device.properties(), 32)),
      program_(device.build(shock_modules.in(problem.precision), {})),
      compress_(*program_, "find_compression"),
      widen_(*program_, "widen_compression"),
      smooth_(*program_, "smooth_compression") {}

void ShockViscosity::find(stencil::Ghosts& ghosts, const device::Buffer<StepClock>& clock,
                          grid::Volume& state, grid::Volume& spare) const {
    const VolumeLayout& layout = state.layout();
    const stencil::Slots own{slot_, slot_ + 1};
    ghosts.finish();
    compress_(sheets_.count, layout, sheets_, scales_, slot_, clock, state.buffer());
    ghosts.begin(clock, own, state);
    ghosts.finish();
    widen_(columns_.count, layout, columns_, slot_, clock, state.buffer(), spare.buffer());
    ghosts.begin(clock, own, spare);
    ghosts.finish();
    smooth_(columns_.count, layout, columns_, slot_, area_, clock, spare.buffer(), state.buffer());
    ghosts.begin(clock, own, state);
}

}  // namespace whorl::mhd

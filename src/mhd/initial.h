// The initial states, made or loaded a slab at a time.
#pragma once

#include <filesystem>

#include "core/error.h"
#include "mhd/conf.h"
#include "mhd/slabs.h"

namespace whorl::mhd {

// The sink gets the planes of `own`, as a grid of their own.

/// The state that `init` names. It depends neither on the threads nor on the block.
void make_state(const Conf& conf, const Patch& own, int threads, const SlabSink& sink);

/// The state in an HDF5 file or a folder of snapshots, on the conf's grid and in its precision;
/// `warn` tells if it had others. Throws InputError, naming the file, if it cannot be right.
void load_state(const Conf& conf, const Patch& own, const std::filesystem::path& path,
                const Warn& warn, const SlabSink& sink);

}  // namespace whorl::mhd

// The forest of runs takes two passes over the words, which each kind of device fills in its own
// way.
#ifndef WHORL_COMPONENTS_KERNELS_MASK_LINK_H
#define WHORL_COMPONENTS_KERNELS_MASK_LINK_H

#if defined(WHORL_CUDA) || defined(WHORL_OPENCL)
#include "components/kernels/mask_link_gpu.h"
#else
#include "components/kernels/mask_link_cpu.h"
#endif

#define DEFINE_PASS(name, pass, rows)                                         \
    KERNEL void name(MaskGrid grid, Slabs slabs, GLOBAL const void* cells,    \
                     GLOBAL const MaskWord* words, GLOBAL const uint* before, \
                     GLOBAL uint* parent) {                                   \
        const PackedMask packed = {grid, cells, words, before};               \
        pass(rows, packed, slabs, parent);                                    \
    }

DEFINE_PASS(link_first_by_faces, link_first, FACE_ROWS)
DEFINE_PASS(link_first_by_all, link_first, ALL_ROWS)
DEFINE_PASS(link_rest_by_faces, link_rest, FACE_ROWS)
DEFINE_PASS(link_rest_by_all, link_rest, ALL_ROWS)

/// A GPU's first pass leaves long paths.
KERNEL void shorten_paths(wide runs, GLOBAL uint* parent) {
    FOR_SHARE(run, TILE_RUNS, runs) {
        publish(parent + run, find_root(FIND_HALVE, parent, glance(parent + run)));
    }
}

#endif

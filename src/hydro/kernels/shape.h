// The shapes of the fused step's tiles, for host and kernels alike. The macros are defaults that
// were measured on an H200 and a Xeon; a TileShape may give a GPU's compiler other values.
#ifndef WHORL_HYDRO_KERNELS_SHAPE_H
#define WHORL_HYDRO_KERNELS_SHAPE_H

/// A GPU's march: the items of a group, and the groups for which a multiprocessor has registers.
#define MARCH_GROUP_SIZE 128
#define MARCH_GROUPS_PER_UNIT 2

/// How many rows ahead a GPU asks for the state to be brought into its cache.
#ifndef PREFETCH_ROWS
#define PREFETCH_ROWS 2
#endif

/// The columns for which a CPU's rings have room.
#define WIDEST_STRIP 480

/// The greatest length of a box along its wall, an even number of points. A GPU's must fit 48 KB,
/// or the 32 KB that OpenCL promises.
#define CPU_BOX_LENGTH 64
#define GPU_BOX_LENGTH 32
#define SMALL_GPU_BOX_LENGTH 20
#ifndef BOX_LENGTH
#define BOX_LENGTH CPU_BOX_LENGTH
#endif

enum {
    /// A march reads so many cells around its output, and leaves a frame that wide along the walls.
    MARCH_HALO = 4,
    /// The rows between a march's front and the row that it finishes.
    OUTPUT_LAG = 4,
    /// A tile of the frame reads so many cells around it.
    FRAME_HALO = 5,
    GHOSTS = 2,
    /// What a block needs of its neighbours. It also steps their first cells on its high sides, so
    /// as to have all its own nodes; and cells need their nodes.
    BLOCK_HALO = FRAME_HALO + 2,
    BOX_WIDTH = GHOSTS + MARCH_HALO + FRAME_HALO + 1
};

/// The doubles that a GPU's march keeps in a group's memory. Its 31 slots are the rows that one
/// turn shares; a row that is kept for the next turn takes two.
#define MARCH_REACH 2
#define MARCH_SHARED(group_size) (MARCH_REACH + 31 * ((group_size) + MARCH_REACH))

#endif

// For host and kernels alike.
#ifndef WHORL_DEVICE_QUAD_H
#define WHORL_DEVICE_QUAD_H

/// A vector and one more number. Data that is reached by an index is kept so: one Quad is one
/// sector of a GPU's cache, and one load of a CPU's.
typedef struct {
    double x, y, z, w;
} Quad;

#endif

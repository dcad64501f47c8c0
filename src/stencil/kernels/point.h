// What a model sees of a point, and vector calculus on it. The model first defines
// FIELD_COUNT and REACH. Three fields in a row make a vector, which is named by the first.
#ifndef WHORL_STENCIL_KERNELS_POINT_H
#define WHORL_STENCIL_KERNELS_POINT_H

#include "grid/bricks.h"
#include "stencil/kernels/differences.h"

/// Only what the model `needs` is filled in.
typedef struct {
    real of[FIELD_COUNT][ENTRY_COUNT];
} Point;

/// Where and when a point is. On a CPU it is the first of a vector's.
typedef struct {
    int i, j, k;
    scalar time;
    GLOBAL const scalar* centre;  ///< in the first slot
    const VolumeLayout* layout;
} Site;

/// For what no entry of a Point has. It comes through the cache, not from a march's own copies.
FUNCTION real neighbour(const Site* site, int slot, int di, int dj, int dk) {
    return load(site->centre + dk * stride_of(*site->layout, 2) + dj * stride_of(*site->layout, 1) +
                (slot * site->layout->pitch + di));
}

typedef struct {
    real x, y, z;
} Vector;

FUNCTION Vector vector(real x, real y, real z) {
    const Vector v = {x, y, z};
    return v;
}

FUNCTION Vector minus(Vector a, Vector b) { return vector(a.x - b.x, a.y - b.y, a.z - b.z); }
FUNCTION Vector times(real s, Vector a) { return vector(s * a.x, s * a.y, s * a.z); }

/// a + s b
FUNCTION Vector plus_times(Vector a, real s, Vector b) {
    return vector(fma(s, b.x, a.x), fma(s, b.y, a.y), fma(s, b.z, a.z));
}

FUNCTION real inner(Vector a, Vector b) { return fma(a.x, b.x, fma(a.y, b.y, a.z * b.z)); }

/// s + a . b
FUNCTION real plus_inner(real s, Vector a, Vector b) {
    return fma(a.x, b.x, fma(a.y, b.y, fma(a.z, b.z, s)));
}

FUNCTION Vector crossed(Vector a, Vector b) {
    return vector(fma(a.y, b.z, -(a.z * b.y)), fma(a.z, b.x, -(a.x * b.z)),
                  fma(a.x, b.y, -(a.y * b.x)));
}

FUNCTION Vector magnitudes(Vector a) { return vector(fabs(a.x), fabs(a.y), fabs(a.z)); }

FUNCTION void put_vector(real* values, Vector v) {
    values[0] = v.x;
    values[1] = v.y;
    values[2] = v.z;
}

FUNCTION Vector vector_at(const Point* p, int v) {
    return vector(p->of[v][VALUE], p->of[v + 1][VALUE], p->of[v + 2][VALUE]);
}

/// One kind of derivative of a field, along each axis.
FUNCTION Vector along_axes(const Point* p, int field, int kind) {
    return vector(p->of[field][kind], p->of[field][kind + 1], p->of[field][kind + 2]);
}

FUNCTION Vector gradient(const Point* p, int field) { return along_axes(p, field, FIRST); }

FUNCTION real laplacian(const Point* p, int field) {
    const Vector second = along_axes(p, field, SECOND);
    return second.x + second.y + second.z;
}

FUNCTION Vector vector_laplacian(const Point* p, int v) {
    return vector(laplacian(p, v), laplacian(p, v + 1), laplacian(p, v + 2));
}

FUNCTION real divergence(const Point* p, int v) {
    return p->of[v][FIRST] + p->of[v + 1][FIRST + 1] + p->of[v + 2][FIRST + 2];
}

FUNCTION Vector curl(const Point* p, int v) {
    return vector(p->of[v + 2][FIRST + 1] - p->of[v + 1][FIRST + 2],
                  p->of[v][FIRST + 2] - p->of[v + 2][FIRST],
                  p->of[v + 1][FIRST] - p->of[v][FIRST + 1]);
}

FUNCTION Vector gradient_of_divergence(const Point* p, int v) {
    return vector(p->of[v][SECOND] + p->of[v + 1][MIXED + 2] + p->of[v + 2][MIXED + 1],
                  p->of[v + 1][SECOND + 1] + p->of[v][MIXED + 2] + p->of[v + 2][MIXED],
                  p->of[v + 2][SECOND + 2] + p->of[v][MIXED + 1] + p->of[v + 1][MIXED]);
}

/// For a plain kernel: the first derivatives of a vector whose first component lies at `centre`.
FUNCTION void read_gradients(Point* p, int v, NEARBY const scalar* centre, VolumeLayout layout,
                             const Scales* scales) {
    UNROLL for (int c = 0; c < 3; ++c) {
        UNROLL for (int axis = 0; axis < 3; ++axis) {
            const Line line = line_through(centre + c * layout.pitch, stride_of(layout, axis));
            p->of[v + c][FIRST + axis] = first_derivative(&line, scales, axis);
        }
    }
}

#endif

// The dialect's part for kernels that work on particles, in double precision.
//
//   Vector                three reals, with its algebra
//   Quads                 a Quad for each lane; load_quads and store_quads take consecutive ones
//   same_triple, same_quads   three or four numbers, each in all lanes
//   copy_quad, put_quad   one Quad, whatever the lanes
//   bits                  a wide for each lane; as_bits and as_real keep the pattern
//   lane_flags            a mask as a uint, with bit k for lane k
#ifndef WHORL_DEVICE_DIALECT_QUADS_H
#define WHORL_DEVICE_DIALECT_QUADS_H

#include "device/dialect/integers.h"
#include "device/quad.h"

typedef struct {
    real x, y, z;
} Vector;

typedef struct {
    Vector xyz;
    real w;
} Quads;

FUNCTION Vector vector_of(real x, real y, real z) {
    const Vector vector = {x, y, z};
    return vector;
}

FUNCTION Quads quads_of(Vector xyz, real w) {
    const Quads quads = {xyz, w};
    return quads;
}

#if defined(WHORL_CUDA) || defined(WHORL_OPENCL)

typedef wide bits;

#ifdef WHORL_CUDA
#define as_bits __double_as_longlong
#define as_real __longlong_as_double
#else
#define as_bits as_long
#define as_real as_double
#endif

FUNCTION uint lane_flags(mask condition) { return condition ? 1 : 0; }

FUNCTION Quads load_quads(GLOBAL const Quad* from) {
    const double2 low = ((GLOBAL const double2*)from)[0];
    const double2 high = ((GLOBAL const double2*)from)[1];
    return quads_of(vector_of(low.x, low.y, high.x), high.y);
}

FUNCTION void store_quads(GLOBAL Quad* to, Quads quads, bool streams) {
    const double2 low = {quads.xyz.x, quads.xyz.y};
    const double2 high = {quads.xyz.z, quads.w};
    ((GLOBAL double2*)to)[0] = low;
    ((GLOBAL double2*)to)[1] = high;
}

FUNCTION void copy_quad(GLOBAL Quad* to, GLOBAL const Quad* from) {
    store_quads(to, load_quads(from), false);
}

FUNCTION void put_quad(GLOBAL Quad* to, Quad quad, bool streams) {
    store_quads(to, quads_of(vector_of(quad.x, quad.y, quad.z), quad.w), streams);
}

#else
#include "device/dialect/quads_cpu.h"
#endif

FUNCTION Vector same_vector(double x, double y, double z) {
    return vector_of(splat(x), splat(y), splat(z));
}
FUNCTION Vector no_vector() { return same_vector(0.0, 0.0, 0.0); }

FUNCTION Vector same_triple(GLOBAL const double* from) {
    return same_vector(from[0], from[1], from[2]);
}

FUNCTION Quads same_quads(GLOBAL const Quad* from) {
#if LANES == 1
    return load_quads(from);
#else
    return quads_of(same_triple(&from->x), splat(from->w));
#endif
}

FUNCTION Vector with_component(Vector a, int axis, real value) {
    return vector_of(axis == 0 ? value : a.x, axis == 1 ? value : a.y, axis == 2 ? value : a.z);
}

FUNCTION real component(Vector a, int axis) {
    if (axis == 0) return a.x;
    return axis == 1 ? a.y : a.z;
}

FUNCTION Vector either(mask condition, Vector a, Vector b) {
    return vector_of(condition ? a.x : b.x, condition ? a.y : b.y, condition ? a.z : b.z);
}

FUNCTION Vector plus(Vector a, Vector b) { return vector_of(a.x + b.x, a.y + b.y, a.z + b.z); }
FUNCTION Vector minus(Vector a, Vector b) { return vector_of(a.x - b.x, a.y - b.y, a.z - b.z); }
FUNCTION Vector times(real factor, Vector a) {
    return vector_of(factor * a.x, factor * a.y, factor * a.z);
}

/// a + factor b
FUNCTION Vector plus_times(Vector a, real factor, Vector b) {
    return vector_of(fma(factor, b.x, a.x), fma(factor, b.y, a.y), fma(factor, b.z, a.z));
}

FUNCTION real dot_product(Vector a, Vector b) { return fma(a.z, b.z, fma(a.y, b.y, a.x * b.x)); }

FUNCTION Vector cross_product(Vector a, Vector b) {
    return vector_of(fma(a.y, b.z, -(a.z * b.y)), fma(a.z, b.x, -(a.x * b.z)),
                     fma(a.x, b.y, -(a.y * b.x)));
}

#endif

// A core marches up a brick whose planes within reach stay in its second-level cache. It
// differentiates one field at a time for a run of vectors, which then share their addresses, and
// leaves the results in the first-level cache for the model.
#ifndef WHORL_STENCIL_KERNELS_MARCH_CPU_H
#define WHORL_STENCIL_KERNELS_MARCH_CPU_H

#include "stencil/kernels/update.h"

#define DECLARE_COPIES(name) LOCAL scalar* const name = nullptr

enum { RUN_LENGTH = RUN_VECTORS * LANES, CACHE_LINE = 64 / sizeof(scalar) };

/// A field's part of the run's first Point, from which those of the others follow.
FUNCTION real* entries_at(real* entries, int vector) {
    return entries + vector * (sizeof(Point) / sizeof(real));
}

/// Where the lines of a run's vectors begin.
struct Lines {
    const scalar* starts[2 * REACH + 1];
};

FUNCTION Lines lines_through(const scalar* centre, wide stride) {
    Lines lines;
    UNROLL for (int m = 0; m <= 2 * REACH; ++m) lines.starts[m] =
        opaque(centre + (m - REACH) * stride);
    return lines;
}

FUNCTION Line line_of(const Lines* lines, int vector) {
    Line line;
    UNROLL for (int m = 0; m <= 2 * REACH; ++m) line.at[m] =
        load(lines->starts[m] + vector * LANES);
    return line;
}

// Each pass is a function of its own, so that its addresses fit the registers.
template <int Wanted>
static void line_pass(const scalar* centre, wide stride, const Scales* scales, int axis,
                      real* __restrict entries) {
    const Lines lines = lines_through(centre, stride);
    UNROLL for (int v = 0; v < RUN_VECTORS; ++v) {
        Line line = line_of(&lines, v);
        UNROLL for (real& value : line.at) hold_in_register(value);
        differentiate(&line, scales, axis, Wanted, entries_at(entries, v));
    }
}

[[gnu::noinline]] static void mixed_pass(const scalar* centre, wide a, wide b, Coefficient scale,
                                         real* __restrict entry) {
    const Lines with_a = lines_through(centre, b + a);
    const Lines against_a = lines_through(centre, b - a);
    UNROLL for (int v = 0; v < RUN_VECTORS; ++v) {
        const Line f = line_of(&with_a, v);
        const Line g = line_of(&against_a, v);
        *entries_at(entry, v) = mixed_difference(&f, &g) * number(scale);
    }
}

/// The passes that a field needs.
struct Passes {
    decltype(&line_pass<0>) along[3];
    bool mixed[3];
};

FUNCTION Passes passes_for(const Model* model, int field) {
    constexpr decltype(&line_pass<0>) by_wanted[] = {line_pass<0>, line_pass<1>, line_pass<2>,
                                                     line_pass<3>, line_pass<4>, line_pass<5>,
                                                     line_pass<6>, line_pass<7>};
    Passes passes{};
    for (int axis = 0; axis < 3; ++axis) {
        passes.along[axis] = by_wanted[wanted_along(model, field, axis)];
        passes.mixed[axis] = needs(model, field, MIXED + axis);
    }
    return passes;
}

FUNCTION void differentiate_run(const Task* task, const Passes* passes, const scalar* centre,
                                real* entries) {
    UNROLL for (int v = 0; v < RUN_VECTORS; ++v) {
        entries_at(entries, v)[VALUE] = load(centre + v * LANES);
    }
    // Along x last: a load across two cache lines is slow to wait for them.
    UNROLL for (int axis = 2; axis >= 0; --axis) {
        if (axis == 1 && DIMENSIONS < 3) continue;
        passes->along[axis](centre, stride_of(task->layout, axis), task->scales, axis, entries);
    }
    const wide row = stride_of(task->layout, 1);
    const wide plane = stride_of(task->layout, 2);
    const Coefficient* scales = task->scales->mixed;
    if (passes->mixed[0]) mixed_pass(centre, row, plane, scales[0], entries + MIXED);
    if (passes->mixed[1]) mixed_pass(centre, 1, plane, scales[1], entries + MIXED + 1);
    if (passes->mixed[2]) mixed_pass(centre, 1, row, scales[2], entries + MIXED + 2);
}

/// What a row's runs bring into the cache, as distances from themselves. A core's own prefetcher
/// cannot follow so many short streams.
struct Lookahead {
    wide first, end;  ///< the row's share of the next plane to enter, halo included
    wide next_result;
};

FUNCTION Lookahead lookahead_of(const Task* task, int j) {
    const wide row = stride_of(task->layout, 1);
    const wide plane = stride_of(task->layout, 2);
    const int rows = task->brick.y1 - task->brick.y0;
    const int n = j - task->brick.y0;
    const wide corner = (REACH + 1) * plane - (n + ROW_REACH) * row;
    return {corner + n * (rows + 2 * ROW_REACH) / rows * row,
            corner + (n + 1) * (rows + 2 * ROW_REACH) / rows * row,
            n + 1 < rows ? row : plane - n * row};
}

FUNCTION void prefetch_run(const scalar* start) {
    UNROLL for (int n = 0; n < RUN_LENGTH; n += CACHE_LINE) prefetch(start + n);
}

FUNCTION void advance_run(const Task* task, const Passes* passes, Lookahead ahead, int i, int j,
                          int k, Maxima* maxima) {
    Point run[RUN_VECTORS];
    wide offset = offset_of(task->layout, 0, i, j, k);
    for (int field = 0; field < FIELD_COUNT; ++field) {
        if (!is_stored(task->model, field)) continue;
        for (wide way = ahead.first; way < ahead.end; way += stride_of(task->layout, 1))
            prefetch_run(task->from + offset + way);
        prefetch_run(task->to + offset + ahead.next_result);
        differentiate_run(task, passes + field, task->from + offset, run->of[field]);
        offset += task->layout.pitch;
    }
    for (int v = 0; v < RUN_VECTORS && i + v * LANES < task->brick.x1; ++v) {
        const int start = i + v * LANES;
        update(task, run + v, start, j, k, lanes_below(task->brick.x1 - start), maxima);
    }
}

FUNCTION void march(const Task* task, const scalar* /*copies*/, Maxima* maxima) {
    const Brick brick = task->brick;
    Passes passes[FIELD_COUNT];
    for (int field = 0; field < FIELD_COUNT; ++field)
        passes[field] = passes_for(task->model, field);
    for (int k = brick.z0; k < brick.z1; ++k) {
        for (int j = brick.y0; j < brick.y1; ++j) {
            const Lookahead ahead = lookahead_of(task, j);
            for (int i = brick.x0; i < brick.x1; i += RUN_LENGTH)
                advance_run(task, passes, ahead, i, j, k, maxima);
        }
    }
}

#endif

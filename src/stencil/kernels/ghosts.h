// Filling the ghosts of the slots from `first` to before `end`: the walls axis by axis, and then
// all periodic axes at once. Each pass covers the others' ghosts too, which fills edges and
// corners. A sheet is the ghosts of an axis that share their y (for z) or their z. A GPU's group
// takes one, and a CPU's several.
#include "grid/bricks.h"
#include "stencil/kernels/types.h"

#if LANES == 1
#define FOR_EACH_SHEET(number, count) const int number = group_id();
#else
#define FOR_EACH_SHEET(number, count)                                 \
    for (int number = (wide)(count)*group_id() / group_count(),       \
             last = (wide)(count) * (group_id() + 1) / group_count(); \
         (number) < last; ++(number))
#endif

FUNCTION int along_sheet(int axis) { return axis == 0 ? 1 : 0; }
FUNCTION int across_sheets(int axis) { return axis == 2 ? 1 : 2; }

/// Indexing the layout with a variable would move it out of a GPU's registers.
FUNCTION int points_along(VolumeLayout layout, int axis) {
    if (axis == 0) return layout.points[0];
    return axis == 1 ? layout.points[1] : layout.points[2];
}

FUNCTION int ghosts_along(VolumeLayout layout, int axis) {
    if (axis == 0) return layout.ghosts[0];
    return axis == 1 ? layout.ghosts[1] : layout.ghosts[2];
}

FUNCTION void apply_rule(GhostRule rule, GLOBAL scalar* wall, GLOBAL scalar* previous, wide inwards,
                         int layers, int pins) {
    if (rule.pins && pins) {
        // The next stage's memory is their difference, which the pinning must leave alone.
        if (previous) *previous -= *wall - SCALAR(rule.pinned);
        *wall = SCALAR(rule.pinned);
    }
    const scalar on_wall = *wall;
    const scalar mirror = SCALAR(SCALAR(rule.passing) * on_wall < 0 ? -1 : rule.of_mirror);
    for (int d = 1; d <= layers; ++d) {
        wall[-d * inwards] = mirror * wall[(d - rule.gap) * inwards] +
                             SCALAR(rule.of_wall) * on_wall +
                             SCALAR(rule.offset + d * rule.per_layer);
    }
}

/// `rules` go by slot, axis and side. `sides` has a bit for each that is a wall.
KERNEL void fill_walls(VolumeLayout layout, int sheets, int axis, int sides, int first, int end,
                       int pins, int remembers, GLOBAL const GhostRule* rules,
                       GLOBAL const StepClock* clock, GLOBAL Storage* state,
                       GLOBAL Storage* previous) {
    if (clock->halt != TICKING) return;
    const int margin = ghosts_along(layout, along_sheet(axis));
    const int length = points_along(layout, along_sheet(axis)) + 2 * margin;
    const wide inwards = stride_of(layout, axis);
    FOR_EACH_SHEET(number, sheets) {
        const wide sheet = (number - ghosts_along(layout, across_sheets(axis))) *
                           stride_of(layout, across_sheets(axis));
        for (int n = item_id(); n < 2 * (end - first) * length; n += GROUP_SIZE) {
            const int slot = first + n / length / 2;
            const int side = n / length % 2;
            if ((sides >> side & 1) == 0) continue;
            const wide wall = offset_of(layout, slot, 0, 0, 0) + sheet +
                              (n % length - margin) * stride_of(layout, along_sheet(axis)) +
                              side * (points_along(layout, axis) - 1) * inwards;
            apply_rule(rules[(slot * 3 + axis) * 2 + side], WRITABLE(state) + wall,
                       remembers ? WRITABLE(previous) + wall : 0, side == 0 ? inwards : -inwards,
                       ghosts_along(layout, axis), pins);
        }
    }
}

FUNCTION bool is_periodic(int periodic_axes, int axis) { return (periodic_axes >> axis & 1) != 0; }

/// From a place along an axis to the point whose value it takes.
FUNCTION wide way_round(VolumeLayout layout, int periodic_axes, int axis, int place) {
    const int points = points_along(layout, axis);
    if (!is_periodic(periodic_axes, axis) || (place >= 0 && place < points)) return 0;
    return (place < 0 ? points : -points) * stride_of(layout, axis);
}

/// The place along `axis` of a layer of ghosts; those below the grid are negative.
FUNCTION int depth_of(VolumeLayout layout, int axis, int layer) {
    return layer < 0 ? layer : points_along(layout, axis) + layer;
}

/// Loads several slots before it stores any, so that a GPU waits for them once.
FUNCTION void copy_slots(GLOBAL scalar* ghost, wide way, int count, int pitch) {
    enum { AT_ONCE = 8 };
    for (int done = 0; done < count; done += AT_ONCE) {
        scalar values[AT_ONCE];
        UNROLL for (int n = 0; n < AT_ONCE; ++n) {
            values[n] = done + n < count ? ghost[(done + n) * pitch + way] : 0;
        }
        UNROLL for (int n = 0; n < AT_ONCE; ++n) {
            if (done + n < count) ghost[(done + n) * pitch] = values[n];
        }
    }
}

/// On a CPU: copies the whole vectors of a row of ghosts, and returns how many points that was.
FUNCTION int copy_vectors(GLOBAL scalar* row, wide way, int count, VolumeLayout layout) {
    const int copied = layout.points[0] / LANES * LANES;
    for (int slot = 0; slot < count; ++slot, row += layout.pitch) {
        for (int i = 0; i < copied; i += LANES) store(row + i, load(row + i + way));
    }
    return copied;
}

/// On a CPU. Each row misses the cache, and only a loop this short lets many of them wait at once.
FUNCTION void wrap_rows(GLOBAL scalar* row, int rows, int slots, VolumeLayout layout) {
    const int nx = layout.points[0];
    for (int j = 0; j < rows; ++j, row += stride_of(layout, 1)) {
        for (GLOBAL scalar* at = row; at < row + slots * layout.pitch; at += layout.pitch) {
            scalar ends[2][ROW_MARGIN];
            UNROLL for (int n = 0; n < ROW_MARGIN; ++n) ends[0][n] = at[n];
            UNROLL for (int n = 0; n < ROW_MARGIN; ++n) ends[1][n] = at[nx - ROW_MARGIN + n];
            UNROLL for (int n = 0; n < ROW_MARGIN; ++n) at[nx + n] = ends[0][n];
            UNROLL for (int n = 0; n < ROW_MARGIN; ++n) at[n - ROW_MARGIN] = ends[1][n];
        }
    }
}

FUNCTION void wrap_sheet(VolumeLayout layout, int periodic_axes, int first, int end, int number,
                         GLOBAL Storage* state) {
    const int axis = number % 3;
    const int along = along_sheet(axis);
    const int across = across_sheets(axis);
    const int sheet = number / 3 - ghosts_along(layout, across);
    const wide sheet_way = way_round(layout, periodic_axes, across, sheet);
    // A ghost of several periodic axes belongs to the last of them.
    if (!is_periodic(periodic_axes, axis) ||
        sheet >= points_along(layout, across) + ghosts_along(layout, across) ||
        (across > axis && sheet_way != 0)) {
        return;
    }
    // Along x four layers make whole sectors, which a GPU writes without reading them.
    const int layers = axis == 0 ? ROW_MARGIN : ghosts_along(layout, axis);
    GLOBAL scalar* const origin =
        WRITABLE(state) + offset_of(layout, first, 0, 0, 0) + sheet * stride_of(layout, across);
    if (LANES > 1 && axis == 0) {
        const int beyond = is_periodic(periodic_axes, 1) ? 0 : layout.ghosts[1];
        wrap_rows(origin - beyond * stride_of(layout, 1), layout.points[1] + 2 * beyond,
                  end - first, layout);
        return;
    }
    int copied = 0;
    if (LANES > 1) {
        for (int layer = -layers; layer < layers; ++layer) {
            const int depth = depth_of(layout, axis, layer);
            copied = copy_vectors(origin + depth * stride_of(layout, axis),
                                  sheet_way + way_round(layout, periodic_axes, axis, depth),
                                  end - first, layout);
        }
    }
    const int margin = ghosts_along(layout, along);
    const int length = points_along(layout, along) + 2 * margin - copied;
    for (int n = item_id(); n < 2 * layers * length; n += GROUP_SIZE) {
        const int left = (axis == 0 ? n / (2 * ROW_MARGIN) : n % length) - margin;
        const int place = left < 0 ? left : left + copied;
        const int depth =
            depth_of(layout, axis, (axis == 0 ? n % (2 * ROW_MARGIN) : n / length) - layers);
        const wide place_way = way_round(layout, periodic_axes, along, place);
        if (along > axis && place_way != 0) continue;
        copy_slots(origin + place * stride_of(layout, along) + depth * stride_of(layout, axis),
                   sheet_way + place_way + way_round(layout, periodic_axes, axis, depth),
                   end - first, layout.pitch);
    }
}

/// There are three sheets for each place along the longer of y and z, one for each axis.
KERNEL void fill_periodic(VolumeLayout layout, int sheets, int periodic_axes, int first, int end,
                          GLOBAL const StepClock* clock, GLOBAL Storage* state) {
    if (clock->halt != TICKING) return;
    FOR_EACH_SHEET(number, sheets) wrap_sheet(layout, periodic_axes, first, end, number, state);
}

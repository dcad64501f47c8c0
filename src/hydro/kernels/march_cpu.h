// The march on a CPU. A turn is a series of short loops across the strip; a new loop begins
// wherever a stage needs its neighbours in x.
#ifndef WHORL_HYDRO_KERNELS_MARCH_CPU_H
#define WHORL_HYDRO_KERNELS_MARCH_CPU_H

#include "hydro/kernels/peak.h"
#include "hydro/kernels/stored.h"
#include "hydro/kernels/window_cpu.h"

#include "hydro/kernels/stages.h"

enum {
    RING_ROWS = ring_rows(X_AXIS) > ring_rows(Y_AXIS) ? ring_rows(X_AXIS) : ring_rows(Y_AXIS),
    MARCH_SCRATCH = RING_ROWS * RING_PITCH + 2 * CACHE_LINE,
    COLUMN_HALO = LANES > MARCH_HALO ? LANES : MARCH_HALO,
    FETCH_LAG = -2,
    NO_PLANE = -1
};

/// Columns count from the strip's first output column.
struct Turn {
    Window window;
    double* output;  // the row that this turn finishes
    wide width;
    wide output_width;  // 0 until the first row is finished
};

FUNCTION Place row(Turn& turn, int lag) { return {&turn.window, lag}; }

FUNCTION void write_out(Turn& turn, int plane) {
    const wide column = turn.window.column;
    if (column < 0 || column >= turn.output_width) return;
    double* const target = turn.output + plane * turn.window.pitch + column;
    const real value = own(row(turn, OUTPUT_LAG), END + plane);
    if (column + LANES <= turn.output_width) {
        stream(target, value);
    } else {
        store_lanes(target, value, (int)(turn.output_width - column));
    }
}

/// Runs `stages` on every vector of the row. Memory is slow in bursts, so each loop carries a
/// share of the traffic: it fetches one plane of a coming row or writes one of the finished row.
template <class Stages>
FUNCTION void across(Turn& turn, int fetched, int written, Stages stages) {
    wide& column = turn.window.column;
    for (column = -COLUMN_HALO; column < turn.width + MARCH_HALO; column += LANES) {
        if (fetched != NO_PLANE) prefetch(state_address(&turn.window, fetched, FETCH_LAG));
        if (written != NO_PLANE) write_out(turn, written);
        stages();
    }
}

#define ACROSS(fetched, written, ...) \
    across(turn, fetched, written, [&]() __attribute__((always_inline)) __VA_ARGS__)

FUNCTION void lagrangian_step(Turn& turn, Pace pace, int first_axis) {
    ACROSS(NO_PLANE, NO_PLANE, { predict(row(turn, 0), pace); });
    ACROSS(XVEL, MASS, {
        accelerate(row(turn, 0), pace);
        flux_calc(row(turn, 1), pace, X_AXIS, first_axis);
    });
    ACROSS(YVEL, NO_PLANE, {
        flux_calc(row(turn, 0), pace, Y_AXIS, first_axis);
        correct(row(turn, 1), first_axis);
    });
}

FUNCTION void sweep_in_x(Turn& turn, Sweep x, int lag) {
    ACROSS(MASS, ENERGY, { cell_flux(row(turn, lag), x); });
    ACROSS(ENERGY, NO_PLANE, {
        cell_update(row(turn, lag), x);
        node_flux(row(turn, lag), x);
    });
    ACROSS(NO_PLANE, NO_PLANE, {
        node_update(row(turn, lag), x);
        if (x.after == END) ideal_gas(row(turn, lag));
    });
}

FUNCTION void sweep_in_y(Turn& turn, Sweep y) {
    ACROSS(VISCOSITY, XVEL, {
        cell_flux(row(turn, 2), y);
        cell_update(row(turn, 3), y);
        if (y.after == END) ideal_gas(row(turn, 3));
    });
    ACROSS(NO_PLANE, YVEL, {
        node_flux(row(turn, 3), y);
        node_update(row(turn, 3), y);
    });
}

FUNCTION Peak march(Grid grid, Pace pace, int first_axis, Rect tile, const double* from, double* to,
                    double* scratch) {
    // Stale bytes could be subnormal numbers, which some cores take a hundred cycles over.
    __builtin_memset(scratch, 0, sizeof(double) * MARCH_SCRATCH);
    Peak peak = no_peak();
    Turn turn{};
    turn.window.first_axis = first_axis;
    turn.window.pitch = grid.pitch;
    turn.width = tile.x1 - tile.x0;

    for (int front = tile.y0 - MARCH_HALO; front < tile.y1 + OUTPUT_LAG; ++front) {
        const int j = front - OUTPUT_LAG;
        turn_rings(&turn.window, scratch + 2 * CACHE_LINE, front);
        turn.window.state = from + stored_at(grid, STATE_PLANES, tile.x0, front);
        turn.output = to + stored_at(grid, STATE_PLANES, tile.x0, j);
        turn.output_width = j < tile.y0 ? 0 : turn.width;

        lagrangian_step(turn, pace, first_axis);
        if (first_axis == X_AXIS) {
            sweep_in_x(turn, first_sweep(X_AXIS), 1);
            sweep_in_y(turn, second_sweep(X_AXIS));
        } else {
            sweep_in_y(turn, first_sweep(Y_AXIS));
            sweep_in_x(turn, second_sweep(Y_AXIS), 3);
        }
        for (wide& column = turn.window.column = 0; column < turn.output_width; column += LANES) {
            find_viscosity(row(turn, OUTPUT_LAG), grid);
            const real rate = squared_rate(find_rates(row(turn, OUTPUT_LAG), grid));
            write_out(turn, VISCOSITY);
            raise_peak(&peak, rate, tile.x0 + (int)column, j, tile.x1);
        }
    }
    return peak;
}

#endif

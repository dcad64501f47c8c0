// The march on a GPU. A group takes a strip of the interior, an item a column of it.
#ifndef WHORL_HYDRO_KERNELS_MARCH_GPU_H
#define WHORL_HYDRO_KERNELS_MARCH_GPU_H

#include "hydro/kernels/peak.h"
#include "hydro/kernels/stored.h"
#include "hydro/kernels/window_gpu.h"

#include "hydro/kernels/stages.h"

enum { MARCH_SCRATCH = MARCH_SHARED(GROUP_SIZE) };

FUNCTION Place row(Window* window, int lag) {
    const Place here = {window, lag};
    return here;
}

// What each stage of a sweep needs from its neighbours in x.

FUNCTION void share_for_cell_flux(Place here, Sweep x) {
    share(here, x.before + DENSITY, 1);
    share(here, x.before + ENERGY, 1);
    share(here, x.before + PER_VOLUME, 1);
    share(here, x.before + PER_MASS, 1);
}

FUNCTION void share_for_cell_update_and_node_flux(Place here, Sweep x) {
    share(here, x.before + MASS_FLUX, 2);
    share(here, x.before + ENERGY_FLUX, 1);
    share(here, x.before + XVEL, 1);
    share(here, x.before + YVEL, 1);
    share(here, x.before + PER_NODE_MASS, 1);
}

FUNCTION void share_for_node_update(Place here, Sweep x) {
    share(here, x.after + MASS, 2);
    share(here, x.before + NODE_FLUX, 1);
    share(here, x.before + XMOMENTUM_FLUX, 1);
    share(here, x.before + YMOMENTUM_FLUX, 1);
}

FUNCTION void share_for_nodes(Window* window, Sweep y) {
    share(row(window, 2), y.before + MASS_FLUX, 2);
    share(row(window, 3), y.after + MASS, 2);
}

// Cells never wait for nodes, so one sweep's nodes share their barriers with the other's cells.

FUNCTION void remap_x_then_y(Window* window) {
    const Sweep x = first_sweep(X_AXIS);
    const Sweep y = second_sweep(X_AXIS);
    share_for_cell_flux(row(window, 1), x);
    sync_group();
    cell_flux(row(window, 1), x);
    share_for_cell_update_and_node_flux(row(window, 1), x);
    sync_group();
    cell_update(row(window, 1), x);
    node_flux(row(window, 1), x);
    cell_flux(row(window, 2), y);
    cell_update(row(window, 3), y);
    share_for_node_update(row(window, 1), x);
    share_for_nodes(window, y);
    sync_group();
    node_update(row(window, 1), x);
    node_flux(row(window, 3), y);
    node_update(row(window, 3), y);
}

FUNCTION void remap_y_then_x(Window* window) {
    const Sweep y = first_sweep(Y_AXIS);
    const Sweep x = second_sweep(Y_AXIS);
    cell_flux(row(window, 2), y);
    cell_update(row(window, 3), y);
    share_for_nodes(window, y);
    share_for_cell_flux(row(window, 3), x);
    sync_group();
    node_flux(row(window, 3), y);
    node_update(row(window, 3), y);
    cell_flux(row(window, 3), x);
    share_for_cell_update_and_node_flux(row(window, 3), x);
    sync_group();
    cell_update(row(window, 3), x);
    node_flux(row(window, 3), x);
    share_for_node_update(row(window, 3), x);
    sync_group();
    node_update(row(window, 3), x);
}

/// A row of cells with the nodes above it.
typedef struct {
    real mass, energy, viscosity, u, v, next_u, next_v;
} Intake;

FUNCTION Intake fetch(GLOBAL const double* cell, int pitch) {
    GLOBAL const double* node = cell + (wide)STATE_PLANES * pitch;
    const Intake intake = {cell[MASS * pitch],    cell[ENERGY * pitch], cell[VISCOSITY * pitch],
                           node[XVEL * pitch],    node[YVEL * pitch],   node[XVEL * pitch + 1],
                           node[YVEL * pitch + 1]};
    return intake;
}

FUNCTION void take_in(Window* window, Intake intake) {
    put(row(window, 0), START + MASS, intake.mass);
    put(row(window, 0), START + ENERGY, intake.energy);
    put(row(window, 0), START + VISCOSITY, intake.viscosity);
    put(row(window, -1), START + XVEL, intake.u);
    put(row(window, -1), START + YVEL, intake.v);
    UNROLL for (int axis = X_AXIS; axis <= Y_AXIS; ++axis) {
        window->next_velocity[axis][1] = window->next_velocity[axis][0];
        window->next_velocity[axis][0] = axis == X_AXIS ? intake.next_u : intake.next_v;
    }
}

typedef struct {
    GLOBAL const double* from;  // this item's cell in the row of `intake`
    GLOBAL double* to;          // its cell in the row to finish next
    int i, j;                   // of that cell
    Intake intake;              // fetched a turn before it is needed
    Peak peak;
} Column;

/// The first part of a turn. Its barrier serves the new row's predictor and the viscosity of the
/// row that the last turn remapped, which is then finished.
FUNCTION void open_turn(Window* window, int parity, Column* column, Rect tile, Grid grid,
                        Pace pace) {
    window->parity = parity;
    window->free_slot = 0;
    take_in(window, column->intake);
    predict(row(window, 0), pace);
    share(row(window, 0), START + STRESS, 2);
    share(row(window, 0), START + MASS, 2);
    share(row(window, OUTPUT_LAG - 1), END + XVEL, 2);
    share(row(window, OUTPUT_LAG - 1), END + YVEL, 2);
    share(row(window, OUTPUT_LAG), END + PRESSURE, 1);
    sync_group();

    const Place done = row(window, OUTPUT_LAG);
    find_viscosity(done, grid);
    const real rate = squared_rate(find_rates(done, grid));
    if (column->i >= tile.x0 && column->i < tile.x1 && column->j >= tile.y0 &&
        column->j < tile.y1) {
        UNROLL for (int plane = 0; plane < STATE_PLANES; ++plane) {
            column->to[plane * grid.pitch] = own(done, END + plane);
        }
        raise_peak(&column->peak, rate, column->i, column->j, tile.x1);
    }
}

FUNCTION void move_up(Column* column, int pitch) {
    const wide row_stride = (wide)STATE_PLANES * pitch;
    column->j += 1;
    column->to += row_stride;
    column->from += row_stride;
    // Four neighbours share a sector of the cache, so each can ask for another plane's.
    prefetch(column->from + PREFETCH_ROWS * row_stride + item_id() % 4 * pitch);
    prefetch(column->from + PREFETCH_ROWS * row_stride + 4 * pitch);
    column->intake = fetch(column->from, pitch);
}

FUNCTION void close_turn(Window* window, Column* column, Grid grid, Pace pace, int first_axis) {
    move_up(column, grid.pitch);
    const int x_flux = volume_flux(X_AXIS, first_axis);
    accelerate(row(window, 0), pace);
    flux_calc(row(window, 1), pace, X_AXIS, first_axis);
    share(row(window, 0), START + YDRIFT, 1);
    share(row(window, 1), x_flux, 1);
    if (first_axis == Y_AXIS) share_another(row(window, 3), x_flux);
    sync_group();
    flux_calc(row(window, 0), pace, Y_AXIS, first_axis);
    correct(row(window, 1), first_axis);
    if (first_axis == X_AXIS) {
        remap_x_then_y(window);
    } else {
        remap_y_then_x(window);
    }
    ideal_gas(row(window, 3));
}

FUNCTION Peak march(Grid grid, Pace pace, int first_axis, Rect tile, GLOBAL const double* from,
                    GLOBAL double* to, LOCAL double* scratch) {
    const int front = tile.y0 - MARCH_HALO;
    Column column;
    column.i = tile.x0 - MARCH_HALO + item_id();
    column.j = front - OUTPUT_LAG - 1;
    const int i = least(column.i, grid.stored.x1);
    column.from = from + stored_at(grid, STATE_PLANES, i, front);
    column.to = to + stored_at(grid, STATE_PLANES, i, column.j);
    column.intake = fetch(column.from, grid.pitch);
    column.peak = no_peak();

    Window window = {0};
    window.shared = scratch + REACH + item_id();
    take_in(&window, fetch(column.from - (wide)STATE_PLANES * grid.pitch, grid.pitch));

    // Two turns to a loop make the slots constants, and halve the moves between registers.
    open_turn(&window, 0, &column, tile, grid, pace);
    do {
        close_turn(&window, &column, grid, pace, first_axis);
        open_turn(&window, 1, &column, tile, grid, pace);
        close_turn(&window, &column, grid, pace, first_axis);
        open_turn(&window, 0, &column, tile, grid, pace);
    } while (column.j + 1 < tile.y1);
    column.peak.i = column.i;  // a constant, so the loop need not carry it
    return column.peak;
}

#endif

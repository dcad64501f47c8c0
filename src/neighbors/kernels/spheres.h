// A counting sort of spheres by level and cell, and then their lists of partners. Prefix sums go
// between the kernels.
#include "neighbors/kernels/nearest.h"
#include "neighbors/kernels/sphere_cells.h"

KERNEL void clear_cells(wide count, GLOBAL uint* sizes) {
    FOR_EACH_POINT (k, count) sizes[k] = 0;
}

KERNEL void count_cells(GLOBAL const SphereGrid* grid, wide count, GLOBAL const Quad* places,
                        GLOBAL uint* buckets, GLOBAL uint* ranks, GLOBAL uint* sizes) {
    FOR_EACH_POINT (i, count) buckets[i] = bucket_of_sphere(grid, places[i]);
    FOR_EACH_POINT (i, count) ranks[i] = fetch_add(sizes + buckets[i], 1U);
}

/// Turns the ranks within the buckets into places among all.
KERNEL void place_spheres(wide count, GLOBAL const uint* buckets, GLOBAL const uint* starts,
                          GLOBAL uint* ranks) {
    FOR_EACH_POINT (i, count) ranks[i] += starts[buckets[i]];
}

typedef struct {
    GLOBAL const SphereGrid* grid;
    GLOBAL const uint* starts;
    GLOBAL const Quad* places;
    GLOBAL const SphereTag* tags;
    GLOBAL const Exclusion* exclusions;
    int exclusion_count;
} Search;

/// Takes the first `room` partners, `stride` apart, and counts all.
typedef struct {
    GLOBAL uint* entries;
    uint stride, room, count;
} Found;

FUNCTION bool fits_side(GLOBAL const Exclusion* rule, int side, GLOBAL const SphereTag* tag) {
    return (tag->groups & rule->groups[side]) != 0 || tag->type == rule->type[side];
}

/// Whether sphere `i` has partners that it must leave out.
FUNCTION bool is_choosy(Search search, uint i) {
    for (int n = 0; n < search.exclusion_count; ++n) {
        GLOBAL const Exclusion* rule = search.exclusions + n;
        if (fits_side(rule, 0, search.tags + i) || fits_side(rule, 1, search.tags + i)) return true;
    }
    return false;
}

FUNCTION bool is_excluded(Search search, uint i, uint j) {
    for (int n = 0; n < search.exclusion_count; ++n) {
        GLOBAL const Exclusion* rule = search.exclusions + n;
        if ((fits_side(rule, 0, search.tags + i) && fits_side(rule, 1, search.tags + j)) ||
            (fits_side(rule, 1, search.tags + i) && fits_side(rule, 0, search.tags + j))) {
            return true;
        }
    }
    return false;
}

/// The sphere that searches, with the skin added to its radius.
typedef struct {
    uint index;
    bool is_choosy;
    Periods periods;
    Quads place;
} Seeker;

/// Among the spheres of buckets `first` to before `end`, a vector of them at a time.
FUNCTION void search_buckets(Search search, const Seeker* seeker, uint first, uint end,
                             Found* found) {
    const uint last = search.starts[end];
    for (uint j = search.starts[first]; j < last; j += LANES) {
        const Quads other = load_quads(search.places + j);
        const Vector offset = nearest_offset(seeker->periods, seeker->place.xyz, other.xyz);
        const real reach = seeker->place.w + other.w;
        uint near = lane_flags((dot_product(offset, offset) < reach * reach) &
                               lanes_below((int)(last - j)));
        for (; near != 0; near &= near - 1) {
            const uint partner = LANES == 1 ? j : j + lowest_one(near);
            if (partner == seeker->index) continue;
            if (seeker->is_choosy && is_excluded(search, seeker->index, partner)) continue;
            if (found->count < found->room) {
                found->entries[found->count * found->stride] = partner * ENTRY_UNIT;
            }
            ++found->count;
        }
    }
}

FUNCTION uint find_partners(Search search, uint i, Found found) {
    GLOBAL const SphereGrid* grid = search.grid;
    const Quad own = search.places[i];
    const Seeker seeker = {i, is_choosy(search, i), grid->periods,
                           quads_of(same_vector(own.x, own.y, own.z), splat(own.w + grid->skin))};
    for (int number = 0; number < grid->level_count; ++number) {
        GLOBAL const SphereLevel* level = grid->levels + number;
        const double reach = own.w + grid->skin + level->largest_radius;
        const CellRange run = cells_around(grid, level, own, reach, 0);
        const CellRange across = cells_around(grid, level, own, reach, 1);
        const CellRange along = cells_around(grid, level, own, reach, 2);
        const int end = least(run.first + run.count, level->cells[0]);
        const int folded = run.first + run.count - end;
        for (int c = 0; c < along.count; ++c) {
            for (int b = 0; b < across.count; ++b) {
                const uint row = first_bucket_of_row(level, cell_in(across, b, level->cells[1]),
                                                     cell_in(along, c, level->cells[2]));
                search_buckets(search, &seeker, row + run.first, row + end, &found);
                if (folded > 0) search_buckets(search, &seeker, row, row + folded, &found);
            }
        }
    }
    return found.count;
}

FUNCTION wide waiting_place(int slice_bits, wide i) {
    const wide in_slice = i & ((1 << slice_bits) - 1);
    return (i - in_slice) * WAITING_PARTNERS + in_slice;
}

/// For the padding too, and one beyond.
KERNEL void count_partners(GLOBAL const SphereGrid* grid, wide count, wide padded, int slice_bits,
                           GLOBAL const uint* starts, GLOBAL const Quad* places,
                           GLOBAL const SphereTag* tags, GLOBAL const Exclusion* exclusions,
                           int exclusion_count, GLOBAL Quad* scratch, GLOBAL uint* counts) {
    const Search search = {grid, starts, places, tags, exclusions, exclusion_count};
    FOR_EACH_POINT (i, padded + 1) {
        const Found found = {(GLOBAL uint*)scratch + waiting_place(slice_bits, i), 1U << slice_bits,
                             WAITING_PARTNERS, 0};
        counts[i] = i < count ? find_partners(search, (uint)i, found) : 0;
    }
}

/// The entries that each slice takes, and a zero beyond the last.
KERNEL void measure_slices(wide count, int slice_bits, GLOBAL const uint* counts,
                           GLOBAL uint* slices) {
    FOR_EACH_POINT (slice, count + 1) {
        uint longest = 0;
        for (int k = 0; slice < count && k < 1 << slice_bits; ++k) {
            const uint length = counts[(slice << slice_bits) + k];
            if (length > longest) longest = length;
        }
        slices[slice] = longest << slice_bits;
    }
}

/// Shell's sort, which for a short list is insertion.
FUNCTION void sort_by_id(GLOBAL const SphereTag* tags, GLOBAL uint* entries, uint stride,
                         uint count) {
    uint gap = 1;
    while (16 * gap < count) gap = 3 * gap + 1;
    for (; gap > 0; gap /= 3) {
        for (uint k = gap; k < count; ++k) {
            const uint entry = entries[k * stride];
            const uint id = tags[entry / ENTRY_UNIT].id;
            uint hole = k;
            for (; hole >= gap; hole -= gap) {
                const uint earlier = entries[(hole - gap) * stride];
                if (tags[earlier / ENTRY_UNIT].id < id) break;
                entries[hole * stride] = earlier;
            }
            entries[hole * stride] = entry;
        }
    }
}

KERNEL void list_partners(GLOBAL const SphereGrid* grid, wide count, wide padded, int slice_bits,
                          GLOBAL const uint* starts, GLOBAL const Quad* places,
                          GLOBAL const SphereTag* tags, GLOBAL const Exclusion* exclusions,
                          int exclusion_count, GLOBAL const Quad* scratch,
                          GLOBAL const uint* firsts, GLOBAL const uint* slices,
                          GLOBAL uint* entries) {
    const Search search = {grid, starts, places, tags, exclusions, exclusion_count};
    const uint stride = 1U << slice_bits;
    FOR_EACH_POINT (i, padded) {
        const uint length = firsts[i + 1] - firsts[i];
        const uint room = (slices[(i >> slice_bits) + 1] - slices[i >> slice_bits]) >> slice_bits;
        const Found found = {entries + list_start(slices, slice_bits, (uint)i), stride, length, 0};
        if (length > WAITING_PARTNERS) {
            find_partners(search, (uint)i, found);
        } else {
            GLOBAL const uint* waiting = (GLOBAL const uint*)scratch + waiting_place(slice_bits, i);
            for (uint k = 0; k < length; ++k) found.entries[k * stride] = waiting[k * stride];
        }
        sort_by_id(tags, found.entries, stride, length);
        for (uint k = length; k < room; ++k) found.entries[k * stride] = (uint)count * ENTRY_UNIT;
    }
}

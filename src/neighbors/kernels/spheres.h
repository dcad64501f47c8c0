// A counting sort of spheres by level and cell, and then their lists of partners. Prefix sums go
// between the kernels.
#include "neighbors/kernels/nearest.h"
#include "neighbors/kernels/sphere_cells.h"

KERNEL void clear_cells(wide count, GLOBAL uint* sizes) {
    FOR_EACH_POINT (k, count) sizes[k] = 0;
}

KERNEL void count_cells(GLOBAL const SphereGrid* grid, wide count, GLOBAL const Quad* places,
                        GLOBAL const SphereTag* tags, GLOBAL uint* buckets, GLOBAL uint* ranks,
                        GLOBAL uint* sizes) {
    FOR_EACH_POINT (i, count) buckets[i] = bucket_of_sphere(grid, places[i], tags + i);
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

/// Takes the first `room` partners, `stride` apart, and counts all. The search may end once there
/// are more than `enough`.
typedef struct {
    GLOBAL uint* entries;
    uint stride, room, enough, count;
} Found;

/// An item searches each `items`-th row of cells.
typedef struct {
    uint item, items;
} Share;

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

FUNCTION void take_partner(Search search, const Seeker* seeker, uint partner, Found* found) {
    if (seeker->is_choosy && is_excluded(search, seeker->index, partner)) return;
    if (found->count < found->room) {
        found->entries[found->count * found->stride] = partner * ENTRY_UNIT;
    }
    ++found->count;
}

/// A CPU notes the vectors that have near spheres, and takes those in one loop. It would mispredict
/// the end of a loop for each.
enum { MOST_NOTES = LANES == 1 ? 1 : 32 };
typedef struct {
    uint firsts[MOST_NOTES], flags[MOST_NOTES];
    int count;
} Notes;

FUNCTION void take_noted(Search search, const Seeker* seeker, Notes* notes, Found* found) {
    for (int n = 0; LANES > 1 && n < notes->count; n += notes->flags[n] == 0) {
        take_partner(search, seeker, notes->firsts[n] + lowest_one(notes->flags[n]), found);
        notes->flags[n] &= notes->flags[n] - 1;
    }
    notes->count = 0;
}

/// Among the spheres of buckets `first` to before `end`, a vector of them at a time.
FUNCTION void search_buckets(Search search, const Seeker* seeker, uint first, uint end,
                             Notes* notes, Found* found) {
    const uint last = search.starts[end];
    for (uint j = search.starts[first]; j < last; j += LANES) {
        const Quads other = load_quads(search.places + j);
        const Vector offset = nearest_offset(seeker->periods, seeker->place.xyz, other.xyz);
        const real reach = seeker->place.w + other.w;
        const uint itself = (uint)(seeker->index - j < LANES) << (seeker->index - j) % LANES;
        const uint near = ~itself & lane_flags((dot_product(offset, offset) < reach * reach) &
                                               lanes_below((int)(last - j)));
        if (LANES == 1) {
            if (near != 0) take_partner(search, seeker, j, found);
            continue;
        }
        notes->firsts[notes->count] = j;
        notes->flags[notes->count] = near;
        notes->count += near != 0;
        if (notes->count == MOST_NOTES) take_noted(search, seeker, notes, found);
    }
}

FUNCTION uint find_partners(Search search, uint i, Share share, Found found) {
    GLOBAL const SphereGrid* grid = search.grid;
    const Quad own = search.places[i];
    const Seeker seeker = {i, is_choosy(search, i), grid->periods,
                           quads_of(same_vector(own.x, own.y, own.z), splat(own.w + grid->skin))};
    const int levels = grid->level_count;
    const bool is_near_passive = grid->passive_buckets != 0 && !is_within(grid->core, own);
    uint turn = 0;
    Notes notes;
    notes.count = 0;
    for (int pass = 0; pass < (is_near_passive ? 2 * levels : levels); ++pass) {
        GLOBAL const SphereLevel* level = grid->levels + (pass < levels ? pass : pass - levels);
        const uint back = pass < levels ? 0 : grid->passive_buckets;
        const double reach = own.w + grid->skin + level->largest_radius;
        const CellRange run = cells_around(grid, level, own, reach, 0);
        const CellRange across = cells_around(grid, level, own, reach, 1);
        const CellRange along = cells_around(grid, level, own, reach, 2);
        const int end = least(run.first + run.count, level->cells[0]);
        const int folded = run.first + run.count - end;
        for (int c = 0; c < along.count; ++c) {
            for (int b = 0; b < across.count; ++b) {
                if (found.count > found.enough) return found.count;
                if (turn++ % share.items != share.item) continue;
                const uint row = first_bucket_of_row(level, cell_in(across, b, level->cells[1]),
                                                     cell_in(along, c, level->cells[2])) -
                                 back;
                search_buckets(search, &seeker, row + run.first, row + end, &notes, &found);
                if (folded > 0) search_buckets(search, &seeker, row, row + folded, &notes, &found);
            }
        }
    }
    take_noted(search, &seeker, &notes, &found);
    return found.count;
}

FUNCTION wide waiting_place(int slice_bits, wide i) {
    const wide in_slice = i & ((1 << slice_bits) - 1);
    return (i - in_slice) * WAITING_PARTNERS + in_slice;
}

#define SEARCH_PARAMETERS                                                                \
    GLOBAL const SphereGrid *grid, GLOBAL const uint *starts, GLOBAL const Quad *places, \
        GLOBAL const SphereTag *tags, GLOBAL const Exclusion *exclusions, int exclusion_count
#define SEARCH \
    { grid, starts, places, tags, exclusions, exclusion_count }

/// For the padding too, and one beyond. The crowded are only collected.
KERNEL void count_partners(SEARCH_PARAMETERS, wide count, wide padded, int slice_bits,
                           GLOBAL Quad* scratch, GLOBAL uint* counts, GLOBAL uint* crowded,
                           GLOBAL uint* crowded_count) {
    const Search search = SEARCH;
    const Share alone = {0, 1};
    FOR_EACH_POINT (i, padded + 1) {
        const Found found = {(GLOBAL uint*)scratch + waiting_place(slice_bits, i), 1U << slice_bits,
                             WAITING_PARTNERS, UNCROWDED_PARTNERS, 0};
        const bool seeks = i < count && (tags[i].id & PASSIVE_SPHERE) == 0;
        const uint length = seeks ? find_partners(search, (uint)i, alone, found) : 0;
        if (length > UNCROWDED_PARTNERS) crowded[fetch_add(crowded_count, 1U)] = (uint)i;
        counts[i] = length;
    }
}

/// The group's items count the partners of a sphere into `total`. Returns where the item's begin.
FUNCTION uint count_together(Search search, uint i, LOCAL uint* total) {
    const Share share = {(uint)item_id(), GROUP_SIZE};
    const Found none = {0, 0, 0, ~0U, 0};  // NOLINT(modernize-use-nullptr): OpenCL C has none
    if (item_id() == 0) *total = 0;
    sync_group();
    const uint first = fetch_add(total, find_partners(search, i, share, none));
    sync_group();
    return first;
}

/// A group for each.
KERNEL void count_crowded(SEARCH_PARAMETERS, GLOBAL const uint* crowded, GLOBAL uint* counts) {
    GROUP_ARRAY(uint, total, 1);
    const Search search = SEARCH;
    count_together(search, crowded[group_id()], total);
    if (item_id() == 0) counts[crowded[group_id()]] = total[0];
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

FUNCTION uint id_of(Search search, uint entry) {
    return search.tags[entry / ENTRY_UNIT].id & ~PASSIVE_SPHERE;
}

/// Of an uncrowded sphere. Each entry goes to the number of lower ids, which takes no branch.
FUNCTION void sort_by_counting(Search search, GLOBAL const uint* unsorted, Found found) {
    enum { AT_ONCE = LANES == 1 ? 4 : 2 * LANES };
    uint entries[UNCROWDED_PARTNERS];
    uint ids[(int)UNCROWDED_PARTNERS + AT_ONCE];
    for (uint k = 0; k < found.room; ++k) {
        entries[k] = unsorted[k * found.stride];
        ids[k] = id_of(search, entries[k]);
    }
    UNROLL for (int n = 0; n < AT_ONCE; ++n) ids[found.room + n] = ~0U;
    for (uint k = 0; k < found.room; ++k) {
        uint lower = 0;
        for (wide first = 0; first < found.room; first += AT_ONCE) {
            for (int n = 0; n < AT_ONCE; ++n) lower += ids[first + n] < ids[k];
        }
        found.entries[lower * found.stride] = entries[k];
    }
}

/// It fills up the lists of the crowded too.
KERNEL void list_partners(SEARCH_PARAMETERS, wide count, wide padded, int slice_bits,
                          GLOBAL const Quad* scratch, GLOBAL const uint* firsts,
                          GLOBAL const uint* slices, GLOBAL uint* entries) {
    const Search search = SEARCH;
    const Share alone = {0, 1};
    const uint stride = 1U << slice_bits;
    FOR_EACH_POINT (i, padded) {
        const uint length = firsts[i + 1] - firsts[i];
        const uint room = (slices[(i >> slice_bits) + 1] - slices[i >> slice_bits]) >> slice_bits;
        const Found found = {entries + list_start(slices, slice_bits, (uint)i), stride, length, ~0U,
                             0};
        for (uint k = length; k < room; ++k) found.entries[k * stride] = (uint)count * ENTRY_UNIT;
        if (length > UNCROWDED_PARTNERS) continue;
        GLOBAL const uint* waiting = (GLOBAL const uint*)scratch + waiting_place(slice_bits, i);
        if (length > WAITING_PARTNERS) find_partners(search, (uint)i, alone, found);
        sort_by_counting(search, length > WAITING_PARTNERS ? found.entries : waiting, found);
    }
}

/// The group puts each entry k in order with entry k ^ `flip`, if that comes later.
FUNCTION void order_pairs(Search search, Found found, uint flip) {
    sync_group_and_buffers();
    for (uint k = item_id(); k < found.room; k += GROUP_SIZE) {
        const uint later = k ^ flip;
        if (later < k || later >= found.room) continue;
        const uint a = found.entries[k * found.stride];
        const uint b = found.entries[later * found.stride];
        const bool are_in_order = id_of(search, a) < id_of(search, b);
        found.entries[k * found.stride] = are_in_order ? a : b;
        found.entries[later * found.stride] = are_in_order ? b : a;
    }
}

/// A group for each, which sorts with a bitonic network.
KERNEL void list_crowded(SEARCH_PARAMETERS, int slice_bits, GLOBAL const uint* crowded,
                         GLOBAL const uint* slices, GLOBAL uint* entries) {
    GROUP_ARRAY(uint, total, 1);
    const Search search = SEARCH;
    const uint i = crowded[group_id()];
    const uint first = count_together(search, i, total);
    const Found all = {entries + list_start(slices, slice_bits, i), 1U << slice_bits, total[0], ~0U,
                       0};
    const Share share = {(uint)item_id(), GROUP_SIZE};
    Found own = all;
    own.count = first;
    find_partners(search, i, share, own);
    for (uint sorted = 1; sorted < all.room; sorted *= 2) {
        order_pairs(search, all, 2 * sorted - 1);
        for (uint gap = sorted / 2; gap > 0; gap /= 2) order_pairs(search, all, gap);
    }
}

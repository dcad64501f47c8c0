// Friends-of-friends on a cell list, in the order of the kernels below.
//
// A crowded cell must not cost a test for each pair. So each bucket's points first gather in
// bunches, each around a head that is a friend of all its members. Heads are no friends of each
// other, which leaves room for only a few in a cell. A point then needs one friend in a bunch, and
// none in a bunch that it is joined to already.
//
// A bucket has as many seats for heads as it has points. `members` lists the sorted points bunch by
// bunch, with each bucket in its old place, and the forest is over the places in that list.
#include "components/kernels/forest.h"
#include "neighbors/kernels/walk.h"

/// From this size on, a look at a bunch as a whole is cheaper than one at each member.
enum { LARGE_BUNCH = 6 };

KERNEL void clear_bunches(wide count, GLOBAL uint* heads, GLOBAL uint* sizes,
                          GLOBAL uint* outermost) {
    FOR_EACH_POINT (k, count) {
        heads[k] = NO_VERTEX;
        sizes[k] = 0;
        outermost[k] = NO_VERTEX;
    }
}

FUNCTION bool is_within(const Walk* walk, Coordinates other, double link_squared) {
    return squared_length(offset_to(walk, other)) <= link_squared;
}

/// A point joins the first head that is its friend, or else takes the first free seat.
KERNEL void choose_heads(CellGrid grid, double link_squared, wide count, GLOBAL const uint* starts,
                         GLOBAL const Coordinates* positions, GLOBAL uint* heads,
                         GLOBAL uint* sizes, GLOBAL uint* seats, GLOBAL uint* ranks) {
    FOR_EACH_POINT (k, count) {
        const Walk here = walk_around(grid, positions[k]);
        uint seat = starts[bucket_of(grid, here.home)];
        for (;; ++seat) {
            uint head = glance(heads + seat);
            if (head == NO_VERTEX) head = compare_and_swap(heads + seat, NO_VERTEX, (uint)k);
            if (head == NO_VERTEX || is_within(&here, positions[head], link_squared)) break;
        }
        seats[k] = seat;
        ranks[k] = fetch_add(sizes + seat, 1U);
    }
}

/// Makes `point` the holder, if it lies farther along an axis in the direction `sign`.
FUNCTION void stretch(GLOBAL uint* holder, GLOBAL const Coordinates* positions, uint point,
                      int axis, double sign) {
    const double own = sign * positions[point].at[axis];
    for (uint seen = glance(holder); seen == NO_VERTEX || own > sign * positions[seen].at[axis];) {
        const uint expected = seen;
        seen = compare_and_swap(holder, expected, point);
        if (seen == expected) return;
    }
}

/// `begins` holds the prefix sums of the seats' sizes. A large bunch keeps its six outermost points
/// at the first six of its places.
KERNEL void list_members(wide count, GLOBAL const Coordinates* positions, GLOBAL const uint* begins,
                         GLOBAL const uint* seats, GLOBAL const uint* ranks, GLOBAL uint* members,
                         GLOBAL uint* ends, GLOBAL uint* parent, GLOBAL uint* outermost,
                         GLOBAL uint* first_rows) {
    FOR_EACH_POINT (k, count) {
        const uint begin = begins[seats[k]];
        const uint end = seats[k] + 1 < count ? begins[seats[k] + 1] : (uint)count;
        const uint place = begin + ranks[k];
        members[place] = (uint)k;
        ends[place] = end;
        parent[place] = begin;
        first_rows[place] = NO_VERTEX;
        if (end - begin < LARGE_BUNCH) continue;
        UNROLL for (int axis = 0; axis < 3; ++axis) {
            stretch(outermost + begin + axis, positions, (uint)k, axis, -1);
            stretch(outermost + begin + 3 + axis, positions, (uint)k, axis, 1);
        }
    }
}

/// Rounding keeps order, so no point in the box comes out nearer than the box.
FUNCTION bool box_is_within(const Walk* walk, GLOBAL const Coordinates* positions,
                            GLOBAL const uint* outermost, double link_squared) {
    Coordinates low;
    Coordinates high;
    UNROLL for (int axis = 0; axis < 3; ++axis) {
        low.at[axis] = positions[outermost[axis]].at[axis];
        high.at[axis] = positions[outermost[3 + axis]].at[axis];
    }
    Coordinates gap = offset_to(walk, low);
    high = offset_to(walk, high);
    UNROLL for (int axis = 0; axis < 3; ++axis) {
        if (gap.at[axis] < 0) gap.at[axis] = high.at[axis] < 0 ? high.at[axis] : 0;
    }
    return squared_length(gap) <= link_squared;
}

KERNEL void link_friends(CellGrid grid, double link_squared, wide count, GLOBAL const uint* starts,
                         GLOBAL const Coordinates* positions, GLOBAL const uint* members,
                         GLOBAL const uint* ends, GLOBAL const uint* outermost,
                         GLOBAL uint* parent) {
    FOR_EACH_POINT (own, count) {
        Walk walk = walk_ahead(grid, positions[members[own]], ends[own]);
        while (next_run(grid, starts, &walk)) {
            for (uint bunch = walk.first, end = 0; bunch < walk.end; bunch = end) {
                end = ends[bunch];
                if (end - bunch >= LARGE_BUNCH &&
                    (find_root(FIND_HALVE, parent, bunch) ==
                         find_root(FIND_HALVE, parent, (uint)own) ||
                     !box_is_within(&walk, positions, outermost + bunch, link_squared))) {
                    continue;
                }
                uint k = bunch;
                while (k < end && !is_within(&walk, positions[members[k]], link_squared)) ++k;
                if (k < end) unite(parent, (uint)own, bunch);
            }
        }
    }
}

KERNEL void find_first_rows(wide count, GLOBAL const uint* order, GLOBAL const uint* members,
                            GLOBAL uint* parent, GLOBAL uint* first_rows) {
    FOR_EACH_POINT (k, count) {
        GLOBAL uint* first = first_rows + flatten_vertex(parent, (uint)k);
        const uint row = order[members[k]];
        if (row < glance(first)) fetch_min(first, row);
    }
}

KERNEL void label_rows(wide count, GLOBAL const uint* order, GLOBAL const uint* members,
                       GLOBAL const uint* parent, GLOBAL const uint* first_rows,
                       GLOBAL uint* labels) {
    FOR_EACH_POINT (k, count) labels[order[members[k]]] = first_rows[parent[k]];
}

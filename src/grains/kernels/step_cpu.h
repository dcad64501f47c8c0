// A CPU's step. Few of the listed pairs touch, so vectors across grains would be mostly idle in the
// contact law. Such vectors only test the lists; the pairs that touch are queued, and go through
// the law in full vectors of their own. Each grain still adds up its loads in the order of its
// list.
//
// The loops are short, and no address in one depends on its arithmetic, so a core overlaps their
// iterations. As one loop, the law waits for its roots and divisions most of the time.

enum { BATCH_GRAINS = 128, QUEUE_LENGTH = 1536, STAGED_PAIRS = 64 };

/// How far ahead of the tests their data is fetched.
enum { GRAINS_AHEAD = 1024, ENTRIES_AHEAD = 512 };

/// A pair that touches. Offsets are in doubles from the start of a plane.
struct Queued {
    uint entry;
    uint own_offset;  ///< within the batch
};

struct Batch {
    alignas(64) Quad forces[BATCH_GRAINS];  ///< and virials
    alignas(64) Quad torques[BATCH_GRAINS];
    Queued queue[QUEUE_LENGTH + LANES];
    wide spring_offsets[QUEUE_LENGTH + LANES];  ///< of the same pairs
    uint first;
};

FUNCTION uint partner_offset(uint entry) {
    static_assert(ENTRY_UNIT * sizeof(double) == sizeof(Quad) && ENTRY_TOUCHES == 1);
    return entry & -ENTRY_UNIT;
}

FUNCTION void prefetch_slice(const Stepping* step, const Quad* state, wide i) {
    UNROLL for (wide plane = 0; plane < GRAIN_PLANES; ++plane) {
        UNROLL for (int n = 0; n < LANES; n += 2) prefetch(&state[plane * step->pitch + i + n].x);
    }
}

/// Where the tests have come to: a slice, and a row of it, which is the k-th entries of its lists.
struct Cursor {
    uint grain, depth;
};

/// Adds to a queue of `count` pairs, and returns its new length.
FUNCTION int test_rows(const Stepping* step, Arrays arrays, bool marks, Batch* batch, Cursor from,
                       uint rows, int count) {
    uint* row = arrays.entries + arrays.slices[from.grain / LANES] + from.depth * LANES;
    UNROLL for (int n = 0; n < LANES; n += 2) {
        prefetch(reinterpret_cast<const double*>(row + ENTRIES_AHEAD) + 4 * n);
    }
    prefetch_slice(step, arrays.now, from.grain + GRAINS_AHEAD);
    if (!step->streams) prefetch_slice(step, arrays.next, from.grain);

    const Quads own = load_quads(arrays.now + from.grain);
    bits own_offsets{};
    UNROLL for (int k = 0; k < LANES; ++k) own_offsets[k] = 4 * k;
    own_offsets = (own_offsets + 4 * (from.grain - batch->first)) << 32;
    bits springs = load_words(arrays.firsts + from.grain) + from.depth;
    springs += springs + springs;

    const auto test = [&](bool near_face) __attribute__((always_inline)) {
        for (; rows > 0; --rows, row += LANES, springs += 3) {
            const Quads other =
                gather_quads([&](int k) { return &arrays.now->x + partner_offset(row[k]); });
            const uint touches = lane_flags(are_touching(step, own, other, near_face));
            store_flagged(batch->queue + count, own_offsets | load_words(row), touches);
            store_flagged(batch->spring_offsets + count, springs, touches);
            count += __builtin_popcount(touches);
            if (marks) flip_lowest_bits(row, touches ^ lowest_bits(row));
        }
    };
    any_lane(is_near_face(step, own.xyz)) ? test(true) : test(false);
    return count;
}

/// Until the grains before `end` are done, or the queue might overflow. Returns its length, beyond
/// which the last pair is repeated to fill a vector.
FUNCTION int queue_contacts(const Stepping* step, Arrays arrays, bool marks, Batch* batch, uint end,
                            Cursor* cursor) {
    int count = 0;
    for (; cursor->grain < end; *cursor = {cursor->grain + LANES, 0}) {
        const uint* slice = arrays.slices + cursor->grain / LANES;
        const uint rows = (slice[1] - slice[0]) / LANES - cursor->depth;
        const uint room = (QUEUE_LENGTH - count) / LANES;
        count = test_rows(step, arrays, marks, batch, *cursor, rows < room ? rows : room, count);
        if (rows > room) {
            cursor->depth += room;
            break;
        }
    }
    for (int n = 0; count > 0 && n < LANES; ++n) {
        batch->queue[count + n] = batch->queue[count - 1];
        batch->spring_offsets[count + n] = batch->spring_offsets[count - 1];
    }
    return count;
}

template <class OffsetOf>
FUNCTION Grain gather_grain(const Stepping* step, const Quad* state, OffsetOf offset_of) {
    const auto plane = [&](wide number) {
        const double* values = &state[number * step->pitch].x;
        return gather_quads([&](int k) { return values + offset_of(k); });
    };
    return grain_of(plane(PLACE_PLANE), plane(MOTION_PLANE), plane(SPIN_PLANE));
}

FUNCTION Contact gather_contact(const Stepping* step, const Quad* state, uint first,
                                const Queued* queued) {
    return contact_of_pair(
        step, gather_grain(step, state + first, [&](int k) { return queued[k].own_offset; }),
        gather_grain(step, state, [&](int k) { return partner_offset(queued[k].entry); }));
}

/// Those of pairs that did not touch before are slack.
FUNCTION Vector gather_springs(const double* springs, const wide* offsets, const Queued* queued) {
    bits pairs;
    __builtin_memcpy(&pairs, queued, sizeof pairs);
    const Quads kept = gather_quads([&](int k) { return springs + offsets[k]; });
    return either((pairs & (wide)ENTRY_TOUCHES) != 0, kept.xyz, no_vector());
}

/// Up to STAGED_PAIRS of the queue's, from `first` on.
FUNCTION void add_contacts(const Stepping* step, Arrays arrays, bool commits, Batch* batch,
                           int first, int count) {
    constexpr int most = STAGED_PAIRS / LANES;
    const int vectors = (count + LANES - 1) / LANES;
    const Queued* queued = batch->queue + first;
    const wide* offsets = batch->spring_offsets + first;
    const bool has_springs = step->law.tangential == TANGENTIAL_SPRING;
    Contact contacts[most];
    Trial trials[most];
    PackedQuads forces[most];
    PackedQuads torques[most];
    PackedQuads springs[most];
    for (int n = 0; n < vectors; ++n) {
        contacts[n] = gather_contact(step, arrays.now, batch->first, queued + n * LANES);
    }
    for (int n = 0; n < vectors; ++n) {
        const Vector spring =
            has_springs ? gather_springs(arrays.springs, offsets + n * LANES, queued + n * LANES)
                        : no_vector();
        trials[n] = trial_forces(step->law, contacts[n], step->spring_dt, spring);
    }
    for (int n = 0; n < vectors; ++n) limit_friction(step->law, trials + n);
    for (int n = 0; n < vectors; ++n) {
        const Load on_grain = load_of(contacts[n], trials[n]);
        forces[n] =
            packed(quads_of(on_grain.force, commits ? real{} : virial_of(contacts[n], on_grain)));
        torques[n] = packed(quads_of(on_grain.torque, real{}));
        springs[n] = packed(quads_of(trials[n].stretch, real{}));
    }
    const auto nth = [](const PackedQuads* all, int n) -> const OneQuad& {
        return quad_at(reinterpret_cast<const double*>(all) + 4 * n);
    };
    for (int n = 0; n < count; ++n) {
        const uint own_offset = queued[n].own_offset;
        quad_at(&batch->forces->x + own_offset) += nth(forces, n);
        quad_at(&batch->torques->x + own_offset) += nth(torques, n);
        if (commits && has_springs) {
            __builtin_memcpy(arrays.springs + offsets[n], &nth(springs, n), 3 * sizeof(double));
        }
    }
}

FUNCTION void step_batch(const Stepping* step, Arrays arrays, Errand errand, uint first, uint end) {
    Batch batch;
    batch.first = first;
    for (uint n = 0; n < BATCH_GRAINS; ++n) batch.forces[n] = batch.torques[n] = Quad{};
    const bool marks = errand.commits && step->law.tangential == TANGENTIAL_SPRING;
    for (Cursor cursor = {first, 0}; cursor.grain < end;) {
        const int count = queue_contacts(step, arrays, marks, &batch, end, &cursor);
        for (int n = 0; marks && n < count; ++n) {
            __builtin_prefetch(arrays.springs + batch.spring_offsets[n]);
            __builtin_prefetch(arrays.springs + batch.spring_offsets[n] + 3);
        }
        for (int n = 0; n < count; n += STAGED_PAIRS) {
            add_contacts(step, arrays, errand.commits, &batch, n, least(count - n, STAGED_PAIRS));
        }
    }
    for (uint i = first; i < end; i += LANES) {
        const Quads force = load_quads(batch.forces + (i - first));
        const Load sum = {force.xyz, load_quads(batch.torques + (i - first)).xyz};
        update_grain(step, arrays, errand, i, load_grain(arrays.now, step->pitch, i), sum, force.w);
    }
}

FUNCTION bool is_in_part(const Stepping* step, Arrays arrays, int first, int end) {
    if (step->part == ALL_SLICES) return true;
    uint is_rim = 0;
    for (int i = first; i < end; i += SPHERE_PADDING) is_rim |= arrays.rim[i / SPHERE_PADDING];
    return is_rim == (uint)step->part;
}

enum { SHARED_DOUBLES = 1 };

FUNCTION void step_group(const Stepping* step, Arrays arrays, Errand errand, double* /*shared*/) {
    const int begin = (int)step->first + group_id() * step->tile;
    const int end = least(begin + step->tile, (int)step->count);
    for (int first = begin; first < end; first += BATCH_GRAINS) {
        const int after = least(first + BATCH_GRAINS, end);
        if (is_in_part(step, arrays, first, after)) step_batch(step, arrays, errand, first, after);
    }
}

// A CPU's step. Few of the listed pairs touch, so vectors across grains would be mostly idle in the
// contact law. Such vectors only test the lists; the pairs that touch are queued, and go through
// the law in full vectors of their own. Each grain still adds up its loads in the order of its
// list.
//
// The loops are short, and no address in one depends on its arithmetic, so a core overlaps their
// iterations. As one loop, the law waits for its roots and divisions most of the time.

/// A row is the k-th entries of a slice.
enum { BATCH_GRAINS = 128, BATCH_ROWS = 1536 / LANES, STAGED_VECTORS = 64 / LANES };

/// Offsets are in doubles from the start of a plane.
struct Queued {
    uint own_offset;  ///< within the batch
    uint entry;
    double* spring;
};

struct Row {
    uint first_grain;  ///< within the batch
    uint depth;        ///< k
};

struct Batch {
    alignas(64) Quad forces[BATCH_GRAINS];  ///< and virials
    alignas(64) Quad torques[BATCH_GRAINS];
    uint first;
    Row rows[BATCH_ROWS];
    /// For each row, a bit for each lane.
    alignas(8) uchar touches[BATCH_ROWS + 8], changes[BATCH_ROWS + 8];
    Queued queue[(BATCH_ROWS + 1) * LANES];
};

FUNCTION uint partner_offset(uint entry) {
    static_assert(ENTRY_UNIT * sizeof(double) == sizeof(Quad) && ENTRY_TOUCHES == 1);
    return entry & -ENTRY_UNIT;
}

/// Where the tests have come to: a slice, and an entry of it.
struct Cursor {
    uint grain, entry;
};

/// Until the batch has no more room for rows, or the grains before `end` are done.
FUNCTION int test_rows(const Stepping* step, Arrays arrays, Batch* batch, uint end,
                       Cursor* cursor) {
    const double* places = &arrays.now->x;
    const uint* row = arrays.entries + cursor->entry;
    int count = 0;
    for (; cursor->grain < end; cursor->grain += LANES) {
        const Quads own = load_quads(arrays.now + cursor->grain);
        const uint* slice = arrays.slices + cursor->grain / LANES;
        Row label = {cursor->grain - batch->first, (cursor->entry - slice[0]) / LANES};
        const int last = least(count + (int)((slice[1] - cursor->entry) / LANES), BATCH_ROWS);
        const auto test = [&](bool near_face) __attribute__((always_inline)) {
            for (; count < last; ++count, ++label.depth, row += LANES) {
                const Quads other =
                    gather_quads([&](int k) { return places + partner_offset(row[k]); });
                const uint touches = lane_flags(are_touching(step, own, other, near_face));
                batch->changes[count] = touches ^ lowest_bits(row);
                batch->touches[count] = touches;
                batch->rows[count] = label;
            }
        };
        any_lane(is_near_face(step, own.xyz)) ? test(true) : test(false);
        cursor->entry = row - arrays.entries;
        if (cursor->entry != slice[1]) break;
    }
    return count;
}

/// Calls `use` with the row and the lane of each bit that is set.
template <class Use>
FUNCTION void for_each_flag(uchar* flags, int rows, Use use) {
    __builtin_memset(flags + rows, 0, 8);
    for (uint first = 0; first < (uint)rows; first += 8) {
        uwide word = 0;
        __builtin_memcpy(&word, flags + first, 8);
        for (; word != 0; word &= word - 1) {
            const uint bit = __builtin_ctzll(word);
            use(first + bit / 8, bit % 8);
        }
    }
}

/// Of the rows that begin at `entries`. The last is repeated to fill a vector.
FUNCTION int queue_contacts(Arrays arrays, Batch* batch, const uint* entries, int rows) {
    const uint* firsts = arrays.firsts + batch->first;
    int count = 0;
    for_each_flag(batch->touches, rows, [&](uint row, uint lane) {
        const uint grain = batch->rows[row].first_grain + lane;
        double* spring = arrays.springs + 3 * (wide)(firsts[grain] + batch->rows[row].depth);
        __builtin_prefetch(spring);
        __builtin_prefetch(spring + 3);
        batch->queue[count++] = {4 * grain, entries[row * LANES + lane], spring};
    });
    for (int n = 0; count > 0 && n < LANES; ++n) batch->queue[count + n] = batch->queue[count - 1];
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

FUNCTION Vector gather_springs(const Queued* queued) {
    static const Quad slack{};
    const Quads springs = gather_quads([&](int k) {
        const double* const choices[2] = {&slack.x, queued[k].spring};
        return choices[queued[k].entry & ENTRY_TOUCHES];
    });
    return springs.xyz;
}

/// Up to STAGED_VECTORS of them.
FUNCTION void add_contacts(const Stepping* step, Arrays arrays, bool commits, Batch* batch,
                           const Queued* queued, int count) {
    const int vectors = (count + LANES - 1) / LANES;
    const bool has_springs = step->law.tangential == TANGENTIAL_SPRING;
    Contact contacts[STAGED_VECTORS];
    Trial trials[STAGED_VECTORS];
    PackedQuads forces[STAGED_VECTORS];
    PackedQuads torques[STAGED_VECTORS];
    PackedQuads springs[STAGED_VECTORS];
    for (int n = 0; n < vectors; ++n) {
        contacts[n] = gather_contact(step, arrays.now, batch->first, queued + n * LANES);
    }
    for (int n = 0; n < vectors; ++n) {
        trials[n] = trial_forces(step->law, contacts[n], step->spring_dt,
                                 gather_springs(queued + n * LANES));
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
        const Queued one = queued[n];
        quad_at(&batch->forces->x + one.own_offset) += nth(forces, n);
        quad_at(&batch->torques->x + one.own_offset) += nth(torques, n);
        if (commits && has_springs)
            __builtin_memcpy(one.spring, &nth(springs, n), 3 * sizeof(double));
    }
}

FUNCTION void step_batch(const Stepping* step, Arrays arrays, Errand errand, uint first, uint end) {
    Batch batch;
    batch.first = first;
    for (uint n = 0; n < end - first; ++n) batch.forces[n] = batch.torques[n] = Quad{};
    for (Cursor cursor = {first, arrays.slices[first / LANES]}; cursor.grain < end;) {
        uint* entries = arrays.entries + cursor.entry;
        const int rows = test_rows(step, arrays, &batch, end, &cursor);
        const int count = queue_contacts(arrays, &batch, entries, rows);
        if (errand.commits && step->law.tangential == TANGENTIAL_SPRING) {
            for_each_flag(batch.changes, rows, [&](uint row, uint lane) {
                entries[row * LANES + lane] ^= ENTRY_TOUCHES;
            });
        }
        for (int n = 0; n < count; n += STAGED_VECTORS * LANES) {
            add_contacts(step, arrays, errand.commits, &batch, batch.queue + n,
                         least(count - n, STAGED_VECTORS * LANES));
        }
    }
    for (uint i = first; i < end; i += LANES) {
        const Quads force = load_quads(batch.forces + (i - first));
        const Load sum = {force.xyz, load_quads(batch.torques + (i - first)).xyz};
        update_grain(step, arrays, errand, i, load_grain(arrays.now, step->pitch, i), sum, force.w);
    }
}

FUNCTION void step_group(const Stepping* step, Arrays arrays, Errand errand) {
    const int begin = group_id() * step->tile;
    const int end = least(begin + step->tile, (int)step->count);
    for (int first = begin; first < end; first += BATCH_GRAINS) {
        step_batch(step, arrays, errand, first, least(first + BATCH_GRAINS, end));
    }
}

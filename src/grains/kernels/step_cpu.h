// A CPU's step. Few of the listed pairs touch, so vectors across grains would be mostly idle in the
// contact law. Such vectors only test the lists; the pairs that touch are queued, and go through
// the law in full vectors of their own. Each grain still adds up its loads in the order of its
// list.

enum { BATCH_GRAINS = 128, QUEUE_LENGTH = 256 };

/// A queued contact has its entry in the low word, and above it its grain and its place in the
/// list.
enum { QUEUED_GRAIN_BIT = 32, QUEUED_PLACE_BIT = 40 };

struct Batch {
    alignas(64) Quad forces[BATCH_GRAINS];  ///< and virials
    alignas(64) Quad torques[BATCH_GRAINS];
    wide queue[QUEUE_LENGTH + 2 * LANES];
    uint first;
};

FUNCTION uint grain_in_batch(wide queued) { return queued >> QUEUED_GRAIN_BIT & 0xff; }

/// In doubles from the start of a plane.
FUNCTION uint partner_offset(uint entry) {
    static_assert(ENTRY_UNIT * sizeof(double) == sizeof(Quad));
    return entry & -ENTRY_UNIT;
}

template <class OffsetOf>
FUNCTION Grain gather_grain(const Stepping* step, const Quad* state, OffsetOf offset_of) {
    const auto plane = [&](wide number) {
        const double* values = &state[number * step->pitch].x;
        return gather_quads([&](int k) { return values + offset_of(k); });
    };
    return grain_of(plane(PLACE_PLANE), plane(MOTION_PLANE), plane(SPIN_PLANE));
}

/// The first `count` lanes of a vector of queued contacts. The others repeat one of them.
FUNCTION void add_contacts(const Stepping* step, Arrays arrays, bool commits, Batch* batch,
                           const wide* queued, double* const* kept, int count) {
    const Grain own = gather_grain(step, arrays.now + batch->first,
                                   [&](int k) { return 4 * grain_in_batch(queued[k]); });
    const Grain other =
        gather_grain(step, arrays.now, [&](int k) { return partner_offset((uint)queued[k]); });
    const bool has_springs = step->law.tangential == TANGENTIAL_SPRING;
    Vector spring = no_vector();
    if (has_springs) {
        const bits entries = as_bits(load(reinterpret_cast<const double*>(queued)));
        spring = either((entries & (wide)ENTRY_TOUCHES) != 0,
                        gather_quads([&](int k) { return kept[k]; }).xyz, spring);
    }
    const Contact contact = contact_of_pair(step, own, other);
    const Load on_grain = contact_load(step->law, contact, step->spring_dt, &spring);

    if (commits && has_springs) {
        const PackedQuads springs = packed(quads_of(spring, real{}));
        UNROLL for (int k = 0; k < LANES; ++k) {
            __builtin_memcpy(kept[k], &springs.quads[k], 3 * sizeof(double));
        }
    }
    const real virial = commits ? real{} : dot_product(contact.offset, on_grain.force);
    const PackedQuads forces = packed(quads_of(on_grain.force, virial));
    const PackedQuads torques = packed(quads_of(on_grain.torque, real{}));
    UNROLL for (int k = 0; k < LANES; ++k) {
        if (k == count) break;
        const uint grain = grain_in_batch(queued[k]);
        quad_at(&batch->forces[grain].x) += forces.quads[k];
        quad_at(&batch->torques[grain].x) += torques.quads[k];
    }
}

FUNCTION void empty_queue(const Stepping* step, Arrays arrays, bool commits, Batch* batch,
                          int count) {
    double* kept[QUEUE_LENGTH + 2 * LANES];
    const uint* firsts = arrays.firsts + batch->first;
    for (int n = 0; n < count; ++n) {
        const wide queued = batch->queue[n];
        kept[n] =
            arrays.springs + 3 * (firsts[grain_in_batch(queued)] + (queued >> QUEUED_PLACE_BIT));
        __builtin_prefetch(kept[n]);
        __builtin_prefetch(kept[n] + 3);
    }
    for (int n = count; count > 0 && n < count + LANES; ++n) {
        batch->queue[n] = batch->queue[count - 1];
        kept[n] = kept[count - 1];
    }
    for (int n = 0; n < count; n += LANES) {
        add_contacts(step, arrays, commits, batch, batch->queue + n, kept + n, count - n);
    }
}

/// Where the tests have come to: a slice, and an entry of it.
struct Cursor {
    uint grain, entry;
};

/// Goes on until the queue is full or the grains before `end` are done. Returns the queue's length.
FUNCTION int fill_queue(const Stepping* step, Arrays arrays, bool notes, Batch* batch, uint end,
                        Cursor* cursor) {
    const double* places = &arrays.now->x;
    int count = 0;
    uint at = cursor->entry;
    for (uint i = cursor->grain; i < end; i += LANES) {
        const Quads own = load_quads(arrays.now + i);
        const wide place = (at - arrays.slices[i / LANES]) / LANES;
        bits label = (lane_numbers() + (i - batch->first)) << (int)QUEUED_GRAIN_BIT |
                     place << QUEUED_PLACE_BIT;
        for (const uint last = arrays.slices[i / LANES + 1]; at < last; at += LANES) {
            if (count >= QUEUE_LENGTH) {
                *cursor = {i, at};
                return count;
            }
            uint* row = arrays.entries + at;
            const Quads other =
                gather_quads([&](int k) { return places + partner_offset(row[k]); });
            const uint touches = lane_flags(are_touching(step->periods, own, other));
            const bits entries = load_words(row);
            count += append_lanes(batch->queue + count, entries | label, touches);
            label += (wide)1 << QUEUED_PLACE_BIT;
            static_assert(ENTRY_TOUCHES == 1);
            uint changed = notes ? touches ^ lane_flags(entries << 63) : 0;
            for (; changed != 0; changed &= changed - 1) row[lowest_one(changed)] ^= ENTRY_TOUCHES;
        }
    }
    cursor->grain = end;
    return count;
}

FUNCTION void step_batch(const Stepping* step, Arrays arrays, Errand errand, uint first, uint end) {
    Batch batch;
    batch.first = first;
    for (uint n = 0; n < end - first; ++n) batch.forces[n] = batch.torques[n] = Quad{};
    const bool notes = errand.commits && step->law.tangential == TANGENTIAL_SPRING;
    for (Cursor cursor = {first, arrays.slices[first / LANES]}; cursor.grain < end;) {
        empty_queue(step, arrays, errand.commits, &batch,
                    fill_queue(step, arrays, notes, &batch, end, &cursor));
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

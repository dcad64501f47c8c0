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
    const wide numbers = numbers_kept(step);
    bits springs = (load_words(arrays.firsts + from.grain) + from.depth) * numbers;
    const bool clings = has_feature(step, JKR_LAWS);

    const auto test = [&](bool near_face) __attribute__((always_inline)) {
        for (; rows > 0; --rows, row += LANES, springs += numbers) {
            const Quads other =
                gather_quads([&](int k) { return &arrays.now->x + partner_offset(row[k]); });
            const uint touches = lane_flags(are_touching(step, own, other, near_face)) |
                                 (clings ? lowest_bits(row) : 0);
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

/// Up to STAGED_PAIRS pairs, and after them enough repeats to fill a vector.
struct Stage {
    uint first;  ///< grain of the batch
    const Queued* queued;
    const wide* spring_offsets;
    int count;
};

enum { STAGED_VECTORS = STAGED_PAIRS / LANES };

/// Pair by pair.
struct StagedLoads {
    PackedQuads forces[STAGED_VECTORS];  ///< and virials
    PackedQuads torques[STAGED_VECTORS];
};

FUNCTION OneQuad& nth(PackedQuads* all, int n) {
    return quad_at(reinterpret_cast<double*>(all) + 4 * n);
}

FUNCTION Contact gather_contact(const Stepping* step, const ContactLaw& law, const Quad* state,
                                uint first, const Queued* queued) {
    return contact_of_pair(
        step, law, gather_grain(step, state + first, [&](int k) { return queued[k].own_offset; }),
        gather_grain(step, state, [&](int k) { return partner_offset(queued[k].entry); }));
}

FUNCTION mask were_touching(const Queued* queued) {
    bits pairs;
    __builtin_memcpy(&pairs, queued, sizeof pairs);
    return (pairs & (wide)ENTRY_TOUCHES) != 0;
}

/// Of vector `n`. Pairs that did not touch before have none.
FUNCTION History gather_history(const Stepping* step, const double* springs, Stage stage, int n) {
    History history = no_history();
    const wide* offsets = stage.spring_offsets + n * LANES;
    UNROLL for (int triple = 0; triple < MOST_TRIPLES; ++triple) {
        if (!has_triple(step->triples, triple)) continue;
        const Quads kept = gather_quads([&](int k) { return springs + offsets[k] + 3 * triple; });
        set_triple(&history, triple,
                   either(were_touching(stage.queued + n * LANES), kept.xyz, no_vector()));
    }
    return history;
}

/// The pairs in `flags` of vector `n` were queued only because they had touched.
FUNCTION void unmark(const Stepping* step, Arrays arrays, Stage stage, int n, uint flags) {
    for (; flags != 0; flags &= flags - 1) {
        const int pair = n * LANES + lowest_one(flags);
        const uint i = stage.first + stage.queued[pair].own_offset / 4;
        const wide depth = stage.spring_offsets[pair] / numbers_kept(step) - arrays.firsts[i];
        arrays.entries[list_start(arrays.slices, step->slice_bits, i) + depth * LANES] &= ~1U;
    }
}

/// Calls `conclude` with the number, the response and the new history of each vector.
template <class Conclude>
FUNCTION void respond_in_stages(const Stepping* step, const ContactLaw& law, const double* springs,
                                Stage stage, const Contact* contacts, Conclude conclude) {
    const int vectors = (stage.count + LANES - 1) / LANES;
    const double dt = step->spring_dt;
    if (!is_granular(law)) {
        Trial trials[STAGED_VECTORS];
        for (int n = 0; n < vectors; ++n) {
            trials[n] =
                trial_forces(law, contacts[n], dt, gather_history(step, springs, stage, n).stretch);
        }
        for (int n = 0; n < vectors; ++n) limit_friction(law, trials + n);
        for (int n = 0; n < vectors; ++n) {
            History history = no_history();
            const Response response = classic_response(trials[n], &history);
            conclude(n, response, history);
        }
        return;
    }
    Pressure pressures[STAGED_VECTORS];
    History histories[STAGED_VECTORS];
    Response responses[STAGED_VECTORS];
    for (int n = 0; n < vectors; ++n) pressures[n] = normal_part(law, contacts[n]);
    for (int n = 0; n < vectors; ++n) {
        histories[n] = gather_history(step, springs, stage, n);
        responses[n].pushing = pressures[n].pushing;
        responses[n].shear = sliding_part(law, contacts[n], pressures[n], dt, histories + n);
    }
    for (int n = 0; n < vectors; ++n) {
        responses[n].rolling = rolling_part(law, contacts[n], pressures[n], dt, histories + n);
        responses[n].twisting = twisting_part(law, contacts[n], pressures[n], dt, histories + n);
    }
    for (int n = 0; n < vectors; ++n) conclude(n, responses[n], histories[n]);
}

FUNCTION void find_loads(const Stepping* step, const ContactLaw& law, Arrays arrays, bool commits,
                         Stage stage, StagedLoads* loads) {
    Contact contacts[STAGED_VECTORS];
    PackedQuads kept[MOST_TRIPLES][STAGED_VECTORS];
    for (int n = 0; n * LANES < stage.count; ++n) {
        contacts[n] = gather_contact(step, law, arrays.now, stage.first, stage.queued + n * LANES);
    }
    const auto conclude = [&](int n, Response response, History history)
        __attribute__((always_inline)) {
        Load on_grain = load_of(law, contacts[n], response);
        if (has_feature(step, JKR_LAWS)) {
            const mask holds = is_held(law, contacts[n], were_touching(stage.queued + n * LANES));
            on_grain = either_load(holds, on_grain, {no_vector(), no_vector()});
            if (commits && step->triples > 0) unmark(step, arrays, stage, n, lane_flags(!holds));
        }
        loads->forces[n] =
            packed(quads_of(on_grain.force, commits ? real{} : virial_of(contacts[n], on_grain)));
        loads->torques[n] = packed(quads_of(on_grain.torque, real{}));
        UNROLL for (int triple = 0; triple < MOST_TRIPLES; ++triple) {
            if (!has_triple(step->triples, triple)) continue;
            kept[triple][n] = packed(quads_of(triple_of(history, triple), real{}));
        }
    };
    respond_in_stages(step, law, arrays.springs, stage, contacts, conclude);
    UNROLL for (int triple = 0; triple < MOST_TRIPLES; ++triple) {
        for (int n = 0; commits && has_triple(step->triples, triple) && n < stage.count; ++n) {
            __builtin_memcpy(arrays.springs + stage.spring_offsets[n] + 3 * triple,
                             &nth(kept[triple], n), 3 * sizeof(double));
        }
    }
}

/// The pairs of each law go through it together.
LARGE_FUNCTION void find_loads_by_law(const Stepping* step, Arrays arrays, bool commits,
                                      Stage stage, StagedLoads* loads) {
    static_assert(STAGED_PAIRS <= 64);
    const bool is_mixed = has_feature(step, LAWS_BY_TYPE);
    uint choices[STAGED_PAIRS] = {};
    for (int n = 0; is_mixed && n < stage.count; ++n) {
        choices[n] = choice_for_pair(step, arrays, stage.first + stage.queued[n].own_offset / 4,
                                     stage.queued[n].entry / ENTRY_UNIT);
    }
    for (uwide left = ~uwide{0} >> (64 - stage.count); left != 0;) {
        const uint choice = choices[__builtin_ctzll(left)];
        uwide same = 0;
        for (int n = 0; n < STAGED_PAIRS; ++n) same |= uwide{choices[n] == choice} << n;
        same &= left;
        left &= ~same;

        Queued queued[STAGED_PAIRS];
        wide offsets[STAGED_PAIRS];
        StagedLoads own;
        const Stage some = {stage.first, queued, offsets, __builtin_popcountll(same)};
        const bool is_all = some.count == stage.count;
        uwide rest = same;
        for (int n = 0; !is_all && (n < some.count || n % LANES != 0); ++n, rest &= rest - 1) {
            const int from = __builtin_ctzll(rest != 0 ? rest : same);
            queued[n] = stage.queued[from];
            offsets[n] = stage.spring_offsets[from];
        }
        find_loads(step, is_mixed ? arrays.laws[choice] : step->law, arrays, commits,
                   is_all ? stage : some, is_all ? loads : &own);
        for (int n = 0; !is_all && same != 0; ++n, same &= same - 1) {
            nth(loads->forces, __builtin_ctzll(same)) = nth(own.forces, n);
            nth(loads->torques, __builtin_ctzll(same)) = nth(own.torques, n);
        }
    }
}

/// Up to STAGED_PAIRS of the queue's, from `first` on.
FUNCTION void add_contacts(const Stepping* step, Arrays arrays, bool commits, Batch* batch,
                           int first, int count) {
    const Stage stage = {batch->first, batch->queue + first, batch->spring_offsets + first, count};
    StagedLoads loads;
    if (MAY_HAVE(LAWS_BY_TYPE)) {
        find_loads_by_law(step, arrays, commits, stage, &loads);
    } else {
        find_loads(step, step->law, arrays, commits, stage, &loads);
    }
    for (int n = 0; n < count; ++n) {
        const uint own_offset = stage.queued[n].own_offset;
        quad_at(&batch->forces->x + own_offset) += nth(loads.forces, n);
        quad_at(&batch->torques->x + own_offset) += nth(loads.torques, n);
    }
}

FUNCTION void step_batch(const Stepping* step, Arrays arrays, Errand errand, uint first, uint end) {
    Batch batch;
    batch.first = first;
    for (uint n = 0; n < BATCH_GRAINS; ++n) batch.forces[n] = batch.torques[n] = Quad{};
    const bool marks = errand.commits && step->triples > 0;
    for (Cursor cursor = {first, 0}; cursor.grain < end;) {
        const int count = queue_contacts(step, arrays, marks, &batch, end, &cursor);
        for (int n = 0; marks && n < count; ++n) {
            __builtin_prefetch(arrays.springs + batch.spring_offsets[n]);
            __builtin_prefetch(arrays.springs + batch.spring_offsets[n] + numbers_kept(step));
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

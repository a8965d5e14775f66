// Resamples the middle axis of outer x length x inner samples, by a table of taps.
//
// The lanes of a vector share their taps. They are neighbours along the inner axis or, where that
// is short, along the outer one.
//
// Defines: those of sample_lanes.cl
//          INNER    the inner extent if it is short, else 0
//          ALIGNED  1 if WIDTH divides a long inner extent
//          SPAN     vectors for each work-item: 1 on a GPU, a long run on a CPU
//          COUNT    an unsigned type that holds the size of either array
// Launch:  1-D, any group size; `items` work-items for each row of vectors
// Memory:  both arrays are dense and start their buffers; the tables are taps x `new_length`,
//          and a tap whose weight is 0 has a negative source, as one beyond a constant border has

typedef struct {
    global const int* sources;
    global const REAL* weights;
    uint entries;
    uint new_length;
    REAL fill;
} Table;

INLINE Reals load(global const IN* first, long step, int count) {
    if (INNER > 0 || !(ALIGNED || count == WIDTH)) {
        return load_some(first, step, count);
    }
    return ALIGNED ? load_aligned(first) : to_reals(JOIN(vload, WIDTH)(0, first));
}

INLINE void store(global OUT* first, long step, int count, Reals values) {
    if (ALIGNED) {
        store_aligned(first, values);
    } else if (INNER == 0 && count == WIDTH) {
        JOIN(vstore, WIDTH)(to_samples(values), 0, first);
    } else {
        store_some(first, step, count, values);
    }
}

// The value at `position` of `count` lines that start `step` apart, with samples `inner` apart.
INLINE Reals weigh(Table table, uint position, global const IN* lines, COUNT inner, long step,
                   int count) {
    Reals total = 0;
    for (uint tap = position; tap < table.entries; tap += table.new_length) {
        const int source = table.sources[tap];
        const Reals samples = load(lines + (COUNT)max(source, 0) * inner, step, count);
        const REAL weight = table.weights[tap];
        total += weight * (source < 0 ? (Reals)(weight != 0 ? table.fill : 0) : samples);
    }
    return total;
}

#if INNER > 0
INLINE void resample_lines(global OUT* out, global const IN* in, Table table, COUNT slot,
                           long length, int count) {
    store(out, table.new_length * INNER, count,
          weigh(table, slot / INNER, in + slot % INNER, INNER, length * INNER, count));
}
#endif

kernel void resample(global OUT* restrict out, global const IN* restrict in,
                     global const int* restrict sources, global const REAL* restrict weights,
                     uint entries, uint new_length, long outers, long length, long inner,
                     long items, REAL fill) {
    const Table table = {sources, weights, entries, new_length, fill};
    const COUNT row = (COUNT)get_global_id(0) / (COUNT)items;
    const COUNT first_slot = ((COUNT)get_global_id(0) - row * (COUNT)items) * SPAN;
    const COUNT outer = INNER > 0 ? row * WIDTH : row / new_length;
    if (outer >= outers) {
        return;
    }
    in += outer * length * inner;
    for (COUNT slot = first_slot; slot < first_slot + SPAN; ++slot) {
#if INNER > 0
        if (slot >= new_length * INNER) {
            return;
        }
        global OUT* const first = out + outer * new_length * INNER + slot;
        // Two calls, so that the usual one is compiled without a test for each lane.
        if (outers - outer >= WIDTH) {
            resample_lines(first, in, table, slot, length, WIDTH);
        } else {
            resample_lines(first, in, table, slot, length, outers - outer);
        }
#else
        const long start = slot * WIDTH;
        if (start >= inner) {
            return;
        }
        const int count = min(inner - start, (long)WIDTH);
        store(out + row * inner + start, 1, count,
              weigh(table, row - outer * new_length, in + start, inner, 1, count));
#endif
    }
}

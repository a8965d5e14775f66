// Totals for each label, after bits.cl. A kernel supplies `add_run`, and calls `tally_labels`.
//
// A work-item adds up runs for as long as their label stays the same. It then hands its totals to
// its group's cache, or if another label has that slot, to the table. Only integer sums and maxima
// are taken, so the order does not matter.
//
// Defines: GROUP        the size of a work-group
//          SUMS, MAXES  the sums and the maxima for each label
//          MAX_BITS     32, or 64 if the device has such atomics
//          SLOTS        the labels in a cache
//          STEPS        the chunks of 16 pixels for each work-item
// Launch:  1-D; `pitch` work-items for each `pitch` * STEPS chunks
// Memory:  the labels start their buffer, and the table starts as zeros

#if MAX_BITS == 64
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
typedef ulong Max;
#define ATOMIC_MAX atom_max
#else
typedef uint Max;
#define ATOMIC_MAX atomic_max
#endif

typedef struct {
    ulong sums[SUMS];
    Max maxes[MAXES];
} Totals;

typedef struct {
    Totals totals[SLOTS];
    int labels[SLOTS];
} Cache;

typedef struct {
    global ulong* sums;
    global Max* maxes;
} Table;

typedef struct Source Source;

// Adds the pixels from `first` up to `end`, which have `label`.
void add_run(Totals* totals, const Source* source, int label, int first, int end);

// Adds in halves, since not every device has 64-bit atomics. Whoever wraps the low half carries.
#define ADD_ATOMICALLY(space, sums_there, maxes_there, totals)              \
    _Pragma("unroll") for (int k = 0; k < SUMS; ++k) {                      \
        space uint* const halves = (space uint*)((sums_there) + k);         \
        const uint low = (totals)->sums[k];                                 \
        const uint carry = low != 0 && atomic_add(halves, low) + low < low; \
        const uint high = ((totals)->sums[k] >> 32) + carry;                \
        if (high != 0) {                                                    \
            atomic_add(halves + 1, high);                                   \
        }                                                                   \
    }                                                                       \
    _Pragma("unroll") for (int k = 0; k < MAXES; ++k) {                     \
        if ((totals)->maxes[k] != 0) {                                      \
            ATOMIC_MAX((maxes_there) + k, (totals)->maxes[k]);              \
        }                                                                   \
    }

void add_to_table(Table table, int label, const Totals* totals) {
    const size_t row = label - 1;
    ADD_ATOMICALLY(global, table.sums + row * SUMS, table.maxes + row * MAXES, totals)
}

void hand_over(Table table, local Cache* cache, int label, const Totals* totals) {
    const uint slot = (uint)label % SLOTS;
    local Totals* const cached = cache->totals + slot;
#if GROUP == 1
    if (cache->labels[slot] == label) {
        for (int k = 0; k < SUMS; ++k) {
            cached->sums[k] += totals->sums[k];
        }
        for (int k = 0; k < MAXES; ++k) {
            cached->maxes[k] = max(cached->maxes[k], totals->maxes[k]);
        }
        return;
    }
    // Alone, a work-item can evict the label before.
    if (cache->labels[slot] != 0) {
        const Totals evicted = *cached;
        add_to_table(table, cache->labels[slot], &evicted);
    }
    cache->labels[slot] = label;
    *cached = *totals;
#else
    const int owner = atomic_cmpxchg(cache->labels + slot, 0, label);
    if (owner == 0 || owner == label) {
        ADD_ATOMICALLY(local, cached->sums, cached->maxes, totals)
    } else {
        add_to_table(table, label, totals);
    }
#endif
}

// A bit for the last pixel of each run in the chunk from `first`.
uint run_ends(global const int* labels, int first, int size) {
    if (first + 16 > size) {
        return ~bits_from(size - first);
    }
    const int16 chunk = *(global const int16*)(labels + first);
    const int16 bits = (chunk != chunk.s123456789abcdeff) &
                       (int16)1 << (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    const int8 halves = bits.lo | bits.hi;
    const int4 quarters = halves.lo | halves.hi;
    return quarters.x | quarters.y | quarters.z | quarters.w | 1 << 15;
}

// A work-item's chunks are `pitch` apart. On a GPU that is about a row, so it walks down an object.
void tally_labels(Table table, local Cache* cache, const Source* source, global const int* labels,
                  int size, uint pitch) {
    const Totals nothing = {{0}, {0}};
    for (int slot = get_local_id(0); slot < SLOTS; slot += GROUP) {
        cache->totals[slot] = nothing;
        cache->labels[slot] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint item = get_global_id(0);
    const uint chunks = (size + 15) / 16;
    uint chunk = item + item / pitch * pitch * (STEPS - 1);
    Totals totals = nothing;
    int current = 0;
    for (int step = 0; step < STEPS && chunk < chunks; ++step, chunk += pitch) {
        int first = 16 * chunk;
        for (uint ends = run_ends(labels, first, size); ends != 0; ends &= ends - 1) {
            const int end = 16 * chunk + lowest_bit(ends) + 1;
            const int label = labels[first];
            if (label != 0) {
                if (label != current && current != 0) {
                    hand_over(table, cache, current, &totals);
                    totals = nothing;
                }
                current = label;
                add_run(&totals, source, label, first, end);
            }
            first = end;
        }
    }
    if (current != 0) {
        hand_over(table, cache, current, &totals);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int slot = get_local_id(0); slot < SLOTS; slot += GROUP) {
        if (cache->labels[slot] != 0) {
            totals = cache->totals[slot];
            add_to_table(table, cache->labels[slot], &totals);
        }
    }
}

// Fills an array from the Philox stream of `key`, from block `first` on.
//
// Defines: T                the element type
//          DISTRIBUTION     `uniform` or `normal` of distributions.cl; undefined for integers
//          BLOCKS_PER_ITEM
//          ON_CPU           1 or 0
// Needs:   philox.cl and distributions.cl
// Launch:  1-D, any group size; at least one item, and together they cover every block
// Memory:  writes `count` elements

// Visits this item's blocks below `blocks`. On a CPU they are a run, which the compiler turns into
// vectors. On a GPU, neighbouring items take neighbouring blocks.
#if ON_CPU
#pragma clang diagnostic ignored "-Wpass-failed"
#define FOR_EACH(block, blocks)                                    \
    const ulong start = (ulong)get_global_id(0) * BLOCKS_PER_ITEM; \
    const ulong end = min(start + BLOCKS_PER_ITEM, blocks);        \
    _Pragma("clang loop vectorize_width(16)") for (ulong block = start; block < end; ++block)
#else
#define FOR_EACH(block, blocks)                                     \
    const ulong share = (ulong)get_local_size(0) * BLOCKS_PER_ITEM; \
    const ulong start = get_group_id(0) * share;                    \
    const ulong end = min(start + share, blocks);                   \
    for (ulong block = start + get_local_id(0); block < end; block += get_local_size(0))
#endif

#ifdef DISTRIBUTION

#define PER_BLOCK (16 / sizeof(T))

HELPER void draw(ulong key, ulong counter, T* values) {
    uint words[4];
    philox(key, counter, words);
    DISTRIBUTION(words, values);
}

// A GPU needs one wide store. On a CPU, a vector type would keep the loop from being vectorised.
HELPER void store_block(global T* out, ulong block, const T* values) {
#if ON_CPU
#pragma unroll
    for (size_t i = 0; i < PER_BLOCK; ++i) {
        out[block * PER_BLOCK + i] = values[i];
    }
#else
    union {
        T values[PER_BLOCK];
        uint4 whole;
    } gathered;
#pragma unroll
    for (size_t i = 0; i < PER_BLOCK; ++i) {
        gathered.values[i] = values[i];
    }
    ((global uint4*)out)[block] = gathered.whole;
#endif
}

kernel void random_reals(global T* out, ulong count, ulong key, ulong first) {
    const ulong whole_blocks = count / PER_BLOCK;
    FOR_EACH(block, whole_blocks) {
        T values[PER_BLOCK];
        draw(key, first + block, values);
        store_block(out, block, values);
    }
    if (get_global_id(0) == 0) {
        T values[PER_BLOCK];
        draw(key, first + whole_blocks, values);
#pragma unroll
        for (size_t i = 0; i < PER_BLOCK; ++i) {
            if (i < count % PER_BLOCK) {
                out[whole_blocks * PER_BLOCK + i] = values[i];
            }
        }
    }
}

#else

// One block for each element. T is unsigned, so that the conversion wraps.
kernel void random_integers(global T* out, ulong count, ulong key, ulong first, ulong low,
                            ulong choices) {
    FOR_EACH(block, count) {
        uint words[4];
        philox(key, first + block, words);
        out[block] = (T)(low + below(words, choices));
    }
}

#endif

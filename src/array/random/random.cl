// Fills an array from the Philox stream of `key`, from block `first` on.
//
// Defines: T                the element type
//          DISTRIBUTION     `uniform` or `normal` of distributions.cl; undefined for integers
//          BLOCKS_PER_ITEM
// Launch:  1-D, any group size; the items together cover every block
// Memory:  writes `count` elements

// Philox 4x32 with 10 rounds (Salmon, Moraes, Dror and Shaw, 2011), as Random123 has it.
static void philox(ulong key, ulong counter, uint* words) {
    uint4 state = (uint4)((uint)counter, (uint)(counter >> 32), 0, 0);
    uint2 round_key = (uint2)((uint)key, (uint)(key >> 32));
#pragma unroll
    for (int round = 0; round < 10; ++round) {
        const ulong left = (ulong)state.x * 0xD2511F53U;
        const ulong right = (ulong)state.z * 0xCD9E8D57U;
        state = (uint4)((uint)(right >> 32) ^ state.y ^ round_key.x, (uint)right,
                        (uint)(left >> 32) ^ state.w ^ round_key.y, (uint)left);
        round_key += (uint2)(0x9E3779B9U, 0xBB67AE85U);
    }
    words[0] = state.x;
    words[1] = state.y;
    words[2] = state.z;
    words[3] = state.w;
}

// Neighbouring items take neighbouring blocks.
static ulong block_of_item(int step) {
    return ((ulong)get_group_id(0) * BLOCKS_PER_ITEM + step) * get_local_size(0) + get_local_id(0);
}

#ifdef DISTRIBUTION

#define PER_BLOCK (16 / sizeof(T))

kernel void random_reals(global T* out, ulong count, ulong key, ulong first) {
    for (int step = 0; step < BLOCKS_PER_ITEM; ++step) {
        const ulong block = block_of_item(step);
        uint words[4];
        philox(key, first + block, words);
        union {
            T values[PER_BLOCK];
            uint4 whole;
        } drawn;
        DISTRIBUTION(words, drawn.values);

        const ulong start = block * PER_BLOCK;
        if (start + PER_BLOCK <= count) {
            ((global uint4*)out)[block] = drawn.whole;
        } else {
#pragma unroll
            for (size_t i = 0; i < PER_BLOCK; ++i) {
                if (start + i < count) {
                    out[start + i] = drawn.values[i];
                }
            }
        }
    }
}

#else

// One block for each element. T is unsigned, so that the conversion wraps.
kernel void random_integers(global T* out, ulong count, ulong key, ulong first, ulong low,
                            ulong choices) {
    for (int step = 0; step < BLOCKS_PER_ITEM; ++step) {
        const ulong block = block_of_item(step);
        if (block < count) {
            uint words[4];
            philox(key, first + block, words);
            out[block] = (T)(low + below(words, choices));
        }
    }
}

#endif

// How the work-groups that share a factorisation pass numbers to each other, once for each column.
//
// A kernel runs the steps from `first_step` to before `end_step`. In each, a group reads what all
// the groups posted in the step before, and posts in turn. On NVIDIA's GPUs one launch runs every
// step, and a reader tries again until its letters have come. That needs no fence, because each 64
// bits of a letter hold the number of their step. Elsewhere each step is a launch of its own.
//
// Two sets of boxes take turns. No letter is overwritten before it is read, provided that a group
// posts only after it has read a letter from each of the others.
//
// Defines: GROUP  the group size, a multiple of 32
// Needs:   field.cl
// Memory:  the boxes start as zeros, and tags count from 1

typedef ulong2 Letter;

INLINE void post_word(volatile global Letter* box, uint tag, ulong word) {
    *box = (Letter)(upsample(tag, (uint)word), upsample(tag, (uint)(word >> 32)));
}

// Sets `missing` if the letter has not come, so that several can be on their way at once.
INLINE ulong read_word(volatile global Letter* box, uint tag, bool* missing) {
    const Letter letter = *box;
    if (USES_PTX) {
        *missing |= (letter.x >> 32 != tag) | (letter.y >> 32 != tag);
    }
    return upsample((uint)letter.y, (uint)letter.x);
}

// An element takes PARTS boxes.
INLINE void post(global Letter* boxes, int index, uint tag, T value) {
    post_word(boxes + index * PARTS, tag, as_ulong(real_part(value)));
    if (IS_COMPLEX) {
        post_word(boxes + index * PARTS + 1, tag, as_ulong(imaginary_part(value)));
    }
}

INLINE T read_post(global Letter* boxes, int index, uint tag, bool* missing) {
    const double first = as_double(read_word(boxes + index * PARTS, tag, missing));
#if IS_COMPLEX
    return (T)(first, as_double(read_word(boxes + index * PARTS + 1, tag, missing)));
#else
    return first;
#endif
}

// A lone group needs no launch between its steps, on any device.
#define END_OF_STEP  \
    if (!USES_PTX) { \
        GROUP_FENCE; \
    }
#define GROUP_FENCE barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

// A warp is the work-items that can exchange values without a barrier.
#if USES_PTX
#define WARP 32

INLINE ulong swap_in_warp(ulong word, uint distance) {
    uint2 halves = as_uint2(word);
    uint low = halves.x;
    uint high = halves.y;
    __asm__ volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(low) : "r"(distance));
    __asm__ volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(high) : "r"(distance));
    return upsample(high, low);
}
#else
#define WARP 1

INLINE ulong swap_in_warp(ulong word, uint distance) {
    return word;
}
#endif

#define WARPS (GROUP / WARP)

INLINE ulong warp_maximum(ulong word) {
#pragma unroll
    for (uint distance = WARP / 2; distance > 0; distance /= 2) {
        word = max(word, swap_in_warp(word, distance));
    }
    return word;
}

INLINE double warp_sum(double value) {
#pragma unroll
    for (uint distance = WARP / 2; distance > 0; distance /= 2) {
        value += as_double(swap_in_warp(as_ulong(value), distance));
    }
    return value;
}

// Every work-item of the group calls these two, with a `room` that none is still reading.
INLINE ulong group_maximum(ulong word, local ulong room[WARPS]) {
    word = warp_maximum(word);
    if (get_local_id(0) % WARP == 0) {
        room[get_local_id(0) / WARP] = word;
    }
    GROUP_FENCE;
    for (int i = 0; i < WARPS; ++i) {
        word = max(word, room[i]);
    }
    return word;
}

INLINE double group_sum(double value, local double room[WARPS]) {
    value = warp_sum(value);
    if (get_local_id(0) % WARP == 0) {
        room[get_local_id(0) / WARP] = value;
    }
    GROUP_FENCE;
    double sum = 0;
    for (int i = 0; i < WARPS; ++i) {
        sum += room[i];
    }
    return sum;
}

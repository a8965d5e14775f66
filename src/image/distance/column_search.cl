// A later pass, along lines of `length` pixels that lie `stride` apart, after bits.cl.
//
// `search_samples` finds the answer at every BLOCK-th pixel of a line, from coarse to fine, and
// `search_blocks` then fills in the rest. A work-item takes LANES neighbouring lines, and searches
// all that any of them needs.
//
// Defines: BLOCK      the pixels between the finest samples
//          RADIX      the factor between the steps of one level of samples and the next
//          LANES      1, or 16 if the stride is at least that
//          SPAN       the tasks for each work-item
//          POSITIONS  1 for `search_blocks` to carry the sites' positions along
// Launch:  1-D, with enough work-items for `tasks`

#if LANES == 1
typedef int Ints;
typedef float Floats;
#define LOAD(place) (*(place))
#define STORE(value, place) (*(place) = (value))
#define ACROSS_LANES(name, T, pick) \
    T name(T value) {               \
        return value;               \
    }
#else
typedef int16 Ints;
typedef float16 Floats;
#define LOAD(place) vload16(0, place)
#define STORE(value, place) vstore16(value, 0, place)
#define ACROSS_LANES(name, T, pick)           \
    T name(T##16 v16) {                       \
        const T##8 v8 = pick(v16.lo, v16.hi); \
        const T##4 v4 = pick(v8.lo, v8.hi);   \
        const T##2 v2 = pick(v4.lo, v4.hi);   \
        return pick(v2.lo, v2.hi);            \
    }
#endif

// No value is NaN, and unlike fmin this is one instruction on a CPU.
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))

ACROSS_LANES(first_of, int, LESSER)
ACROSS_LANES(last_of, int, GREATER)
ACROSS_LANES(greatest_of, float, GREATER)

// The loads that a search has under way. Where the nearest site jumps, one work-item may have a
// whole line to search, and a GPU waits for it: so a search that goes on takes longer batches.
// It tests each as a whole first, which also keeps a compiler from spreading out the loads.
#define BATCH 4
#define LONG_BATCH 16
#define IS_LONG(steps) (LANES == 1 && (steps) >= 2 * LONG_BATCH)

// Some lines, and the pixel along them that a task is about.
typedef struct {
    // Where the lines start among the pixels, and among the samples.
    int start;
    int samples_start;
    int x;
} Task;

Task find_task(uint number, int length, int stride, int step) {
    const uint across = (stride + LANES - 1) / LANES;
    const uint along = (length + step - 1) / step;
    const uint row = number / across;
    const uint slab = row / along;
    // The last vector of a row overlaps the one before it.
    const int column = min((int)(number - row * across) * LANES, stride - LANES);
    const Task task = {slab * length * stride + column,
                       slab * ((length + BLOCK - 1) / BLOCK) * stride + column,
                       (row - slab * along) * step};
    return task;
}

// The range of the answers between the samples at `x` and `x + step`.
int2 bracket(global const int* samples, int x, int step, int length, int stride) {
    const Ints low = LOAD(samples + x / BLOCK * stride);
    const Ints high = step < length - x ? LOAD(samples + (x + step) / BLOCK * stride) : length - 1;
    // Rounding may leave the two out of order.
    return (int2)(first_of(LESSER(low, high)), last_of(GREATER(low, high)));
}

float square_of(int step) {
    return (float)step * (float)step;
}

// Tries `count` pixels for `search_samples`. The comparison gives a tie to the first of the line.
#define TRY_BATCH(count, cursor, direction, beats)                                   \
    {                                                                                \
        Floats found[count];                                                         \
        Floats lowest = INFINITY;                                                    \
        _Pragma("unroll") for (int i = 0; i < (count); ++i) {                        \
            const int k = clamp((cursor) + (direction)*i, range.x, range.y);         \
            found[i] = square_of(x - k) + LOAD(line + k * stride) * rescale;         \
            lowest = LESSER(found[i], lowest);                                       \
        }                                                                            \
        if ((count) == BATCH || greatest_of(lowest) beats greatest_of(least)) {      \
            _Pragma("unroll") for (int i = 0; i < (count); ++i) {                    \
                nearest = found[i] beats least ? (cursor) + (direction)*i : nearest; \
                least = LESSER(found[i], least);                                     \
            }                                                                        \
        }                                                                            \
        (cursor) += (direction) * (count);                                           \
    }

// Finds the samples at multiples of `step` that no coarser level has. The search goes outwards,
// and ends where the step alone is longer than the best distance.
kernel void search_samples(global int* samples, global const float* restrict squares, int tasks,
                           int length, int stride, float rescale, int step, int is_coarsest) {
    FOR_SPAN(number, SPAN, tasks) {
        const Task task = find_task(number, length, stride, step);
        const int x = task.x;
        int2 range = (int2)(0, length - 1);
        if (!is_coarsest) {
            const int coarse_x = x & -(step * RADIX);
            if (x == coarse_x) {
                continue;
            }
            range = bracket(samples + task.samples_start, coarse_x, step * RADIX, length, stride);
        }

        global const float* const line = squares + task.start;
        const int middle = clamp(x, range.x, range.y);
        int down = middle;
        int up = middle + 1;
        Floats least = INFINITY;
        Ints nearest = middle;
        for (bool goes_down = true, goes_up = up <= range.y; goes_down || goes_up;) {
            if (goes_down && IS_LONG(middle - down)) {
                TRY_BATCH(LONG_BATCH, down, -1, <=)
            } else if (goes_down) {
                TRY_BATCH(BATCH, down, -1, <=)
            }
            if (goes_up && IS_LONG(up - middle)) {
                TRY_BATCH(LONG_BATCH, up, 1, <)
            } else if (goes_up) {
                TRY_BATCH(BATCH, up, 1, <)
            }
            const float worst = greatest_of(least);
            goes_down = down >= range.x && square_of(x - down) <= worst;
            goes_up = up <= range.y && square_of(x - up) < worst;
        }
        STORE(GREATER(nearest, range.x), samples + task.samples_start + x / BLOCK * stride);
    }
}

typedef struct {
    Floats least[BLOCK];
    Ints nearest[BLOCK];
} Block;

// Offers each pixel of a block one that lies `first_step` before the block's first.
void offer(Block* block, float first_step, Floats before, Ints position) {
#pragma unroll
    for (int i = 0; i < BLOCK; ++i) {
        const Floats step = first_step + (float)i;
        const Floats square = mad(step, step, before);
        block->nearest[i] = square < block->least[i] ? position : block->nearest[i];
        block->least[i] = LESSER(square, block->least[i]);
    }
}

// Whether a long batch from `first_step` before the block may be nearer to any of its pixels.
bool may_improve(const Block* block, int first_step, Floats lowest) {
    Floats worst = 0;
#pragma unroll
    for (int i = 0; i < BLOCK; ++i) {
        worst = GREATER(block->least[i], worst);
    }
    const float gap = max(max(first_step - (LONG_BATCH - 1), -first_step - (BLOCK - 1)), 0);
    return mad(gap, gap, greatest_of(lowest)) < greatest_of(worst);
}

// Offers the pixels from `k` in batches of `count`, for as long as `goes_on` holds.
#define OFFER_BATCHES(count, goes_on)                                                   \
    for (; goes_on; k += (count)) {                                                     \
        Floats before[count];                                                           \
        Floats lowest = INFINITY;                                                       \
        _Pragma("unroll") for (int i = 0; i < (count); ++i) {                           \
            before[i] = LOAD(squares + task.start + (k + i) * stride) * rescale;        \
            lowest = LESSER(before[i], lowest);                                         \
        }                                                                               \
        if ((count) < LONG_BATCH || may_improve(&block, task.x - k, lowest)) {          \
            _Pragma("unroll") for (int i = 0; i < (count); ++i) {                       \
                offer(&block, (float)(task.x - k - i), before[i],                       \
                      POSITIONS ? LOAD(positions + task.start + (k + i) * stride) : 0); \
            }                                                                           \
        }                                                                               \
    }

// Tries each pixel of a block's bracket for all of the block at once. `unit` is the AxisPass's.
kernel void search_blocks(global float* restrict out, global int* restrict out_positions,
                          global const float* restrict squares,
                          global const int* restrict positions, global const int* restrict samples,
                          int tasks, int length, int stride, float rescale, float unit) {
    FOR_SPAN(number, SPAN, tasks) {
        const Task task = find_task(number, length, stride, BLOCK);
        const int2 range = bracket(samples + task.samples_start, task.x, BLOCK, length, stride);
        Block block;
#pragma unroll
        for (int i = 0; i < BLOCK; ++i) {
            block.least[i] = INFINITY;
            block.nearest[i] = 0;
        }
        int k = range.x;
#if LANES == 1
        OFFER_BATCHES(LONG_BATCH, IS_LONG(range.y - k))
        OFFER_BATCHES(BATCH, k + BATCH <= range.y + 1)
#endif
        OFFER_BATCHES(1, k <= range.y)
#pragma unroll
        for (int i = 0; i < BLOCK; ++i) {
            if (task.x + i < length) {
                const int index = task.start + (task.x + i) * stride;
                STORE(unit > 0 ? sqrt(block.least[i]) * unit : block.least[i], out + index);
#if POSITIONS
                STORE(block.nearest[i], out_positions + index);
#endif
            }
        }
    }
}

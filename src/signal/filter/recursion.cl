// Runs a cascade of recursive filters over chunks of signals, in float64.
//
// Defines: T                the samples' type, float or double
//          SECTIONS, ORDER  as in cascade.hpp
//          GROUP            work-items in a group, each with one chunk; or 0 on a CPU, where a
//                           work-item has one in each of LANES lanes
//          LANES            4 on a CPU
//          TILE             samples of each chunk that a group moves at a time, a power of two
// Launch:  1-D, for `count` chunks
// Memory:  `in` and `out` are outer x length x inner. `starts` and `ends` have the state of each
//          line's chunks, with each number as a double and its remainder

#define STATES (SECTIONS * ORDER)

#if GROUP
typedef double V;
#else
typedef double4 V;
#endif

typedef struct {
    double of_section[SECTIONS][2 * ORDER + 1];
} Coefficients;

INLINE V advance(const Coefficients* coefficients, V* state, V sample) {
#pragma unroll
    for (int section = 0; section < SECTIONS; ++section) {
        const double* b = coefficients->of_section[section];
        const double* a = b + ORDER;
        V* z = state + section * ORDER;
        const V result = fma((V)b[0], sample, z[0]);
#pragma unroll
        for (int k = 1; k < ORDER; ++k) {
            z[k - 1] = fma((V)-a[k], result, fma((V)b[k], sample, z[k]));
        }
        z[ORDER - 1] = fma((V)-a[ORDER], result, b[ORDER] * sample);
        sample = result;
    }
    return sample;
}

typedef struct {
    long first_sample;
    // 0 past the last chunk.
    int length;
    long first_state;
} Chunk;

// `step` leads from a sample to the next: it is `inner`, or its negative to go backwards.
Chunk chunk_at(long index, long count, long length, long step, int chunk_length, long chunks) {
    Chunk chunk = {0, 0, 0};
    if (index < count) {
        const long inner = abs(step);
        const long row = index / inner;
        const long channel = index - row * inner;
        const long outer = row / chunks;
        const long place = row - outer * chunks;
        const long skipped = place * chunk_length;
        chunk.first_sample =
            (outer * length + (step > 0 ? skipped : length - 1 - skipped)) * inner + channel;
        chunk.length = min((long)chunk_length, length - skipped);
        chunk.first_state = ((outer * inner + channel) * chunks + place) * STATES;
    }
    return chunk;
}

#define PARAMETERS                                                                        \
    global T *restrict out, global double2 *restrict ends, global const T *in,            \
        global const double2 *starts, RECORD(Coefficients, coefficients), int has_starts, \
        int stores, long count, long length, long step, int chunk_length, long chunks

#if GROUP

// The chunk and the sample that a work-item moves in one of its turns. Neighbouring work-items take
// 2^`side_bits` chunks that lie side by side, and then the next sample of each, so that together
// they move whole cache lines.
INLINE int2 place_in_tile(int turn, int side_bits) {
    const uint element = turn * GROUP + get_local_id(0);
    const uint row = element >> side_bits;
    return (int2)((row / TILE << side_bits) + (element - (row << side_bits)), row % TILE);
}

kernel void filter_chunks(PARAMETERS, int side_bits) {
    OPEN_RECORD(Coefficients, coefficients);
    local T tile[GROUP][TILE + 1];
    local long firsts[GROUP];
    local int lengths[GROUP];
    const int id = get_local_id(0);
    const Chunk chunk = chunk_at(get_global_id(0), count, length, step, chunk_length, chunks);
    firsts[id] = chunk.first_sample;
    lengths[id] = chunk.length;

    V state[STATES];
#pragma unroll
    for (int k = 0; k < STATES; ++k) {
        state[k] = has_starts ? starts[chunk.first_state + k].x : 0;
    }
    for (int done = 0; done < chunk_length; done += TILE) {
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 16
        for (int turn = 0; turn < TILE; ++turn) {
            const int2 at = place_in_tile(turn, side_bits);
            const bool exists = done + at.y < lengths[at.x];
            tile[at.x][at.y] = exists ? in[firsts[at.x] + (done + at.y) * step] : 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        const int samples = min(TILE, chunk.length - done);
        for (int i = 0; i < samples; ++i) {
            tile[id][i] = advance(&coefficients, state, tile[id][i]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (stores) {
#pragma unroll 8
            for (int turn = 0; turn < TILE; ++turn) {
                const int2 at = place_in_tile(turn, side_bits);
                if (done + at.y < lengths[at.x]) {
                    out[firsts[at.x] + (done + at.y) * step] = tile[at.x][at.y];
                }
            }
        }
    }
    if (chunk.length > 0) {
#pragma unroll
        for (int k = 0; k < STATES; ++k) {
            ends[chunk.first_state + k] = (double2)(state[k], 0);
        }
    }
}

#else

typedef union {
    V vector;
    double lane[LANES];
} Lanes;

kernel void filter_chunks(PARAMETERS, int side_bits) {
    OPEN_RECORD(Coefficients, coefficients);
    Chunk lanes[LANES];
    Lanes kept[STATES];
    for (int lane = 0; lane < LANES; ++lane) {
        lanes[lane] =
            chunk_at(get_global_id(0) * LANES + lane, count, length, step, chunk_length, chunks);
        for (int k = 0; k < STATES; ++k) {
            kept[k].lane[lane] = has_starts ? starts[lanes[lane].first_state + k].x : 0;
        }
    }
    // Each round runs until a lane ends. One that has ended repeats the work of the longest.
    for (int done = 0;;) {
        int longest = 0;
        for (int lane = 1; lane < LANES; ++lane) {
            longest = lanes[lane].length > lanes[longest].length ? lane : longest;
        }
        int until = lanes[longest].length;
        if (until == done) {
            break;
        }
        long firsts[LANES];
        for (int lane = 0; lane < LANES; ++lane) {
            const int source = lanes[lane].length > done ? lane : longest;
            until = min(until, lanes[source].length);
            firsts[lane] = lanes[source].first_sample;
            for (int k = 0; k < STATES; ++k) {
                kept[k].lane[lane] = kept[k].lane[source];
            }
        }
        V state[STATES];
#pragma unroll
        for (int k = 0; k < STATES; ++k) {
            state[k] = kept[k].vector;
        }
        for (; done < until; ++done) {
            const long4 at = vload4(0, firsts) + done * step;
            const V samples = (V)(in[at.s0], in[at.s1], in[at.s2], in[at.s3]);
            const V results = advance(&coefficients, state, samples);
            if (stores) {
                out[at.s0] = results.s0;
                out[at.s1] = results.s1;
                out[at.s2] = results.s2;
                out[at.s3] = results.s3;
            }
        }
#pragma unroll
        for (int k = 0; k < STATES; ++k) {
            kept[k].vector = state[k];
        }
        for (int lane = 0; lane < LANES; ++lane) {
            for (int k = 0; lanes[lane].length == done && k < STATES; ++k) {
                ends[lanes[lane].first_state + k] = (double2)(kept[k].lane[lane], 0);
            }
        }
    }
}

#endif

// Raises the rate of signals, filters them and lowers the rate, as polyphase.hpp describes.
//
// A work-item computes RUN results that lie `period` apart, and so share their taps; their samples
// lie `advance` apart. Where neighbouring results start far apart, a team shares the taps of each,
// so that neighbouring work-items still read neighbouring samples.
//
// Defines: T      float or double
//          INDEX  int, or long where a position needs it
//          RUN    results for each work-item
//          TEAM   work-items for each result, a power of two up to GROUP
//          GROUP  work-items in a group
//          FLAT   1 if the rates are 1 and the channels are taken as one, in which the samples
//                 under the taps lie `gap` apart. A run's samples then make up a vector
// Launch:  1-D, TEAM work-items for each of `teams`
// Memory:  `in` is outer x length x inner, and `out` is outer x count x inner

kernel void polyphase(global T* restrict out, global const T* in, global const T* taps,
                      INDEX tap_count, INDEX length, INDEX inner, INDEX up, INDEX down, INDEX first,
                      INDEX count, INDEX period, INDEX advance, INDEX blocks, INDEX teams,
                      INDEX gap) {
#if FLAT
    inner = up = down = period = advance = 1;
#else
    gap = 1;
#endif
    const int member = get_local_id(0) % TEAM;
    const bool exists = get_global_id(0) / TEAM < teams;
    const INDEX team = exists ? get_global_id(0) / TEAM : 0;
    const INDEX row = team / inner;
    const INDEX channel = team - row * inner;
    const INDEX lap = row / period;
    const INDEX place = row - lap * period;
    const INDEX outer = lap / blocks;
    const INDEX block = lap - outer * blocks;
    const INDEX time = place * down + first;
    const INDEX newest = time / up + block * RUN * advance;
    global const T* line = in + outer * length * inner + channel;

    T sums[RUN] = {0};
    INDEX tap = time % up + member * up;
    INDEX sample = newest - member;
    if ((long)newest * up >= tap_count * gap && newest + (RUN - 1) * advance < length) {
        for (; tap < tap_count; tap += TEAM * up, sample -= TEAM * gap) {
            const T weight = taps[tap];
#pragma unroll
            for (int k = 0; k < RUN; ++k) {
                sums[k] = fma(weight, line[(sample + k * advance) * inner], sums[k]);
            }
        }
    } else {
        for (; tap < tap_count; tap += TEAM * up, sample -= TEAM * gap) {
            const T weight = taps[tap];
#pragma unroll
            for (int k = 0; k < RUN; ++k) {
                const INDEX at = sample + k * advance;
                if (at >= 0 && at < length) {
                    sums[k] = fma(weight, line[at * inner], sums[k]);
                }
            }
        }
    }

    global T* results = out + outer * count * inner + channel;
    const INDEX first_result = block * RUN * period + place;
#if TEAM == 1
#pragma unroll
    for (int k = 0; k < RUN; ++k) {
        if (exists && first_result + k * period < count) {
            results[(first_result + k * period) * inner] = sums[k];
        }
    }
#else
    local T shares[RUN][GROUP + 1];
#pragma unroll
    for (int k = 0; k < RUN; ++k) {
        shares[k][get_local_id(0)] = sums[k];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = member; k < RUN; k += TEAM) {
        T sum = 0;
#pragma unroll
        for (int other = 0; other < TEAM; ++other) {
            sum += shares[k][get_local_id(0) - member + other];
        }
        if (exists && first_result + k * period < count) {
            results[(first_result + k * period) * inner] = sum;
        }
    }
#endif
}

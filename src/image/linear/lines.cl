// Correlation along one axis on a GPU, for any number of taps and lines of any length and stride.
// A work-group takes a stretch of several lines, and goes through the taps a chunk at a time.
//
// Defines: GROUP  the work-group's size
//          RUN    an item's neighbouring results: odd, so that items use different banks
//          STEP   the taps that serve one reading of a run from local memory
// Needs:   border.cl, with an INDEX of long; samples.cl
// Launch:  1-D, `stretches` groups for each `lanes` lines
// Memory:  `weights` is filled up with zeros to whole steps

// `lanes` is a power of two, and `tile` has `pitch` places for each lane.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void correlate_lines(
    global OUT* restrict out, global const IN* restrict in, global const REAL* restrict weights,
    int taps, long lines, long length, long inner, int lanes, int pitch, uint bundles, int border,
    REAL value, REAL divisor, local REAL* tile) {
    const int lane = get_local_id(0) & (lanes - 1);
    const int slot = get_local_id(0) / (uint)lanes;
    const int slots = GROUP / lanes;
    const int stretch = slots * RUN;
    const int chunk = slots * STEP;

    const uint group = get_group_id(0);
    const long line = (long)(group % bundles) * lanes + lane;
    const long first = (long)(group / bundles) * stretch;
    const long start = line + line / inner * (length - 1) * inner;
    local REAL* const own = tile + lane * pitch;

    REAL sums[RUN] = {0};
    for (int first_tap = 0; first_tap < taps; first_tap += chunk) {
        const int count = min(chunk, taps - first_tap);
        const long from = first + first_tap - taps / 2;
        const int needed = stretch + count - 1;
        if (line < lines && from >= 0 && from + needed <= length) {
            global const IN* source = in + start + (from + slot) * inner;
            REAL loaded[RUN + STEP];
#pragma unroll
            for (int i = 0; i < RUN + STEP; ++i) {
                loaded[i] = slot + i * slots < needed ? source[i * (slots * inner)] : 0;
            }
#pragma unroll
            for (int i = 0; i < RUN + STEP; ++i) {
                own[slot + i * slots] = loaded[i];
            }
        } else {
            for (int i = slot; i < stretch + chunk; i += slots) {
                const bool is_used = line < lines && i < needed && first + i < length + count;
                const long position = is_used ? inside_position(from + i, length, border) : OUTSIDE;
                own[i] = position == OUTSIDE ? value : (REAL)in[start + position * inner];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        for (int step = 0; step < count; step += STEP) {
            REAL samples[RUN + STEP - 1];
#pragma unroll
            for (int i = 0; i < RUN + STEP - 1; ++i) {
                samples[i] = own[slot * RUN + step + i];
            }
#pragma unroll
            for (int tap = 0; tap < STEP; ++tap) {
                const REAL weight = weights[first_tap + step + tap];
                if (weight != 0) {
#pragma unroll
                    for (int i = 0; i < RUN; ++i) {
                        sums[i] = fma(weight, samples[i + tap], sums[i]);
                    }
                }
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    // Through the tile again, so that neighbouring items write neighbouring results.
#pragma unroll
    for (int i = 0; i < RUN; ++i) {
        own[slot * RUN + i] = sums[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = slot; line < lines && i < stretch && first + i < length; i += slots) {
        out[start + (first + i) * inner] = rounded(divisor != 1 ? own[i] / divisor : own[i]);
    }
}

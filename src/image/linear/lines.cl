// Correlation along one axis on a GPU, for any number of taps and lines of any length and stride.
// A work-group takes a stretch of several lines, and goes through the taps a chunk at a time.
//
// Defines: GROUP  the work-group's size
//          RUN    an item's neighbouring results: odd, so that items use different banks
//          STEP   the taps that serve one reading of a run from local memory
// Needs:   border.cl, with an INDEX of long; rounding.cl
// Launch:  1-D, a group for each stretch of each of the `bundles` of `lanes` lines
// Memory:  `weights` is filled up with zeros to whole steps

typedef struct __attribute__((aligned(16))) {
    REAL at[STEP];
} Step;

void add_step(REAL* sums, const REAL* samples, const Step weights, bool has_zeros) {
#pragma unroll
    for (int tap = 0; tap < STEP; ++tap) {
        if (!has_zeros || weights.at[tap] != 0) {
#pragma unroll
            for (int i = 0; i < RUN; ++i) {
                sums[i] = fma(weights.at[tap], samples[i + tap], sums[i]);
            }
        }
    }
}

// `lanes` is a power of two, and `tile` has `pitch` places for each lane.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void correlate_lines(
    global OUT* restrict out, global const IN* restrict in, global const Step* restrict weights,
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
    const int results = min((long)stretch, length - first);
    local REAL* const own = tile + lane * pitch;

    REAL sums[RUN] = {0};
    for (int first_tap = 0; first_tap < taps; first_tap += chunk) {
        const int count = min(chunk, taps - first_tap);
        const long from = first + first_tap - taps / 2;
        const int needed = results + count - 1;
        // All the loads within the line are in flight at once. Those beyond its ends follow.
        const int inside_first = clamp(-from, 0L, (long)needed);
        const int inside_end = line < lines ? clamp(length - from, 0L, (long)needed) : 0;
        const long source = start + (from + slot) * inner;
        REAL loaded[RUN + STEP];
#pragma unroll
        for (int i = 0; i < RUN + STEP; ++i) {
            const int place = slot + i * slots;
            const bool is_inside = place >= inside_first && place < inside_end;
            loaded[i] = is_inside ? (REAL)in[source + i * (slots * inner)] : value;
        }
#pragma unroll
        for (int i = 0; i < RUN + STEP; ++i) {
            own[slot + i * slots] = loaded[i];
        }
        if (line < lines && border != BORDER_CONSTANT && inside_end - inside_first < needed) {
            for (int place = slot; place < needed; place += slots) {
                if (place < inside_first || place >= inside_end) {
                    own[place] = in[start + inside_position(from + place, length, border) * inner];
                }
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        for (int step = 0; slot * RUN < results && step < count; step += STEP) {
            REAL samples[RUN + STEP - 1];
#pragma unroll
            for (int i = 0; i < RUN + STEP - 1; ++i) {
                samples[i] = own[slot * RUN + step + i];
            }
            const Step factors = weights[(first_tap + step) / STEP];
            bool has_zeros = false;
#pragma unroll
            for (int tap = 0; tap < STEP; ++tap) {
                has_zeros |= factors.at[tap] == 0;
            }
            // Two copies, so that the usual one has no tests among its sums.
            if (has_zeros) {
                add_step(sums, samples, factors, true);
            } else {
                add_step(sums, samples, factors, false);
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
    for (int i = slot; line < lines && i < results; i += slots) {
        out[start + (first + i) * inner] = rounded(divisor != 1 ? own[i] / divisor : own[i]);
    }
}

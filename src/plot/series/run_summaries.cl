// For each run of a vector: its first and last values, and its least and greatest finite ones above
// `bottom`. Where a run has none of those, its least is the greater.
//
// Defines: REAL   the values' type
//          REAL8  eight of them
//          GROUP  the size of a work-group, a power of two
// Launch:  a group for each run; run r reaches from bounds[r] to before bounds[r + 1]
// Memory:  `out` has four values for each run, and those of an empty one mean nothing

#define LOWER(value, least) (value > bottom && value < least ? value : least)
#define HIGHER(value, greatest) (value < (REAL)INFINITY && value > greatest ? value : greatest)

kernel void summarise_runs(global REAL* restrict out, global const REAL* restrict values,
                           long offset, global const long* restrict bounds, REAL bottom) {
    local REAL leasts[GROUP];
    local REAL greatests[GROUP];
    const size_t run = get_group_id(0);
    const int lane = get_local_id(0);
    global const REAL* const start = values + offset + bounds[run];
    const long count = bounds[run + 1] - bounds[run];

    REAL8 lows = (REAL)INFINITY;
    REAL8 highs = (REAL)-INFINITY;
    for (long i = lane; i < count / 8; i += GROUP) {
        const REAL8 eight = vload8(i, start);
        lows = LOWER(eight, lows);
        highs = HIGHER(eight, highs);
    }
    lows.lo = fmin(lows.lo, lows.hi);
    highs.lo = fmax(highs.lo, highs.hi);
    REAL least = fmin(fmin(lows.s0, lows.s1), fmin(lows.s2, lows.s3));
    REAL greatest = fmax(fmax(highs.s0, highs.s1), fmax(highs.s2, highs.s3));
    for (long i = count / 8 * 8 + lane; i < count; i += GROUP) {
        const REAL one = start[i];
        least = LOWER(one, least);
        greatest = HIGHER(one, greatest);
    }

    leasts[lane] = least;
    greatests[lane] = greatest;
    for (int apart = GROUP / 2; apart > 0; apart /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < apart) {
            leasts[lane] = fmin(leasts[lane], leasts[lane + apart]);
            greatests[lane] = fmax(greatests[lane], greatests[lane + apart]);
        }
    }
    if (lane == 0) {
        out[4 * run] = count > 0 ? start[0] : 0;
        out[4 * run + 1] = count > 0 ? start[count - 1] : 0;
        out[4 * run + 2] = leasts[0];
        out[4 * run + 3] = greatests[0];
    }
}

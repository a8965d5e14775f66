// Walks along a signal while its samples stay within a range, as terrain.hpp describes.
//
// Defines: FAN_BITS  a block holds 2 to this power of those below it
// Launch:  1-D, at least `count` items, any group size
// Memory:  `lows` and `highs` hold the extremes of the whole blocks of levels 1 to `levels`

kernel void walk_terrain(global long* restrict stops, global double* restrict lowests,
                         global const double* samples, global const double* lows,
                         global const double* highs, long length, int levels,
                         global const long* froms, global const long* untils, long direction,
                         global const double* floors, global const double* ceilings,
                         int stops_at_floor, long count) {
    const long id = get_global_id(0);
    if (id >= count) {
        return;
    }
    long at = froms[id];
    double lowest = INFINITY;
    while (at != untils[id]) {
        // Take the largest block that starts here and fits.
        const long edge = direction > 0 ? at : at + 1;
        const long room = (untils[id] - at) * direction;
        int level = 0;
        long level_start = -length;
        for (; level < levels; ++level) {
            const long size = 1L << (FAN_BITS * (level + 1));
            if ((edge & (size - 1)) != 0 || size > room) {
                break;
            }
            level_start += length >> (FAN_BITS * level);
        }
        const long block = level_start + (at >> (FAN_BITS * level));
        const double low = level == 0 ? samples[at] : lows[block];
        const double high = level == 0 ? low : highs[block];
        if (high <= ceilings[id] && (stops_at_floor ? low > floors[id] : low >= floors[id])) {
            lowest = min(lowest, low);
            at += direction * (1L << (FAN_BITS * level));
        } else if (level == 0) {
            break;
        } else {
            levels = level - 1;
        }
    }
    stops[id] = at;
    lowests[id] = lowest;
}

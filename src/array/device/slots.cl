// Where the slots of a row lie; traversal.hpp explains the terms.
//
// Defines: WIDTH      lanes in a slot
//          LANE_STEP  distance along the row between them
//          ALIGNED    whether slots with stride 1 may be accessed as vectors
//          INDEX      int, or long when a position needs it
//          COUNT      the unsigned type of that size
// Needs:   macros.cl

#define WITH_WIDTH(name) JOIN(name, WIDTH)

// A vector comparison gives -1 for true. Oclgrind miscomputes its negation, so mask it instead.
#define TRUTH(test) (WITH_WIDTH(convert_uchar)(test) & (uchar)1)

INLINE COUNT slot_start(COUNT slot) {
    return slot / LANE_STEP * (LANE_STEP * WIDTH) + slot % LANE_STEP;
}

// The lanes inside the row, for a slot that starts inside it.
INLINE int lanes_from(COUNT start, COUNT length) {
    return (int)min((length - start + LANE_STEP - 1) / LANE_STEP, (COUNT)WIDTH);
}

// A set of lanes has a bit for each.
#define ALL_LANES ((1U << WIDTH) - 1)

// Whether the positions of all the lanes are from 0 to below `limit`.
INLINE bool is_within(INDEX first, INDEX stride, COUNT limit) {
    return max((COUNT)first, (COUNT)first + (WIDTH - 1) * LANE_STEP * (COUNT)stride) < limit;
}

// The lanes of which that holds.
INLINE uint lanes_within(INDEX first, INDEX stride, COUNT limit) {
    if (is_within(first, stride, limit)) {
        return ALL_LANES;
    }
    uint lanes = 0;
#pragma unroll
    for (int k = 0; k < WIDTH; ++k) {
        lanes |= (COUNT)first + k * LANE_STEP * (COUNT)stride < limit ? 1U << k : 0;
    }
    return lanes;
}

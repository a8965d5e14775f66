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

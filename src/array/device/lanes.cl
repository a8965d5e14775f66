// Moves the lanes of one slot between memory and a vector.
//
// Defines: T, V and F, as source.hpp describes them
//          WIDTH, LANE_STEP, ALIGNED, INDEX and COUNT, as in slots.cl

typedef union {
    V vector;
    T lane[WIDTH];
} F(Lanes);

// Lanes past `lanes` repeat the last, so that they compute nothing that a real one does not.
INLINE V F(load_some)(global const T* first, INDEX stride, int lanes) {
    F(Lanes) result;
    for (int k = 0; k < WIDTH; ++k) {
        result.lane[k] = first[min(k, lanes - 1) * LANE_STEP * stride];
    }
    return result.vector;
}

// For a slot that may leave its array, where any element will do.
INLINE V F(load_clamped)(global const T* elements, INDEX first, INDEX stride, COUNT count) {
    F(Lanes) result;
    for (int k = 0; k < WIDTH; ++k) {
        result.lane[k] = elements[min((COUNT)first + k * LANE_STEP * (COUNT)stride, count - 1)];
    }
    return result.vector;
}

// `chosen` in a set of lanes that is not all of them, and `other` in the rest.
INLINE V F(blend)(uint lanes, V chosen, V other) {
    if (WIDTH == 1 || lanes == 0) {
        return other;
    }
    F(Lanes) source;
    F(Lanes) result;
    source.vector = chosen;
    result.vector = other;
#pragma unroll
    for (int k = 0; k < WIDTH; ++k) {
        result.lane[k] = (lanes >> k & 1) != 0 ? source.lane[k] : result.lane[k];
    }
    return result.vector;
}

INLINE void F(store_some)(global T* first, INDEX stride, int lanes, V value) {
    F(Lanes) source;
    source.vector = value;
    for (int k = 0; k < WIDTH; ++k) {
        if (k < lanes) {
            first[k * LANE_STEP * stride] = source.lane[k];
        }
    }
}

// These two move a whole slot of a row with stride 1.
INLINE V F(load)(global const T* first) {
#if WIDTH == 1 || ALIGNED
    return *(global const V*)first;
#elif LANE_STEP == 1
    return WITH_WIDTH(vload)(0, first);
#else
    return F(load_some)(first, 1, WIDTH);
#endif
}

INLINE void F(store)(global T* first, V value) {
#if WIDTH == 1 || ALIGNED
    *(global V*)first = value;
#elif LANE_STEP == 1
    WITH_WIDTH(vstore)(value, 0, first);
#else
    F(store_some)(first, 1, WIDTH, value);
#endif
}

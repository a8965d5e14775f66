// Moves samples between memory and vectors of reals, and rounds them on the way out.
//
// Defines: IN, OUT      the types in memory
//          REAL         float or double; LITERAL(x) gives a decimal number that type
//          WIDTH        the lanes of a vector: 2, 4, 8 or 16
//          OUT_IS_REAL  0 or 1
//          OUT_MIN, OUT_MAX  the range of OUT, if it has at most 16 bits and REAL is float
// Needs:   macros.cl

typedef JOIN(IN, WIDTH) Ins;
typedef JOIN(OUT, WIDTH) Outs;
typedef JOIN(REAL, WIDTH) Reals;

typedef union {
    Reals vector;
    REAL lane[WIDTH];
} RealLanes;

INLINE Reals to_reals(Ins samples) {
    return JOIN(convert_, JOIN(REAL, WIDTH))(samples);
}

// Integers round to even and saturate. NaN gives 0, which not every driver's conversion sees to.
#if OUT_IS_REAL
#define RETURN_ROUNDED(width, value) return JOIN(convert_, JOIN(OUT, width))(value)
#elif defined(OUT_MAX)
// Adding 1.5 * 2^23 rounds, and leaves the integer in the low bits. PoCL's own rounding and
// saturation take several times as long.
#define RETURN_ROUNDED(width, value)           \
    value = value == value ? value : 0;        \
    value = value > OUT_MIN ? value : OUT_MIN; \
    value = value < OUT_MAX ? value : OUT_MAX; \
    return JOIN(convert_, JOIN(OUT, width))(JOIN(as_int, width)(value + 0x1.8p23f))
#else
#define RETURN_ROUNDED(width, value) \
    return JOIN(JOIN(convert_, JOIN(OUT, width)), _sat)(value == value ? rint(value) : 0)
#endif

INLINE OUT to_sample(REAL value) {
    RETURN_ROUNDED(, value);
}

INLINE Outs to_samples(Reals values) {
    RETURN_ROUNDED(WIDTH, values);
}

INLINE Reals load_aligned(global const IN* first) {
    return to_reals(*(global const Ins*)first);
}

INLINE void store_aligned(global OUT* first, Reals values) {
    *(global Outs*)first = to_samples(values);
}

// These two move the lanes below `count`, which lie `step` apart. The others load as 0.
INLINE Reals load_some(global const IN* first, long step, int count) {
    RealLanes values;
#pragma unroll
    for (int k = 0; k < WIDTH; ++k) {
        values.lane[k] = k < count ? first[k * step] : 0;
    }
    return values.vector;
}

INLINE void store_some(global OUT* first, long step, int count, Reals values) {
    const union {
        Outs vector;
        OUT lane[WIDTH];
    } samples = {to_samples(values)};
#pragma unroll
    for (int k = 0; k < WIDTH; ++k) {
        if (k < count) {
            first[k * step] = samples.lane[k];
        }
    }
}

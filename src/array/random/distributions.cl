// From a block of 128 random bits, as four words, to values.
//
// The host compiles this file too, as C++. It uses only operations that round alike everywhere,
// which `log`, `sin` and `cos` do not.
//
// Defines: REAL, BITS        float and int, or double and long
//          AS_REAL, AS_BITS  reinterpret one as the other
//          LN2, HALF_PI      those constants, as REAL
//          HELPER            declares a function that is inlined, since a call stops vectorising
//          UNROLLED          the compiler's pragma, which turns the coefficients into constants.
//                            NVIDIA's compiler needs bounds that use no parameter of the function

HELPER ulong joined(const uint* words) {
    return (ulong)words[1] << 32 | words[0];
}

// Number `index` of the block's REALs takes as many bits as it has, placed at the top of a ulong.
HELPER ulong bits_for(const uint* words, size_t index) {
    return sizeof(REAL) == 4 ? (ulong)words[index] << 32 : joined(words + 2 * index);
}

// The leading bits as a fraction in [0, 1), exactly.
HELPER REAL fraction(ulong bits) {
    if (sizeof(REAL) == 4) {
        return (REAL)(uint)(bits >> 40) * 0x1p-24F;
    }
    return (REAL)(bits >> 11) * 0x1p-53F;
}

// All the bits as a fraction in (0, 1], so that small values keep their resolution.
HELPER REAL positive_fraction(ulong bits) {
    if (sizeof(REAL) == 4) {
        return ((REAL)(uint)(bits >> 32) + 0.5F) * 0x1p-32F;
    }
    return ((REAL)bits + 0.5F) * 0x1p-64F;
}

// log(x) = 2 atanh(s) for s = (x - 1) / (x + 1). Near 1, the series of that is short.
HELPER REAL logarithm(REAL x) {
    // x is `mantissa` * 2^`exponent`, with the mantissa from sqrt(1/2) to sqrt(2).
    const int shift = sizeof(REAL) == 4 ? 23 : 52;
    const BITS exponent = (AS_BITS(x) - AS_BITS((REAL)0.70710678F)) >> shift;
    const REAL mantissa = AS_REAL(AS_BITS(x) - exponent * ((BITS)1 << shift));
    const REAL s = (mantissa - 1) / (mantissa + 1);
    REAL series = 0;
    UNROLLED
    for (int term = sizeof(REAL) == 4 ? 4 : 10; term >= 0; --term) {
        series = series * (s * s) + 1 / (REAL)(2 * term + 1);
    }
    return 2 * s * series + (REAL)(int)exponent * LN2;
}

// For |x| up to pi / 4, Taylor's series of cos(x) if `odd` is 0, and of sin(x) / x if it is 1.
HELPER REAL circle_series(REAL x, int odd) {
    REAL series = 1;
    UNROLLED
    for (int term = sizeof(REAL) == 4 ? 4 : 8; term > 0; --term) {
        const int power = 2 * term + odd;
        series = 1 - series * (x * x) * (1 / (REAL)(power * (power - 1)));
    }
    return series;
}

// These two fill 16 bytes of `values`.
HELPER void uniform(const uint* words, REAL* values) {
    UNROLLED
    for (size_t i = 0; i < 16 / sizeof(REAL); ++i) {
        values[i] = fraction(bits_for(words, i));
    }
}

// Box and Muller's method. Two bits of the angle choose the quadrant.
HELPER void normal(const uint* words, REAL* values) {
    UNROLLED
    for (size_t i = 0; i < 16 / sizeof(REAL); i += 2) {
        const REAL radius = sqrt(-2 * logarithm(positive_fraction(bits_for(words, i))));
        const ulong turn = bits_for(words, i + 1);
        const REAL angle = (fraction(turn << 2) - 0.5F) * HALF_PI;
        const REAL cosine = circle_series(angle, 0);
        const REAL sine = circle_series(angle, 1) * angle;
        const bool quarter_turn = (turn >> 62 & 1) != 0;
        const REAL scale = turn >> 63 != 0 ? -radius : radius;
        values[i] = scale * (quarter_turn ? -sine : cosine);
        values[i + 1] = scale * (quarter_turn ? cosine : sine);
    }
}

// The block as a fraction, times `count`, rounded down. A count of 0 stands for 2^64. No result is
// more likely than another by more than one part in 2^64.
HELPER ulong below(const uint* words, ulong count) {
    const ulong upper = joined(words + 2);
    if (count == 0) {
        return upper;
    }
    const ulong middle = upper * count;
    const bool carry = middle + mul_hi(joined(words), count) < middle;
    return mul_hi(upper, count) + (carry ? 1 : 0);
}

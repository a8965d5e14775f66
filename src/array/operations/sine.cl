// Sine and cosine of whole vectors, to about an ulp; PoCL's take twice as long. And the tangent.
//
// Defines: T, V, M, SIZE, F and WIDTH, as device/source.hpp describes them

// Beyond NEAR, three parts of pi / 2 no longer reduce an angle exactly enough. Adding ROUNDER
// leaves the nearest integer in the low bits.
#if SIZE == 4
#define NEAR 1e5f
#define ROUNDER 0x1.8p23f
#define TWO_OVER_PI 0x1.45f306p-1f
#define HALF_PI_HIGH 0x1.921fb4p0f
#define HALF_PI_MIDDLE 0x1.4442dp-24f
#define HALF_PI_LOW 0x1.846988p-48f
#define TERMS 5
#else
#define NEAR 1e9
#define ROUNDER 0x1.8p52
#define TWO_OVER_PI 0x1.45f306dc9c883p-1
#define HALF_PI_HIGH 0x1.921fb54442d18p0
#define HALF_PI_MIDDLE 0x1.1a62633145c06p-54
#define HALF_PI_LOW 0x1.c1cd129024e08p-107
#define TERMS 9
#endif

// If one lane of a float vector is huge, PoCL's sin, cos and tan are far off in its small lanes.
// So those get a call of their own.
#if defined(POCL_DEVICE_ADDRESS_BITS) && WIDTH > 1
#define IS_HUGE(x) (fabs(x) >= 0x1p23f)
#define BUILT_IN(f, x) (any(IS_HUGE(x)) ? (IS_HUGE(x) ? f(x) : f(IS_HUGE(x) ? 0 : x)) : f(x))
#else
#define BUILT_IN(f, x) f(x)
#endif

// 1 / n!, which the compiler works out.
INLINE T F(inverse_factorial)(int n) {
    ulong factorial = 1;
#pragma unroll
    for (int i = 2; i <= 2 * TERMS; ++i) {
        factorial *= i <= n ? i : 1;
    }
    return 1 / (T)factorial;
}

// The Taylor series 1 / first! - square / (first + 2)! + ..., to `terms` terms.
INLINE V F(series)(V square, int first, int terms) {
    V sum = (V)(F(inverse_factorial)(first + 2 * (terms - 1)));
#pragma unroll
    for (int term = TERMS - 2; term >= 0; --term) {
        if (term < terms - 1) {
            sum = fma(sum, -square, (V)(F(inverse_factorial)(first + 2 * term)));
        }
    }
    return sum;
}

// The sine of x + quarter_turns * pi / 2.
INLINE V F(turned_sine)(V x, int quarter_turns) {
    const V rounded = fma(x, (V)(TWO_OVER_PI), (V)(ROUNDER));
    const V turns = rounded - ROUNDER;
    const M quadrant = JOIN(as_, M)(rounded) + quarter_turns;
    V angle = fma(turns, (V)(-HALF_PI_HIGH), x);
    angle = fma(turns, (V)(-HALF_PI_MIDDLE), angle);
    angle = fma(turns, (V)(-HALF_PI_LOW), angle);

    const V square = angle * angle;
    // Adding 0 here, and the parts of pi / 2 all being positive, keep the sign of a zero.
    const V sine = fma(angle, fma(-square, F(series)(square, 3, TERMS - 1), (V)(0)), angle);
    const V cosine = fma(-square, F(series)(square, 2, TERMS), (V)(1));
    const V result = (quadrant & 1) != 0 ? cosine : sine;
    return (quadrant & 2) != 0 ? -result : result;
}

INLINE bool F(is_near)(V x) {
#if WIDTH == 1
    return fabs(x) < NEAR;
#else
    return all(fabs(x) < NEAR);
#endif
}

// A lane's result must not depend on its neighbours, so the near ones always take the same way.
INLINE V F(sine)(V x) {
    const V result = F(turned_sine)(x, 0);
    return F(is_near)(x) ? result : (fabs(x) < NEAR ? result : BUILT_IN(sin, x));
}

INLINE V F(cosine)(V x) {
    const V result = F(turned_sine)(x, 1);
    return F(is_near)(x) ? result : (fabs(x) < NEAR ? result : BUILT_IN(cos, x));
}

INLINE V F(tangent)(V x) {
    return BUILT_IN(tan, x);
}

#undef IS_HUGE
#undef BUILT_IN
#undef NEAR
#undef ROUNDER
#undef TWO_OVER_PI
#undef HALF_PI_HIGH
#undef HALF_PI_MIDDLE
#undef HALF_PI_LOW
#undef TERMS

// The operation of a scan.
//
// Defines: T           the type of a running total; integers that may wrap are unsigned
//          IS_PRODUCT  1 to multiply, 0 to add
//          IS_COMPLEX  1 if T is a complex number
//          BEATS       for an extreme alone: > or <
//          FARTHEST    with BEATS, the value that beats no other
//          HAS_NAN     with BEATS, 1 if T is a real

#ifdef BEATS
#define IDENTITY ((T)FARTHEST)
#elif IS_PRODUCT && IS_COMPLEX
#define IDENTITY ((T)(1, 0))
#elif IS_PRODUCT
#define IDENTITY ((T)1)
#else
// Of the two zeros, only the negative one leaves both unchanged.
#define IDENTITY (-(T)0)
#endif

T combine(T a, T b) {
#if defined(BEATS) && HAS_NAN
    return a BEATS b || isnan(a) ? a : b;
#elif defined(BEATS)
    return a BEATS b ? a : b;
#elif IS_PRODUCT && IS_COMPLEX
    return (T)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
#elif IS_PRODUCT
    return a * b;
#else
    return a + b;
#endif
}

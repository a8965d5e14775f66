// Maps an element's bits to an unsigned integer that has its place in the order of sorting.
// Kernels move the elements and not their keys, which keeps the sign of a zero or a NaN.
//
// Defines: ELEMENT             the unsigned type of the elements' size
//          KEY                 uint, or ulong for elements of 8 bytes
//          IS_REAL, IS_SIGNED  0 or 1

#define SIGN_BIT ((KEY)1 << (8 * sizeof(ELEMENT) - 1))
#define LAST_KEY (~(KEY)0)

KEY key_of(ELEMENT bits) {
#if IS_REAL
    const KEY infinity = sizeof(KEY) == 8 ? (KEY)0x7ff0000000000000 : 0x7f800000;
    const KEY magnitude = bits & ~SIGN_BIT;
    const KEY key = bits & SIGN_BIT ? SIGN_BIT - magnitude : SIGN_BIT + magnitude;
    return magnitude > infinity ? LAST_KEY : key;
#elif IS_SIGNED
    return bits ^ SIGN_BIT;
#else
    return bits;
#endif
}

// A zero comes back positive, and a NaN as one of them.
ELEMENT element_with_key(KEY key) {
#if IS_REAL
    return key >= SIGN_BIT ? key - SIGN_BIT : (SIGN_BIT - key) | SIGN_BIT;
#else
    return key_of(key);
#endif
}

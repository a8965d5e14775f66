// The macros that files of helpers share.

#define INLINE __attribute__((always_inline))

// Joins two tokens, after expanding them.
#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)

// At the start of a block, lets the compiler add its reals in any order, and so in vectors.
#if defined(POCL_DEVICE_ADDRESS_BITS) && __clang_major__ >= 12
#define ANY_ORDER _Pragma("clang fp reassociate(on)")
#else
#define ANY_ORDER
#endif

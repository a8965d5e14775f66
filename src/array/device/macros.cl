// The macros that files of helpers share.

#define INLINE __attribute__((always_inline))

// Joins two tokens, after expanding them.
#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)

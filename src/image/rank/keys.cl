// Samples as unsigned integers of the same size and order. keys.hpp gives the rules.
//
// Defines: KEY        the unsigned type of the samples' size
//          KEY_BYTES  that size
//          IS_REAL    0 or 1

#define GREATEST_KEY ((KEY)-1)

// These take one KEY or a vector of them, and `flip` is a KEY.
#if IS_REAL
#define MAGNITUDE_BITS (GREATEST_KEY >> 1)
#define INFINITY_BITS (KEY_BYTES == 8 ? (KEY)0x7ff0000000000000 : (KEY)0x7f800000)
// Reverses the order of the negative reals. It is its own inverse.
#define UNFOLD(bits) ((bits) ^ (-((bits) >> (8 * KEY_BYTES - 1)) >> 1))
#define TO_KEYS(bits, flip) \
    (((bits)&MAGNITUDE_BITS) > INFINITY_BITS ? (KEY)0 : UNFOLD(bits) ^ (flip))
#define FROM_KEYS(keys, flip) UNFOLD((keys) ^ (flip))
#else
#define TO_KEYS(bits, flip) ((bits) ^ (flip))
#define FROM_KEYS(keys, flip) ((keys) ^ (flip))
#endif

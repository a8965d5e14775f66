// The work-items that compute one total together.
//
// Defines: those of fold.cl
// Needs:   macros.cl

typedef struct {
    // A power of two, up to the group size.
    uint size;
    uint member;
    // How far apart the members lie in their group.
    uint spacing;
    // Room for a total from each work-item of the group.
    local uchar* shared;
} Team;

#if USES_PTX
#define WARP 32

// The word of the work-item whose place in the warp differs from this one's in the bit `distance`.
INLINE uint swap_word(uint word, uint distance) {
    uint other;
    __asm__ volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, 0xffffffff;"
                     : "=r"(other)
                     : "r"(word), "r"(distance));
    return other;
}
#else
#define WARP 1
#endif

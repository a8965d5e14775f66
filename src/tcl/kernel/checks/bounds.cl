// What a kernel with checked indices calls. Every name starts with `pinion_`, which the kernel's
// own code may not use.
//
// A pointer becomes a struct that knows its array. No operator takes a struct, so a use that was
// not rewritten fails to compile. An access out of range goes to spare memory, and the work-item
// carries on, because the others may be waiting for it at a barrier.

// The first failure of a launch. It is `Failure` in index_watch.cpp.
typedef struct {
    // Counted from 1, so 0 means that nothing has failed.
    uint array;
    // Always 0, which no compiler can know.
    uint zero;
    ulong index;
    ulong length;
    long16 spare;
} pinion_Failure;

typedef struct {
    global pinion_Failure* failure;
    local long16* local_spare;
private
    long16* private_spare;
    int has_failed;
} pinion_State;

constant long16 pinion_constant_spare = 0;

// Is 0, and compiles only if the condition holds.
#define pinion_require(condition) (0 * sizeof(char[(condition) ? 1 : -1]))

#define pinion_size(Type) (sizeof(Type) + pinion_require(sizeof(Type) <= sizeof(long16)))

#define pinion_inline static inline __attribute__((always_inline))

pinion_inline void pinion_fail(pinion_State* state, uint array, ulong index, ulong length) {
    global pinion_Failure* failure = state->failure;
    if (atomic_cmpxchg(&failure->array, 0U, array) == 0) {
        failure->index = index;
        failure->length = length;
    }
    state->has_failed = 1;
}

pinion_inline bool pinion_is_sound(const pinion_State* state) {
    return !state->has_failed;
}

// For an array that the code declares. Its first element stands in for those that it lacks.
pinion_inline ulong pinion_within(pinion_State* state, ulong index, ulong length, uint array) {
    if (index < length) {
        return index;
    }
    pinion_fail(state, array, index, length);
    return 0;
}

// `_at` gives the address of `count` elements of `size` bytes, from `index` on. Indices wrap, so a
// negative one is beyond every length. The spare memory's alignment is hidden, or NVIDIA's compiler
// assumes it of the array's elements too.
#define pinion_define_pointer(space, Pointer, spare)                                        \
    typedef struct {                                                                        \
        space const char* start;                                                            \
        ulong pinion_offset;                                                                \
        ulong length;                                                                       \
        uint array;                                                                         \
    } Pointer;                                                                              \
                                                                                            \
    pinion_inline Pointer Pointer##_to(space const char* start, ulong length, uint array) { \
        const Pointer pointer = {start, 0, length, array};                                  \
        return pointer;                                                                     \
    }                                                                                       \
                                                                                            \
    pinion_inline Pointer Pointer##_plus(Pointer pointer, ulong distance) {                 \
        pointer.pinion_offset += distance;                                                  \
        return pointer;                                                                     \
    }                                                                                       \
                                                                                            \
    pinion_inline space const char* Pointer##_at(pinion_State* state, Pointer pointer,      \
                                                 ulong index, ulong count, size_t size) {   \
        const ulong first = pointer.pinion_offset + index;                                  \
        if (first < pointer.length && (count == 1 || count <= pointer.length - first)) {    \
            return pointer.start + (size_t)first * size;                                    \
        }                                                                                   \
        pinion_fail(state, pointer.array, max(first, pointer.length), pointer.length);      \
        return (space const char*)(spare) + state->failure->zero;                           \
    }

// clang-format off
pinion_define_pointer(global, pinion_global, &state->failure->spare)
pinion_define_pointer(constant, pinion_constant, &pinion_constant_spare)
pinion_define_pointer(local, pinion_local, state->local_spare)
pinion_define_pointer(private, pinion_private, state->private_spare)
    // clang-format on

// Combines a value from each item of the work-group, and gives all of them the total.
//
// Defines: T, F     as device/source.hpp describes them
//          COMBINE  an expression of `a` and `b`
//          GROUP    the size of the group, a power of two up to 512
// Memory:  `shared` has 2 * GROUP elements

// The parts at `first`, and at each `step` after it, up to eight.
INLINE T F(combine)(local const T* parts, uint first, uint step, uint count) {
    T a = parts[first];
#pragma unroll
    for (uint k = 1; k < 8; ++k) {
        if (k * step < count) {
            const T b = parts[first + k * step];
            a = COMBINE;
        }
    }
    return a;
}

// Each round has memory of its own, so the next call may start while items still read the last.
INLINE T F(share)(T value, local ulong2* shared) {
    const uint item = get_local_id(0);
    const uint eighths = (GROUP + 7) / 8;
    const uint last = (eighths + 7) / 8;
    local T* first = (local T*)shared;
    local T* second = (local T*)(shared + GROUP);
    local T* third = (local T*)(shared + GROUP + eighths);
    first[item] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < eighths) {
        second[item] = F(combine)(first, item, eighths, GROUP);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < last) {
        third[item] = F(combine)(second, item, last, eighths);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return F(combine)(third, 0, 1, last);
}

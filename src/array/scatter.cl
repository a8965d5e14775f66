// Writes values at given positions.
//
// Defines: T  an unsigned type of the elements' size
// Launch:  1-D, at least `count` items, any group size

// `stride` is 0 to write one value everywhere.
kernel void scatter(global T* target, global const long* offsets, global const T* values,
                    ulong stride, ulong count) {
    const size_t i = get_global_id(0);
    if (i < count) {
        target[offsets[i]] = values[i * stride];
    }
}

// Where positions may repeat, these three run in turn and elect the last writer of each.
// `writers` has an entry for each element of the target, of which only those in use are touched.
kernel void open_ballot(global uint* writers, global const long* offsets, ulong first, uint count) {
    const size_t i = get_global_id(0);
    if (i < count) {
        writers[offsets[first + i]] = 0;
    }
}

kernel void vote(global uint* writers, global const long* offsets, ulong first, uint count) {
    const size_t i = get_global_id(0);
    if (i < count) {
        atomic_max(&writers[offsets[first + i]], (uint)i);
    }
}

kernel void scatter_elected(global T* target, global const uint* writers,
                            global const long* offsets, global const T* values, ulong first,
                            uint count) {
    const size_t i = get_global_id(0);
    if (i < count && writers[offsets[first + i]] == i) {
        target[offsets[first + i]] = values[first + i];
    }
}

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

// Where positions may repeat, these two elect the last writer of each. `writers` is a hash table
// of `seats` entries, zero at first, each of which comes to hold a writer's number plus 1. It has
// twice as many seats as there are writers; or, if `is_direct`, one for each element of the target.
kernel void vote(global uint* writers, ulong seats, uint is_direct, global const long* offsets,
                 ulong first, uint count) {
    const size_t i = get_global_id(0);
    if (i >= count) {
        return;
    }
    const uint writer = (uint)i + 1;
    const ulong offset = offsets[first + i];
    // Multiplying by 2^64 over the golden ratio spreads evenly spaced offsets over the table.
    ulong seat = is_direct ? offset : mul_hi(offset * 0x9E3779B97F4A7C15UL, seats);
    for (uint rival; (rival = atomic_cmpxchg(&writers[seat], 0, writer)) != 0;) {
        if (is_direct || offsets[first + rival - 1] == offset) {
            atomic_max(&writers[seat], writer);
            return;
        }
        seat = seat + 1 < seats ? seat + 1 : 0;
    }
}

kernel void scatter_elected(global T* target, global const uint* writers, ulong seats,
                            global const long* offsets, global const T* values, ulong first) {
    const size_t seat = get_global_id(0);
    if (seat < seats && writers[seat] != 0) {
        const ulong i = first + writers[seat] - 1;
        target[offsets[i]] = values[i];
    }
}

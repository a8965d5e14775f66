// Finds where values belong in a sorted vector, after key.cl.
//
// Launch: 1-D, at least `count` items, any group size

kernel void search_sorted(global long* restrict out, global const ELEMENT* restrict sorted,
                          ulong length, global const ELEMENT* restrict values, ulong count,
                          uint after_equals) {
    const size_t i = get_global_id(0);
    if (i >= count) {
        return;
    }
    const KEY key = key_of(values[i]);
    // The steps depend on the length alone, so nothing branches on the data.
    ulong place = 0;
    for (ulong left = length; left > 0; left /= 2) {
        const KEY probe = key_of(sorted[place + (left - 1) / 2]);
        const bool goes_after = (probe < key) | (after_equals & (probe == key));
        place += goes_after ? left - left / 2 : 0;
    }
    out[i] = place;
}

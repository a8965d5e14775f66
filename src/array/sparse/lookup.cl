// The elements of a sparse matrix at given places.
//
// Defines: T  a type of the size of an element, whose zero has the same bits
// Launch:  1-D, at least `count` items, any group size

kernel void look_up_entries(global T* restrict out, global const uint* restrict starts,
                            global const uint* restrict columns, global const T* restrict values,
                            global const uint* restrict wanted_rows,
                            global const uint* restrict wanted_columns, ulong count) {
    const size_t id = get_global_id(0);
    if (id >= count) {
        return;
    }
    const uint column = wanted_columns[id];
    const uint end = starts[wanted_rows[id] + 1];
    uint entry = starts[wanted_rows[id]];
    for (uint left = end - entry; left > 0; left /= 2) {
        if (columns[entry + (left - 1) / 2] < column) {
            entry += left - left / 2;
        }
    }
    out[id] = entry < end && columns[entry] == column ? values[entry] : (T)0;
}

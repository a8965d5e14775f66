// Sums of the rows of a dense matrix by key, after combine.cl. No two work-items add to one sum,
// so no atomics make the rounding depend on timing.
//
// Defines: IN, KEY  the types of the values and of the keys
//          IS_CPU   0 or 1
// Launch:  1-D, at least `items`, any group size

// For few keys: shares of `share` rows each fill a table of their own, and the host adds up the
// tables x keys x columns. On a CPU a work-item takes a share of neighbouring rows. On a GPU it
// takes one column of rows that are far apart, so that neighbouring items read neighbours.
kernel void sum_into_tables(global T* restrict out, global const KEY* restrict keys,
                            global const IN* restrict values, ulong rows, ulong columns, uint count,
                            uint share, ulong tables, ulong items) {
    const size_t id = get_global_id(0);
    if (id >= items) {
        return;
    }
    const ulong table = IS_CPU ? id : id / columns;
    const ulong first_column = IS_CPU ? 0 : id - table * columns;
    const ulong width = IS_CPU ? columns : 1;
    out += table * count * columns + first_column;
    values += first_column;

    for (uint key = 0; key < count; ++key) {
        for (ulong column = 0; column < width; ++column) {
            out[key * columns + column] = 0;
        }
    }
    const ulong end = IS_CPU ? min((table + 1) * share, rows) : rows;
    for (ulong row = IS_CPU ? table * share : table; row < end; row += IS_CPU ? 1 : tables) {
        global T* const sums = out + keys[row] * columns;
        for (ulong column = 0; column < width; ++column) {
            sums[column] += (T)values[row * columns + column];
        }
    }
}

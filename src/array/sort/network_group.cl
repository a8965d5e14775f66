// Sorts short rows with a bitonic network on a GPU, after key.cl. A tile holds as many
// rows as fit, each padded to a power of two. Ties go by position, which makes the sort stable.
//
// Defines: GROUP           the size of the work-group, which may be 1
//          TILE            a power of two, at least twice GROUP
//          WITH_POSITIONS  1 to write each element's first position and not the element
//          RESULT          the type of what is written
// Launch:  1-D, a group for each tile

// Puts the pair in order.
void exchange(local KEY* keys, local ushort* columns, uint low, uint high) {
    const KEY low_key = keys[low];
    const KEY high_key = keys[high];
    const ushort low_column = columns[low];
    const ushort high_column = columns[high];
    const bool swap = (low_key > high_key) | ((low_key == high_key) & (low_column > high_column));
    keys[low] = min(low_key, high_key);
    keys[high] = max(low_key, high_key);
    columns[low] = swap ? high_column : low_column;
    columns[high] = swap ? low_column : high_column;
}

// Each row takes 2^`row_bits` places of the tile.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void sort_short_rows(
    global RESULT* restrict out, global const ELEMENT* restrict in, ulong rows, uint length,
    uint row_bits) {
    local KEY keys[TILE];
    local ushort columns[TILE];
    const uint id = get_local_id(0);
    const uint padded = 1U << row_bits;
    const ulong first_row = get_group_id(0) * (ulong)(TILE >> row_bits);
    const uint used = min(rows - first_row, (ulong)(TILE >> row_bits)) << row_bits;
    in += first_row * length;
    out += first_row * length;

    for (uint place = id; place < used; place += GROUP) {
        const uint column = place & (padded - 1);
        const uint row_start = (place >> row_bits) * length;
        keys[place] = column < length ? key_of(in[row_start + column]) : LAST_KEY;
        columns[place] = column;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint merged = 2; merged <= padded; merged *= 2) {
        for (uint gap = merged / 2; gap > 0; gap /= 2) {
            // A merge starts by pairing mirror images, so that every pair sorts the same way.
            const uint flip = gap == merged / 2 ? merged - 1 : gap;
            for (uint pair = id; pair < used / 2; pair += GROUP) {
                const uint low = 2 * pair - (pair & (gap - 1));
                exchange(keys, columns, low, low ^ flip);
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }

    for (uint place = id; place < used; place += GROUP) {
        const uint column = place & (padded - 1);
        const uint row_start = (place >> row_bits) * length;
        if (column < length) {
            out[row_start + column] =
                WITH_POSITIONS ? columns[place] : in[row_start + columns[place]];
        }
    }
}

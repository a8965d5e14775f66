// A pass of a radix sort in which one work-item takes a whole tile, after radix.cl.
//
// Launch: 1-D, an item for each tile

kernel void count_digits(global ushort* restrict table, global const ELEMENT* restrict in,
                         ulong length, uint tiles, ulong least, uint shift) {
    const Tile at = locate_tile(length, tiles);
    in += at.row_start + at.column;

    // With one set of counters, each of a run of equal digits would wait for the one before.
    uint counts[4][DIGITS] = {{0}};
    for (uint i = 0; i < at.count; ++i) {
        ++counts[i % 4][digit_of(in[i], least, shift)];
    }
    for (uint digit = 0; digit < DIGITS; ++digit) {
        table[at.entry + digit] =
            counts[0][digit] + counts[1][digit] + counts[2][digit] + counts[3][digit];
    }
}

kernel void scatter_by_digit(global ELEMENT* restrict out, global const ELEMENT* restrict in,
                             global INDEX* restrict positions_out,
                             global const INDEX* restrict positions_in,
                             global const ulong* restrict ends, ulong length, uint tiles,
                             ulong least, uint shift) {
    const Tile at = locate_tile(length, tiles);
    ulong next[DIGITS];
    ulong digit_start = at.row_start;
    for (uint digit = 0; digit < DIGITS; ++digit) {
        next[digit] = digit_start + count_before(ends, at, digit);
        digit_start += ends[at.last_entry + digit];
    }

    const ulong start = at.row_start + at.column;
    for (uint i = 0; i < at.count; ++i) {
        const ELEMENT element = in[start + i];
        const ulong place = next[digit_of(element, least, shift)]++;
        out[place] = element;
#if WITH_POSITIONS
        positions_out[place] = shift == 0 ? at.column + i : positions_in[start + i];
#endif
    }
}

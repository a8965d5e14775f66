// A pass of a radix sort in which one work-item takes a whole tile, after radix.cl.
//
// Launch: 1-D, an item for each tile

// Digits are found a block at a time, in a loop of their own that compilers turn into vectors.
#define BLOCK 512

static uint find_digits(uint* digits, global const ELEMENT* in, uint remaining, ulong least,
                        uint shift) {
    const uint count = min(remaining, (uint)BLOCK);
    for (size_t i = 0; i < count; ++i) {
        digits[i] = digit_of(in[i], least, shift);
    }
    return count;
}

kernel void count_digits(global ushort* restrict table, global const ELEMENT* restrict in,
                         ulong length, uint tiles, ulong least, uint shift) {
    const Tile at = locate_tile(get_group_id(0), length, tiles);
    in += at.row_start + at.column;

    // With one set of counters, each of a run of equal digits would wait for the one before.
    uint counts[4][DIGITS] = {{0}};
    uint digits[BLOCK];
    for (uint first = 0; first < at.count; first += BLOCK) {
        const uint count = find_digits(digits, in + first, at.count - first, least, shift);
        for (size_t i = 0; i < count; ++i) {
            ++counts[i % 4][digits[i]];
        }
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
    const Tile at = locate_tile(get_group_id(0), length, tiles);
    ulong next[DIGITS];
    ulong digit_start = at.row_start;
    for (uint digit = 0; digit < DIGITS; ++digit) {
        next[digit] = digit_start + count_before(ends, at, digit);
        digit_start += ends[at.last_entry + digit];
    }

    const bool has_positions = WITH_POSITIONS && shift > 0;
    uint digits[BLOCK];
    for (uint first = 0; first < at.count; first += BLOCK) {
        const ulong start = at.row_start + at.column + first;
        const uint count = find_digits(digits, in + start, at.count - first, least, shift);
        for (size_t i = 0; i < count; ++i) {
            put(out, positions_out, next[digits[i]]++, in[start + i],
                has_positions ? positions_in[start + i] : at.column + first + i);
        }
    }
}

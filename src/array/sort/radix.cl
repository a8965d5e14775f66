// What both schedules of a radix sort's pass share, after key.cl.
//
// A pass orders each row stably by one digit of the keys. `count_digits` fills a table of
// rows x tiles x DIGITS, the host scans it along the tiles into `ends`, and `scatter_by_digit`
// moves the elements, and with them their first positions if those are wanted.
//
// radix_sweep.cl can stand in for the first two steps.
//
// Defines: TILE            the elements for each work-group, fewer than 2^16
//          INDEX           uint, or ulong for rows too long for it
//          WITH_POSITIONS  0 or 1; in the pass with a `shift` of 0, none are read

#define DIGITS 256

// Keys count from the least of them, so that a narrow range of integers needs few passes.
uint digit_of(ELEMENT element, ulong least, uint shift) {
    return (uint)((key_of(element) - (IS_REAL ? 0 : (KEY)least)) >> shift) % DIGITS;
}

typedef struct {
    ulong row_start;
    INDEX column;
    uint count;
    // Places in the table: of this tile, and of the last tile of its row.
    ulong entry;
    ulong last_entry;
} Tile;

Tile locate_tile(uint number, ulong length, uint tiles) {
    const uint row = number / tiles;
    const INDEX column = (INDEX)(number % tiles) * TILE;
    const Tile tile = {row * length, column, min(length - column, (ulong)TILE),
                       (ulong)number * DIGITS, ((ulong)row * tiles + tiles - 1) * DIGITS};
    return tile;
}

// The last pass with positions gives them alone, as the longs that the caller wants.
void put(global ELEMENT* out, global INDEX* positions_out, ulong place, ELEMENT element,
         INDEX position) {
    if (WITH_POSITIONS && out == 0) {
        ((global long*)positions_out)[place] = position;
        return;
    }
    out[place] = element;
    if (WITH_POSITIONS) {
        positions_out[place] = position;
    }
}

// How many of the row's elements have this digit in earlier tiles.
INDEX count_before(global const ulong* ends, Tile at, uint digit) {
    return at.column > 0 ? ends[at.entry - DIGITS + digit] : 0;
}

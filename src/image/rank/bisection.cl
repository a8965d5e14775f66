// Selects by halving a range of keys, as selection.cl does, but from a tile and in vectors.
//
// Needs: key_tiles.cl. A KEY must hold `cell_count`.

#if IS_CPU
#define WIDTH LANES
typedef Word Keys;
#define keys_at(at) tap((local const Word*)(at), 0)
#define store_keys store_word

INLINE bool any_differ(Keys a, Keys b) {
    const union {
        Word word;
        ulong parts[sizeof(Word) / 8];
    } differences = {a ^ b};
    ulong all = 0;
    for (int i = 0; i < sizeof(Word) / 8; ++i) {
        all |= differences.parts[i];
    }
    return all != 0;
}
#else
#define WIDTH 1
typedef Word Keys;
#define keys_at(at) (*(at))
#define store_keys store_key
#define any_differ(a, b) ((a) != (b))
#endif

INLINE Keys search(local const KEY* at, constant int* cells, int cell_count, KEY place) {
    const Keys one = 1;
    Keys low = 0;
    Keys high = GREATEST_KEY;
    Keys middle = 0;
    do {
#if IS_REAL
        // One NaN outweighs all the other cells.
        const Keys weight = middle == 0 ? one << 16 : one;
#else
        const Keys weight = one;
#endif
        Keys not_above = 0;
        // Counted from just above the middle, the keys below it wrap round to the top.
        const Keys start = middle + one;
        Keys nearest = -one;
        Keys furthest = 0;
#pragma unroll 4
        for (int cell = 0; cell < cell_count; ++cell) {
            const Keys key = keys_at(at + cells[cell]);
            const Keys distance = key - start;
            not_above = key <= middle ? not_above + weight : not_above;
            nearest = distance < nearest ? distance : nearest;
            furthest = distance > furthest ? distance : furthest;
        }
        const Keys above = start + nearest;
        const Keys below = start + furthest;
        // The answer is `above` or `below` itself if just `place` keys are less than that.
        high = not_above > place ? below : (not_above == place ? above : high);
        low = not_above > place ? (not_above - one == place ? below : low) : above;
        middle = low + ((high - low) >> 1);
    } while (any_differ(low, high));
    return low;
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void select_by_search(
    TILE_PARAMETERS, RECORD(TileOrigin, origin), int planes, constant int* cells, int cell_count,
    int place) {
    OPEN_RECORD(Tiling, tiling);
    OPEN_RECORD(TileOrigin, origin);
    const Tile tile = this_tile(out, in, tiling);
    load_planes(&tile, (local Word*)memory, origin, planes);

    const int across = (tile.columns + WIDTH - 1) / WIDTH;
    for (int i = get_local_id(0); i < tile.rows * across; i += GROUP) {
        const int row = i / across;
        const int column = i % across * WIDTH;
        local const KEY* at = (local const KEY*)memory + row * tiling.pitch + column;
        store_keys(&tile, row, column, search(at, cells, cell_count, place));
    }
}

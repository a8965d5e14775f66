// Selects among 8-bit keys by Huang's method: each work-item slides a histogram down a column.
//
// Needs:  key_tiles.cl. `cells` holds the window's cells, then the `changes` of them that leave at
// the
//         next row, and then as many that have entered since the last.
// Memory: the group's histograms start at the sample `histograms` of local memory

#if GROUP == 1
#define HISTOGRAM_WORDS 256
#define COUNT_OF(key) counts[key]
#define ADD(key, amount) counts[key] += (amount)
#else
// A word has two counts, and each item's words lie in one bank. An atomic addition is one
// instruction that nothing waits for.
#define HISTOGRAM_WORDS 128
#define COUNT_OF(key) (counts[(key) / 2 * GROUP] >> (key) % 2 * 16 & 0xffff)
#define ADD(key, amount) atomic_add(&counts[(key) / 2 * GROUP], (uint)(amount) << (key) % 2 * 16)
#endif

// Counts the keys of some cells `amount` times, and gives how many are less than `level`.
INLINE int tally(local uint* counts, local const KEY* at, constant int* cells, int cell_count,
                 int amount, uint level) {
    int less = 0;
    int cell = 0;
    // Keys are read in fours, since no read can be moved past a count's change.
    for (; cell + 4 <= cell_count; cell += 4) {
        uint keys[4];
#pragma unroll
        for (int i = 0; i < 4; ++i) {
            keys[i] = at[cells[cell + i]];
        }
#pragma unroll
        for (int i = 0; i < 4; ++i) {
            ADD(keys[i], amount);
            less += keys[i] < level;
        }
    }
    for (; cell < cell_count; ++cell) {
        const uint key = at[cells[cell]];
        ADD(key, amount);
        less += key < level;
    }
    return less;
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void select_by_histogram(
    TILE_PARAMETERS, RECORD(TileOrigin, origin), int planes, constant int* cells, int cell_count,
    int place, int changes, int histograms) {
    OPEN_RECORD(Tiling, tiling);
    OPEN_RECORD(TileOrigin, origin);
    const Tile tile = this_tile(out, in, tiling);
    load_planes(&tile, (local Word*)memory, origin, planes);
    local uint* counts = (local uint*)((local KEY*)memory + histograms) + get_local_id(0);
    constant int* leaving = cells + cell_count;
    constant int* entering = leaving + changes;

    uint level = 0;
    for (int column = get_local_id(0); column < tile.columns; column += GROUP) {
        for (int word = 0; word < HISTOGRAM_WORDS; ++word) {
            counts[word * GROUP] = 0;
        }
        local const KEY* at = (local const KEY*)memory + column;
        int less = tally(counts, at, cells, cell_count, 1, level);
        for (int row = 0; row < tile.rows; ++row) {
            if (row > 0) {
                less -= tally(counts, at, leaving, changes, -1, level);
                at += tiling.pitch;
                less += tally(counts, at, entering, changes, 1, level);
            }
            while (less > place) {
                --level;
                less -= COUNT_OF(level);
            }
            while (less + COUNT_OF(level) <= place) {
                less += COUNT_OF(level);
                ++level;
            }
            store_key(&tile, row, column, level);
        }
    }
}

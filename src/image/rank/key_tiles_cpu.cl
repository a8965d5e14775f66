// A CPU's half of key_tiles.cl: one work-item has a tile, and a Word is one of its vectors.

#define IS_CPU 1

typedef KEY Word __attribute__((ext_vector_type(LANES)));
typedef Word LooseWord __attribute__((aligned(KEY_BYTES)));
typedef Word Chunk;
typedef Word Lanes;

INLINE Lanes lesser(Lanes a, Lanes b) {
    return a < b ? a : b;
}

INLINE Lanes greater(Lanes a, Lanes b) {
    return a > b ? a : b;
}

INLINE Lanes tap(local const Word* at, int offset) {
    return *(local const LooseWord*)((local const KEY*)at + offset);
}

INLINE Word packed(Lanes lanes) {
    return lanes;
}

INLINE void load_word(local KEY* to, global const KEY* from, KEY flip) {
    const Word bits = *(global const LooseWord*)from;
    *(local LooseWord*)to = TO_KEYS(bits, flip);
}

INLINE void load_keys(const Tile* tile, local KEY* to, long from, int left, int first, int end) {
#pragma nounroll
    for (int column = first; column < end; ++column) {
        to[column] = key_at(tile, from, left + column);
    }
}

INLINE void load_tile(const Tile* tile, local Word* words, TileOrigin origin) {
    const long plane = plane_start(tile, origin.plane);
    const int left = tile->column + origin.column;
    const int end = tile->columns + origin.extra;
    // Whole words cover the columns from `begin` to `stop`, the last one by overlapping.
    int begin = max(-left, 0);
    int stop = min(tile->all.pitch, tile->length - left);
    if (stop - begin < LANES) {
        begin = stop = end;
    }

    const int rows = tile->rows + tile->all.rows - tile->all.result_rows;
    for (int row = 0; row < rows; ++row) {
        local KEY* to = (local KEY*)words + row * tile->all.pitch;
        const long from = row_start(tile, plane, tile->row + origin.row + row);
        if (from == OUTSIDE) {
            for (int column = 0; column < end; column += LANES) {
                *(local Word*)(to + column) = (KEY)tile->all.beyond;
            }
            continue;
        }
        for (int column = begin; column < stop; column += LANES) {
            const int within = min(column, stop - LANES);
            load_word(to + within, tile->in + (from + left + within), tile->all.flip);
        }
        load_keys(tile, to, from, left, origin.first, min(begin, end));
        load_keys(tile, to, from, left, stop, end);
    }
}

INLINE void store_word(const Tile* tile, int row, int column, Word keys) {
    if (row >= tile->rows) {
        return;
    }
    global KEY* to = tile->out + tile->index + (long)row * tile->length + column;
    const Word bits = FROM_KEYS(keys, (KEY)tile->all.flip);
    if (column + LANES <= tile->columns) {
        *(global LooseWord*)to = bits;
        return;
    }
    const union {
        Word word;
        KEY lanes[LANES];
    } last = {bits};
#pragma nounroll
    for (int lane = 0; lane < tile->columns - column; ++lane) {
        to[lane] = last.lanes[lane];
    }
}

// What the filters that work on tiles share. Columns count samples, not pixels.
//
// key_tiles_cpu.cl or key_tiles_gpu.cl follows this, and gives:
//
//   Word, Chunk              LANES keys as they lie in memory, and CHUNK of them
//   Lanes                    a Word in the form that `lesser` and `greater` take
//   tap(at, offset)          the Lanes that start `offset` columns after a Word of a tile
//   packed(lanes)            the Word again
//   load_tile(tile, ...)     fills local memory; `synchronise` before reading it
//   store_word(tile, ...)    writes the samples for a Word of keys, where they are in the image
//
// Defines: GROUP, LANES, CHUNK
// Needs:   border.cl and keys.cl
// Launch:  1-D, a group of GROUP items for each tile

#define INLINE static inline __attribute__((always_inline))

typedef struct {
    // The index of the input's first sample.
    long offset;
    ulong flip;
    ulong beyond;
    int border;
    int depth;
    int height;
    int width;
    int channels;
    // The tiles of a plane.
    uint across;
    uint down;
    int result_rows;
    int result_columns;
    // A tile with its margin.
    int rows;
    int pitch;
    // Reciprocals for `quotient`.
    uint per_pitch_chunks;
    uint per_result_words;
} Tiling;

// The part of the image that a tile holds, from its first result.
typedef struct {
    int plane;
    int row;
    int column;
    // The tile's columns that count run from `first` to `extra` past its number of results.
    int first;
    int extra;
} TileOrigin;

#define TILE_PARAMETERS                                                              \
    global KEY *restrict out, global const KEY *restrict in, RECORD(Tiling, tiling), \
        local Chunk *memory

typedef struct {
    Tiling all;
    global const KEY* in;
    global KEY* out;
    // The samples in a row of the image.
    int length;
    // Where the first result lies. `layer` counts the planes of all batches.
    int layer;
    int row;
    int column;
    long index;
    // The results that are within the image.
    int rows;
    int columns;
} Tile;

INLINE Tile this_tile(global KEY* out, global const KEY* in, Tiling tiling) {
    const uint group = get_group_id(0);
    const uint band = group / tiling.across;
    Tile tile;
    tile.all = tiling;
    tile.in = in;
    tile.out = out;
    tile.length = tiling.width * tiling.channels;
    tile.layer = band / tiling.down;
    tile.row = (band - tile.layer * tiling.down) * tiling.result_rows;
    tile.column = (group - band * tiling.across) * tiling.result_columns;
    tile.index = ((long)tile.layer * tiling.height + tile.row) * tile.length + tile.column;
    tile.rows = min(tiling.result_rows, tiling.height - tile.row);
    tile.columns = min(tiling.result_columns, tile.length - tile.column);
    return tile;
}

// `reciprocal` is 2^31 over the divisor, rounded up. Exact while dividend times divisor is less.
INLINE int quotient(int dividend, uint reciprocal) {
    return (int)(((ulong)(2u * dividend) * reciprocal) >> 32);
}

INLINE void synchronise(void) {
#if GROUP > 1
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

// The index in the input of the plane that lies `step` from the tile's own, or OUTSIDE.
INLINE long plane_start(const Tile* tile, int step) {
    int layer = tile->layer;
    if (step != 0) {
        const int own = (uint)layer % (uint)tile->all.depth;
        const int other = inside_position(own + step, tile->all.depth, tile->all.border);
        if (other == OUTSIDE) {
            return OUTSIDE;
        }
        layer += other - own;
    }
    return tile->all.offset + (long)layer * tile->all.height * tile->length;
}

// The same for a row of that plane, at any distance.
INLINE long row_start(const Tile* tile, long plane, int row) {
    const int inside = inside_position(row, tile->all.height, tile->all.border);
    return plane == OUTSIDE || inside == OUTSIDE ? OUTSIDE : plane + (long)inside * tile->length;
}

// The key at a column of that row, at any distance.
INLINE KEY key_at(const Tile* tile, long row, int column) {
    const int channels = tile->all.channels;
    int pixel = column;
    if (channels > 1) {
        pixel = (column < 0 ? column - channels + 1 : column) / channels;
    }
    const int inside = inside_position(pixel, tile->all.width, tile->all.border);
    if (row == OUTSIDE || inside == OUTSIDE) {
        return tile->all.beyond;
    }
    const KEY bits = tile->in[row + column + (inside - pixel) * channels];
    return TO_KEYS(bits, (KEY)tile->all.flip);
}

INLINE void store_key(const Tile* tile, int row, int column, KEY key) {
    tile->out[tile->index + (long)row * tile->length + column] =
        FROM_KEYS(key, (KEY)tile->all.flip);
}

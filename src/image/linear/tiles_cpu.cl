// Correlation on a CPU. A work-item copies a tile and its halo into a block that stays in the
// cache, as REAL and with the border filled in. After that a term is only a weight and an offset in
// the block, so one kernel serves all windows and any number of channels.
//
// Defines: LANES            the REALs in a vector: 2, 4, 8 or 16
//          VECTORS          the vectors in a strip, whose sums stay in registers
//          LEAST, GREATEST  the range of OUT, if it is an integer
// Needs:   border.cl, rounding.cl, tiles.cl
// Launch:  1-D, a group of one item for each tile

typedef JOIN(REAL, LANES) Vector;

#define LOAD JOIN(vload, LANES)
#define STORE JOIN(vstore, LANES)
#define CONVERT(type) JOIN(convert_, JOIN(type, LANES))
#define STRIP (LANES * VECTORS)

typedef struct {
    // Of a tile of the result. The length is in whole strips, and where there are column terms,
    // the rows are a multiple of VECTORS.
    int rows;
    int length;
    // From row to row of the block, in whole vectors.
    int pitch;
    int channels;
    int taps_z;
    int taps_y;
    int taps_x;
    // The terms that go down the columns first, or -1; then those of the window.
    int column_terms;
    int window_terms;
} Block;

// The sums for VECTORS vectors that lie `stride` apart. They replace the samples at `at`, and no
// later sum needs those, since every offset leads forwards.
void add_up(local REAL* at, long stride, global const REAL* weights, global const int* offsets,
            int terms) {
    Vector sums[VECTORS] = {0};
    for (int term = 0; term < terms; ++term) {
        const Vector weight = weights[term];
        local const REAL* samples = at + offsets[term];
#pragma unroll
        for (int i = 0; i < VECTORS; ++i) {
            sums[i] = fma(weight, LOAD(0, samples + i * stride), sums[i]);
        }
    }
#pragma unroll
    for (int i = 0; i < VECTORS; ++i) {
        *(local Vector*)(at + i * stride) = sums[i];
    }
}

// As `rounded`, which CPU drivers work out a lane at a time.
JOIN(OUT, LANES) rounded_lanes(Vector sums) {
#if ROUNDS
    // The sum with this number has no bits left for a fraction.
    const REAL shift = sizeof(REAL) == 4 ? 0x1.8p23f : 0x1.8p52f;
    sums = sums == sums ? sums : (Vector)0;
    sums = sums < (Vector)LEAST ? (Vector)LEAST : sums;
    sums = sums > (Vector)GREATEST ? (Vector)GREATEST : sums;
    return CONVERT(OUT)(CONVERT(int)((sums + shift) - shift));
#else
    return sums;
#endif
}

// Copies the samples from `first` up to `end` of a row, both of which may lie beyond it.
void load_row(local REAL* to, global const IN* row, int first, int end, const Grid grid,
              const Block block, REAL value) {
    const int inside_end = min(end, grid.row_length);
    int x = first;
    while (x < end) {
        if (x >= 0 && x + LANES <= inside_end) {
            for (; x + LANES <= inside_end; x += LANES) {
                STORE(CONVERT(REAL)(LOAD(0, row + x)), 0, to + (x - first));
            }
        } else {
            const int from = x >= 0 && x < inside_end
                                 ? x
                                 : sample_beside(grid, x, block.channels, block.taps_x / 2);
            to[x - first] = from == OUTSIDE ? value : (REAL)row[from];
            ++x;
        }
    }
}

void fill(local REAL* row, int first, int end, REAL value) {
    for (int x = first; x < end; ++x) {
        row[x] = value;
    }
}

void store_strip(global OUT* to, local const REAL* sums, int count, REAL divisor) {
    int x = 0;
    for (; x + LANES <= count; x += LANES) {
        Vector vector = *(local const Vector*)(sums + x);
        if (divisor != 1) {
            vector /= divisor;
        }
        STORE(rounded_lanes(vector), 0, to + x);
    }
    for (; x < count; ++x) {
        to[x] = rounded(sums[x] / divisor);
    }
}

kernel void correlate_block(global OUT* restrict out, global const IN* restrict in,
                            RECORD(Grid, grid), RECORD(Block, block), global const REAL* weights,
                            global const int* offsets, REAL value, REAL divisor,
                            local Vector* memory) {
    OPEN_RECORD(Grid, grid);
    OPEN_RECORD(Block, block);
    local REAL* const samples = (local REAL*)memory;
    const Corner corner = tile_corner(grid, block.rows, block.length);
    const int rows = min(block.rows, grid.height - corner.top);
    const int length = min(block.length, grid.row_length - corner.left);
    const int loaded_length = length + (block.taps_x - 1) * block.channels;
    const int first = corner.left - block.taps_x / 2 * block.channels;

    for (int z = 0; z < block.taps_z; ++z) {
        const long plane = plane_beside(grid, corner.plane, z - block.taps_z / 2);
        for (int y = 0; y < rows + block.taps_y - 1; ++y) {
            local REAL* to = samples + (z * (block.rows + block.taps_y - 1) + y) * block.pitch;
            const long row =
                inside_position(corner.top + y - block.taps_y / 2, grid.height, grid.border);
            if (plane == OUTSIDE || row == OUTSIDE) {
                fill(to, 0, loaded_length, value);
            } else {
                load_row(to, in + grid.offset + plane * grid.plane_pitch + row * grid.row_pitch,
                         first, first + loaded_length, grid, block, value);
            }
            // Strips run on past the end, where leftovers might be denormal, and so slow.
            fill(to, loaded_length, min(loaded_length + STRIP, block.pitch), 0);
        }
    }

    if (block.column_terms >= 0) {
        for (int y = 0; y < rows; y += VECTORS) {
            for (int x = 0; x < loaded_length; x += LANES) {
                add_up(samples + y * block.pitch + x, block.pitch, weights, offsets,
                       block.column_terms);
            }
        }
        weights += block.column_terms;
        offsets += block.column_terms;
    }

    for (int y = 0; y < rows; ++y) {
        global OUT* to = out + result_index(grid, corner.plane, corner.top + y, corner.left);
        for (int x = 0; x < length; x += STRIP) {
            local REAL* strip = samples + y * block.pitch + x;
            add_up(strip, LANES, weights, offsets, block.window_terms);
            store_strip(to + x, strip, min(STRIP, length - x), divisor);
        }
    }
}

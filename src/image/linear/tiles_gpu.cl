// Correlation on a GPU. Each work-item reads one column of a tile and its halo into registers, with
// all its loads in flight at once. The rows are then filtered from local memory, four neighbouring
// samples at a time, so that each value read serves several sums.
//
// Defines: GROUP                   the work-group's size, and the tile's length with its halo
//          LENGTH, ROWS            the extents of a tile of the result
//          CHANNELS                the samples in a pixel
//          TAPS_Z, TAPS_Y, TAPS_X  the window's extents
//          IS_SEPARABLE            1 for `correlate_separable`, 0 for `correlate_window`
//          BAND                    the rows of the window that one load of a tile serves
//          WEIGHTS                 the number of weights
//          IS_UNROLLED             1 if they are an argument, which instructions read directly
//          HAS_ZEROS, DIVIDES      whether any weight is 0, and whether the divisor is not 1
// Needs:   border.cl, rounding.cl, tiles.cl
// Launch:  1-D, a group for each tile, of at least ROWS + BAND - 1 items

typedef JOIN(REAL, 4) Quad;

typedef struct {
    REAL at[WEIGHTS];
} Weights;

// The neighbouring samples that an item works out together.
#define RUN 4
#define HALO ((TAPS_X - 1) * CHANNELS)
#define LOADED_ROWS (ROWS + BAND - 1)
#define QUADS ((RUN + HALO + 3) / 4)

REAL add_term(REAL sum, REAL weight, REAL sample) {
    return HAS_ZEROS && weight == 0 ? sum : fma(weight, sample, sum);
}

// Reads this item's column of the rows from `top` on. The whole group must call this.
void load_column(REAL* column, global const IN* restrict in, const Grid grid, long plane, int top,
                 int left, REAL value, local int* rows) {
    const int item = get_local_id(0);
    if (item < LOADED_ROWS) {
        rows[item] = inside_position(top + item, grid.height, grid.border);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const int x = sample_beside(grid, left + item - TAPS_X / 2 * CHANNELS, CHANNELS, TAPS_X / 2);
    const bool is_read = plane != OUTSIDE && x != OUTSIDE && item < LENGTH + HALO &&
                         left + item < grid.row_length + HALO;
    const long start = grid.offset + plane * grid.plane_pitch + x;
    if (is_read && top >= 0 && top + LOADED_ROWS <= grid.height) {
        global const IN* first = in + start + (long)top * grid.row_pitch;
#pragma unroll
        for (int i = 0; i < LOADED_ROWS; ++i) {
            column[i] = first[(long)i * grid.row_pitch];
        }
    } else {
#pragma unroll
        for (int i = 0; i < LOADED_ROWS; ++i) {
            const int y = rows[i];
            column[i] = is_read && y != OUTSIDE ? in[start + (long)y * grid.row_pitch] : value;
        }
    }
}

void load_run(REAL* samples, local const Quad* from) {
#pragma unroll
    for (int i = 0; i < QUADS; ++i) {
        const Quad quad = from[i];
        samples[4 * i] = quad.s0;
        samples[4 * i + 1] = quad.s1;
        samples[4 * i + 2] = quad.s2;
        samples[4 * i + 3] = quad.s3;
    }
}

// Stores the part of a run that lies within the row.
void store_run(global OUT* restrict out, const Grid grid, uint plane, int y, int x,
               const REAL* sums, REAL divisor) {
    OUT results[RUN];
#pragma unroll
    for (int i = 0; i < RUN; ++i) {
        results[i] = rounded(DIVIDES ? sums[i] / divisor : sums[i]);
    }
    const long index = result_index(grid, plane, y, x);
    if (index % 4 == 0 && x + RUN <= grid.row_length) {
        *(global JOIN(OUT, 4)*)(out + index) =
            (JOIN(OUT, 4))(results[0], results[1], results[2], results[3]);
    } else {
#pragma unroll
        for (int i = 0; i < RUN; ++i) {
            if (x + i < grid.row_length) {
                out[index + i] = results[i];
            }
        }
    }
}

#if IS_SEPARABLE

// The weights are those of the columns, and then those of the rows.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void correlate_separable(
    global OUT* restrict out, global const IN* restrict in, RECORD(Grid, grid),
    RECORD(Weights, weights), REAL value, REAL divisor) {
    OPEN_RECORD(Grid, grid);
    OPEN_RECORD(Weights, weights);
    local Quad tile[ROWS][GROUP / 4];
    local int rows[LOADED_ROWS];
    const int item = get_local_id(0);
    const Corner corner = tile_corner(grid, ROWS, LENGTH);

    REAL column[LOADED_ROWS];
    load_column(column, in, grid, corner.plane, corner.top - TAPS_Y / 2, corner.left, value, rows);
#pragma unroll
    for (int y = 0; y < ROWS; ++y) {
        REAL sum = 0;
#pragma unroll
        for (int tap = 0; tap < TAPS_Y; ++tap) {
            sum = add_term(sum, weights.at[tap], column[y + tap]);
        }
        ((local REAL*)tile[y])[item] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint runs = ROWS * (LENGTH / RUN);
    for (uint run = item; run < runs; run += GROUP) {
        const int y = run / (LENGTH / RUN);
        const int x = run % (LENGTH / RUN) * RUN;
        if (corner.top + y >= grid.height || corner.left + x >= grid.row_length) {
            continue;
        }
        REAL samples[4 * QUADS];
        load_run(samples, tile[y] + x / 4);
        REAL sums[RUN];
#pragma unroll
        for (int i = 0; i < RUN; ++i) {
            sums[i] = 0;
#pragma unroll
            for (int tap = 0; tap < TAPS_X; ++tap) {
                sums[i] = add_term(sums[i], weights.at[TAPS_Y + tap], samples[i + tap * CHANNELS]);
            }
        }
        store_run(out, grid, corner.plane, corner.top + y, corner.left + x, sums, divisor);
    }
}

#else

#if IS_UNROLLED
#define WEIGHTS_PARAMETER RECORD(Weights, weights)
#define WEIGHT(index) weights.at[index]
#define WINDOW_LOOP _Pragma("unroll")
#else
#define WEIGHTS_PARAMETER constant REAL* weights
#define WEIGHT(index) weights[index]
#define WINDOW_LOOP _Pragma("unroll 1")
#endif

// An item has a run in each of so many rows, one below the other, and so a group covers a tile.
#define STACK (ROWS / RUN)
#define BANDS ((TAPS_Y + BAND - 1) / BAND)

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void correlate_window(
    global OUT* restrict out, global const IN* restrict in, RECORD(Grid, grid), WEIGHTS_PARAMETER,
    REAL value, REAL divisor) {
    OPEN_RECORD(Grid, grid);
#if IS_UNROLLED
    OPEN_RECORD(Weights, weights);
#endif
    local Quad tile[LOADED_ROWS][GROUP / 4];
    local int rows[LOADED_ROWS];
    const uint item = get_local_id(0);
    const Corner corner = tile_corner(grid, ROWS, LENGTH);
    const int x = item % (LENGTH / RUN) * RUN;
    const int y = item / (LENGTH / RUN) * STACK;
    const bool has_work = y < ROWS && corner.left + x < grid.row_length;

    REAL sums[STACK][RUN] = {{0}};
    WINDOW_LOOP
    for (int step = 0; step < TAPS_Z * BANDS; ++step) {
        const int tap_z = step / BANDS;
        const int first_tap_y = step % BANDS * BAND;
        const int band = BANDS == 1 || first_tap_y + BAND <= TAPS_Y ? BAND : TAPS_Y % BAND;
        const long plane =
            TAPS_Z == 1 ? corner.plane : plane_beside(grid, corner.plane, tap_z - TAPS_Z / 2);
        REAL column[LOADED_ROWS];
        load_column(column, in, grid, plane, corner.top - TAPS_Y / 2 + first_tap_y, corner.left,
                    value, rows);
#pragma unroll
        for (int i = 0; i < LOADED_ROWS; ++i) {
            ((local REAL*)tile[i])[item] = column[i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        if (has_work) {
            WINDOW_LOOP
            for (int row = 0; row < STACK + band - 1; ++row) {
                REAL samples[4 * QUADS];
                load_run(samples, tile[y + row] + x / 4);
#pragma unroll
                for (int level = 0; level < STACK; ++level) {
                    if (row < level || row >= level + band) {
                        continue;
                    }
                    const int first = (tap_z * TAPS_Y + first_tap_y + row - level) * TAPS_X;
#pragma unroll
                    for (int tap = 0; tap < TAPS_X; ++tap) {
#pragma unroll
                        for (int i = 0; i < RUN; ++i) {
                            sums[level][i] = add_term(sums[level][i], WEIGHT(first + tap),
                                                      samples[i + tap * CHANNELS]);
                        }
                    }
                }
            }
        }
    }

#pragma unroll
    for (int level = 0; level < STACK; ++level) {
        if (has_work && corner.top + y + level < grid.height) {
            store_run(out, grid, corner.plane, corner.top + y + level, corner.left + x, sums[level],
                      divisor);
        }
    }
}

#endif

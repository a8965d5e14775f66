// Reduces each small block of a volume to one sample.
//
// Defines: those of sample_lanes.cl
//          TOTAL                 the type that holds a block's sum or extreme
//          METHOD                a BlockMethod
//          CHANNELS
//          DEPTH, ROWS, COLUMNS  the extents of a block
//          SPAN                  results for each work-item
//          INTERLEAVED           1 if neighbouring work-items take neighbouring results, as on a
//          GPU
// Launch:  1-D, any group size; `items` work-items for each row of the result
// Memory:  both arrays are dense and start their buffers, with up to 2^30 samples

#define MEAN 0
#define SUM 1
#define MAXIMUM 2

// NaN propagates.
INLINE TOTAL combine(TOTAL total, TOTAL sample) {
#if METHOD == MEAN || METHOD == SUM
    return total + sample;
#else
    return (METHOD == MAXIMUM ? sample > total : sample < total) || sample != sample ? sample
                                                                                     : total;
#endif
}

// `count` holds the block's slices, rows and columns within the volume.
INLINE OUT reduce_block(global const IN* first, uint slice_size, uint row_size, uint3 count) {
    TOTAL total = *first;
#pragma unroll
    for (uint cell = 1; cell < DEPTH * ROWS * COLUMNS; ++cell) {
        const uint slice = cell / (ROWS * COLUMNS);
        const uint row = cell / COLUMNS % ROWS;
        const uint column = cell % COLUMNS;
        if (slice < count.s0 && row < count.s1 && column < count.s2) {
            total =
                combine(total, (first + (slice * slice_size + row * row_size))[column * CHANNELS]);
        }
    }
#if METHOD == MEAN
    return to_sample((REAL)total / (count.s0 * count.s1 * count.s2));
#else
    return total;
#endif
}

kernel void reduce_blocks(global OUT* restrict out, global const IN* restrict in, uint depth,
                          uint rows, uint columns, uint items) {
    const uint new_rows = (rows + ROWS - 1) / ROWS;
    const uint new_row_size = (columns + COLUMNS - 1) / COLUMNS * CHANNELS;
    const uint line = (uint)get_global_id(0) / items;
    const uint item = (uint)get_global_id(0) - line * items;
    const uint slice = line / new_rows * DEPTH;
    const uint row = line % new_rows * ROWS;
    if (slice >= depth) {
        return;
    }
    const uint row_size = columns * CHANNELS;
    const uint3 whole = (uint3)(DEPTH, ROWS, COLUMNS);
    in += (slice * rows + row) * row_size;
    for (uint k = 0; k < SPAN; ++k) {
        const uint sample = INTERLEAVED ? k * items + item : item * SPAN + k;
        if (sample >= new_row_size) {
            return;
        }
        const uint column = sample / CHANNELS * COLUMNS;
        const uint3 left = (uint3)(depth - slice, rows - row, columns - column);
        global const IN* const first = in + (column * CHANNELS + sample % CHANNELS);
        // Apart, so that a whole block has no tests, and divides by a constant.
        out[line * new_row_size + sample] =
            left.s0 >= DEPTH && left.s1 >= ROWS && left.s2 >= COLUMNS
                ? reduce_block(first, rows * row_size, row_size, whole)
                : reduce_block(first, rows * row_size, row_size, min(left, whole));
    }
}

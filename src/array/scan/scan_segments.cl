// Running totals along the middle axis of a dense outer x length x inner array, after combine.cl.
//
// That axis is cut into segments, and a work-item walks down one segment of a strip of columns.
// With several segments, the host first scans their totals into `carries`. The carry is added to
// each result and not to the running total, in which small elements would then be lost.
//
// Defines: IN     the type of the input
//          STRIP  the columns for each work-item: 1 on a GPU, many on a CPU
// Launch:  1-D, at least `items` = outer x segments x strips, any group size

typedef struct {
    // Where it starts in the array, and where its totals are among outer x segments x inner.
    ulong start;
    ulong totals;
    uint rows;
    uint columns;
    bool is_first;
} Segment;

Segment locate_segment(ulong length, ulong inner, uint segment_length, ulong segments) {
    const ulong strips = (inner + STRIP - 1) / STRIP;
    const ulong number = get_global_id(0) / strips;
    const ulong column = (get_global_id(0) - number * strips) * STRIP;
    const ulong outer = number / segments;
    const ulong row = (number - outer * segments) * segment_length;
    const Segment segment = {(outer * length + row) * inner + column, number * inner + column,
                             min(length - row, (ulong)segment_length),
                             STRIP == 1 ? 1 : min(inner - column, (ulong)STRIP), row == 0};
    return segment;
}

// Rows are loaded in batches, so that a lone column does not wait for each in turn.
#define BATCH (STRIP == 1 ? 8 : 1)

kernel void total_segments(global T* restrict out, global const IN* restrict in, ulong length,
                           ulong inner, uint segment_length, ulong segments, ulong items) {
    if (get_global_id(0) >= items) {
        return;
    }
    const Segment at = locate_segment(length, inner, segment_length, segments);
    in += at.start;

    T totals[STRIP];
    for (uint column = 0; column < at.columns; ++column) {
        totals[column] = IDENTITY;
    }
    uint row = 0;
    for (; row + BATCH <= at.rows; row += BATCH) {
        for (uint column = 0; column < at.columns; ++column) {
            T batch = (T)in[row * inner + column];
#pragma unroll
            for (uint k = 1; k < BATCH; ++k) {
                batch = combine(batch, (T)in[(row + k) * inner + column]);
            }
            totals[column] = combine(totals[column], batch);
        }
    }
    for (; row < at.rows; ++row) {
        totals[0] = combine(totals[0], (T)in[row * inner]);
    }
    for (uint column = 0; column < at.columns; ++column) {
        out[at.totals + column] = totals[column];
    }
}

kernel void scan_segments(global T* restrict out, global const IN* restrict in,
                          global const T* restrict carries, ulong length, ulong inner,
                          uint segment_length, ulong segments, ulong items) {
    if (get_global_id(0) >= items) {
        return;
    }
    const Segment at = locate_segment(length, inner, segment_length, segments);
    in += at.start;
    out += at.start;

    T carry[STRIP];
    T totals[STRIP];
    for (uint column = 0; column < at.columns; ++column) {
        carry[column] = at.is_first ? IDENTITY : carries[at.totals - inner + column];
        totals[column] = IDENTITY;
    }
    uint row = 0;
    for (; row + BATCH <= at.rows; row += BATCH) {
        for (uint column = 0; column < at.columns; ++column) {
            T batch[BATCH];
#pragma unroll
            for (uint k = 0; k < BATCH; ++k) {
                batch[k] = (T)in[(row + k) * inner + column];
            }
#pragma unroll
            for (uint k = 0; k < BATCH; ++k) {
                totals[column] = combine(totals[column], batch[k]);
                out[(row + k) * inner + column] = combine(carry[column], totals[column]);
            }
        }
    }
    for (; row < at.rows; ++row) {
        totals[0] = combine(totals[0], (T)in[row * inner]);
        out[row * inner] = combine(carry[0], totals[0]);
    }
}

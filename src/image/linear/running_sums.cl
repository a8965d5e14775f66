// The sums of `size` neighbours along an axis, at a cost that does not grow with `size`.
//
// The windows of a block of `size` results all hold the last sample of the first one. Each is a sum
// backwards from that sample plus a sum forwards from the next. Nothing is ever subtracted, so no
// error builds up along a line, and a NaN stays within its windows.
//
// Defines: SPAN   the adjacent lines of a work-item
//          BATCH  the positions that it reads before it writes any
// Needs:   border.cl, with an INDEX of long; samples.cl, with an OUT of REAL
// Launch:  1-D, at least `items` items: one for each block of each span, any group size

// PoCL would make a call for every sample.
#define POSITION(at) ((ulong)(at) < length ? (at) : inside_position(at, length, border))

kernel void running_sums(global REAL* restrict out, global const IN* restrict in, long size,
                         long length, long inner, long items, int border, REAL value) {
    const long item = get_global_id(0);
    if (item >= items) {
        return;
    }
    const long spans = (inner + SPAN - 1) / SPAN;
    const long blocks = (length + size - 1) / size;
    const long first_line = item % spans * SPAN;
    const int lines = SPAN == 1 ? 1 : min((long)SPAN, inner - first_line);
    const long first = item / spans % blocks * size;
    const long start = item / spans / blocks * length * inner + first_line;
    const long count = min(size, length - first);
    in += start;
    out += start + first * inner;

    REAL sums[SPAN] = {0};
    for (long end = size; end > 0; end -= BATCH) {
        REAL samples[BATCH][SPAN];
#pragma unroll
        for (int i = 0; i < BATCH; ++i) {
            const long from = POSITION(first + end - 1 - i - size / 2);
            for (int line = 0; line < lines; ++line) {
                samples[i][line] = from == OUTSIDE ? value : (REAL)in[from * inner + line];
            }
        }
#pragma unroll
        for (int i = 0; i < BATCH; ++i) {
            const long at = end - 1 - i;
            for (int line = 0; line < lines; ++line) {
                sums[line] += samples[i][line];
                if (at >= 0 && at < count) {
                    out[at * inner + line] = sums[line];
                }
            }
        }
    }

    for (int line = 0; line < lines; ++line) {
        sums[line] = 0;
    }
    for (long next = 1; next < count; next += BATCH) {
        REAL totals[BATCH][SPAN];
#pragma unroll
        for (int i = 0; i < BATCH; ++i) {
            const long at = min(next + i, count - 1);
            const long from = POSITION(first + at + size - 1 - size / 2);
            for (int line = 0; line < lines; ++line) {
                sums[line] += from == OUTSIDE ? value : (REAL)in[from * inner + line];
                totals[i][line] = out[at * inner + line] + sums[line];
            }
        }
#pragma unroll
        for (int i = 0; i < BATCH; ++i) {
            for (int line = 0; next + i < count && line < lines; ++line) {
                out[(next + i) * inner + line] = totals[i][line];
            }
        }
    }
}

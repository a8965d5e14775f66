// The sums of `size` neighbours along an axis, at a cost that does not grow with `size`.
//
// The windows of a block of `size` results all hold the last sample of the first one. Each is a sum
// backwards from that sample plus a sum forwards from the next. Nothing is ever subtracted, so no
// error builds up along a line, and a NaN stays within its windows.
//
// Defines: SPAN   the adjacent lines of a work-item
//          BATCH  the positions that it reads before it writes any
// Needs:   border.cl, with an INDEX of long; rounding.cl, with an OUT of REAL; compensated_sum.cl
// Launch:  1-D, at least `items` items: one for each block of each span, any group size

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
    const CompensatedSum zero = {0, 0};

#if SPAN == 1 && BATCH == 1
    // On a single line, a CPU spends longer on the tests below than on the sums.
    if (first >= size / 2 && first + 2 * size - size / 2 <= length) {
        global const IN* window = in + (first - size / 2) * inner;
        CompensatedSum sum = zero;
        for (long at = size - 1; at >= 0; --at) {
            sum = plus_term(sum, (REAL)window[at * inner]);
            out[at * inner] = sum.value;
        }
        sum = zero;
        for (long at = 1; at < size; ++at) {
            sum = plus_term(sum, (REAL)window[(at + size - 1) * inner]);
            out[at * inner] += sum.value;
        }
        return;
    }
#endif

    CompensatedSum sums[SPAN] = {{0, 0}};
    for (long end = size; end > 0; end -= BATCH) {
        REAL samples[BATCH][SPAN];
#pragma unroll
        for (int i = 0; i < BATCH; ++i) {
            const long from = inside_position(first + end - 1 - i - size / 2, length, border);
            for (int line = 0; line < lines; ++line) {
                samples[i][line] = from == OUTSIDE ? value : (REAL)in[from * inner + line];
            }
        }
#pragma unroll
        for (int i = 0; i < BATCH; ++i) {
            const long at = end - 1 - i;
            for (int line = 0; line < lines; ++line) {
                sums[line] = plus_term(sums[line], samples[i][line]);
                if (at >= 0 && at < count) {
                    out[at * inner + line] = sums[line].value;
                }
            }
        }
    }

    for (int line = 0; line < lines; ++line) {
        sums[line] = zero;
    }
    for (long next = 1; next < count; next += BATCH) {
        REAL totals[BATCH][SPAN];
#pragma unroll
        for (int i = 0; i < BATCH; ++i) {
            const long at = min(next + i, count - 1);
            const long from = inside_position(first + at + size - 1 - size / 2, length, border);
            for (int line = 0; line < lines; ++line) {
                sums[line] =
                    plus_term(sums[line], from == OUTSIDE ? value : (REAL)in[from * inner + line]);
                totals[i][line] = out[at * inner + line] + sums[line].value;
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

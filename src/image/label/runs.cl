// Finds the runs of a plane and joins those that touch, after forest.cl. The kernels run in order.
//
// Defines: VALUE  a type of the pixels' size, if only equal pixels join; undefined for a mask
// Launch:  as PlaneSchedule gives it over words; a group's words are a tile
// Memory:  the pixels start their buffer

#ifdef VALUE
typedef VALUE Pixel;
#else
typedef uchar Pixel;
#endif

// The word from `first`, as if the plane were one row. A mask's bits are flipped by `inversion`.
Word read_word(global const Pixel* pixels, int first, int size, uint inversion) {
    const uint inside = ~bits_from(size - first);
    const uint bit_before = first > 0 ? ((pixels[first - 1] != 0) ^ inversion) & 1 : 0;
#ifdef VALUE
    uint bits = 0;
    uint changes = 0;
    VALUE before = first > 0 ? pixels[first - 1] : 0;
#pragma unroll
    for (int k = 0; k < 32; ++k) {
        const VALUE value = first + k < size ? pixels[first + k] : 0;
        bits |= (uint)(value != 0) << k;
        changes |= (uint)(value != before) << k;
        before = value;
    }
#else
    const uint bits = (pack_bytes(pixels, first, size) ^ inversion) & inside;
    const uint changes = bits ^ (bits << 1 | bit_before);
#endif
    const Word word = {bits, bits & changes, (bits << 1 | bit_before) & changes & inside, 0};
    return word;
}

// Sets all of each word but `runs_before`, and counts each tile's runs.
GROUP_KERNEL void find_runs(global Word* restrict words, global uint* restrict counts,
                            global const Pixel* restrict pixels, int size, int width,
                            uint inversion) {
    local uint totals[GROUP];
    uint count = 0;
    FOR_SPAN(w, SPAN, word_count(size)) {
        Word word = read_word(pixels, 32 * w, size, inversion);
        FOR_ROWS(row, start, 32 * w, width) {
            const uint row_start = start >= 0 ? 1U << start : 0;
            word.starts |= word.bits & row_start;
            word.ends &= ~row_start;
        }
        words[w] = word;
        count += popcount(word.starts);
    }
    count = total_group(count, totals);
    if (get_local_id(0) == 0) {
        counts[get_group_id(0)] = count;
    }
}

// Each of `tiles` counts becomes the sum of those before it, and the total follows them.
// Launch one group.
GROUP_KERNEL void sum_counts(global uint* counts, int tiles) {
    local uint totals[GROUP];
    const int share = (tiles + GROUP - 1) / GROUP;
    uint sum = 0;
    FOR_SPAN(tile, share, tiles) {
        sum += counts[tile];
    }
    sum = scan_group(sum, get_local_id(0), totals);
    FOR_SPAN(tile, share, tiles) {
        const uint count = counts[tile];
        counts[tile] = sum;
        sum += count;
    }
    if (get_local_id(0) == GROUP - 1) {
        counts[tiles] = sum;
    }
}

// Numbers the runs, and makes each a tree.
GROUP_KERNEL void plant_runs(global int* restrict forest, global Word* restrict words,
                             global const uint* restrict runs_before, int size) {
    local uint totals[GROUP];
    const uint first = runs_before[get_group_id(0)];
    const uint end = runs_before[get_group_id(0) + 1];
    uint count = 0;
    FOR_SPAN(w, SPAN, word_count(size)) {
        count += popcount(words[w].starts);
    }
    count = first + scan_group(count, get_local_id(0), totals);
    FOR_SPAN(w, SPAN, word_count(size)) {
        words[w].runs_before = count;
        count += popcount(words[w].starts);
    }
    for (uint run = first + get_local_id(0); run < end; run += GROUP) {
        forest[run] = NEW_ROOT;
    }
}

// The 32 pixels from any position, as if they were a word. Those before the plane are arbitrary.
Word word_from(global const Word* words, int position) {
    const Word low = words[max(position >> 5, 0)];
    const Word high = words[max((position >> 5) + 1, 0)];
    const int shift = position & 31;
    const Word word = {upsample(high.bits, low.bits) >> shift,
                       upsample(high.starts, low.starts) >> shift,
                       upsample(high.ends, low.ends) >> shift,
                       position < 0 ? -popcount(low.starts >> shift)
                                    : low.runs_before + popcount(low.starts & ~(~0U << shift))};
    return word;
}

// Joins the runs in `part` of a word to those of the row that is `offset` pixels earlier. Two runs
// that touch do so first where one of them starts, so each pair is met once.
void join_row(global int* forest, global const Word* words, global const Pixel* pixels, int w,
              uint part, int offset, bool is_diagonal) {
    const Word here = words[w];
    const Word above = word_from(words, 32 * w - offset);
    const uint straight = (here.starts & above.bits) | (above.starts & here.bits);
    const uint up_left = is_diagonal ? here.starts & above.ends : 0;
    const uint up_right = is_diagonal ? above.starts & here.ends : 0;
    for (uint contacts = (straight | up_left | up_right) & part; contacts != 0;
         contacts &= contacts - 1) {
        const int bit = lowest_bit(contacts);
        const int run = run_at(here, bit);
        const int run_above = run_at(above, bit);
#ifdef VALUE
        // A run may start just where another ends, so up to four meet here.
        global const VALUE* const pixel = pixels + 32 * w + bit;
        if ((straight >> bit & 1) && pixel[0] == pixel[-offset]) {
            unite(forest, run, run_above);
        }
        if ((up_left >> bit & 1) && pixel[0] == pixel[-offset - 1]) {
            unite(forest, run, run_above - (above.starts >> bit & 1));
        }
        if ((up_right >> bit & 1) && pixel[-1] == pixel[-offset]) {
            unite(forest, run - (here.starts >> bit & 1), run_above);
        }
#else
        unite(forest, run, run_above);
#endif
    }
}

// Joins each row to up to four NeighbourRows. Their offsets are in pixels, and 0 ends them.
GROUP_KERNEL void join_runs(global int* forest, global const Word* restrict words,
                            global const Pixel* restrict pixels, int size, int width,
                            uint16 extents, int4 offsets, uint4 blocking_edges, uint diagonals) {
    FOR_SPAN(w, SPAN, word_count(size)) {
        if ((words[w].bits | words[w].ends) == 0) {
            continue;
        }
        FOR_ROWS(row, start, 32 * w, width) {
            const uint part = bits_from(start) & ~bits_from(start + width);
            const uint edges = edges_of(row, extents);
            int4 offset = offsets;
            uint4 blocking = blocking_edges;
            for (uint diagonal = diagonals; offset.x != 0; diagonal >>= 1) {
                if ((edges & blocking.x) == 0) {
                    join_row(forest, words, pixels, w, part, offset.x, diagonal & 1);
                }
                offset = (int4)(offset.yzw, 0);
                blocking = blocking.yzww;
            }
        }
    }
}

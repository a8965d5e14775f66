// The first pass: the nearest site within each row, after bits.cl and plane_vectors.cl.
//
// For each word, `bounds` has the position of the last site up to its end and of the first from
// its start, as far as they have been sought. They may lie in other rows.
//
// Defines: FAN  the factor by which `widen_bounds` extends the search
// Launch:  as PlaneSchedule gives it, over words or vectors
// Memory:  the mask starts its buffer

#define NONE_BEFORE (-1)
#define NONE_AFTER INT_MAX

kernel void pack_sites(global uint* restrict words, global int2* restrict bounds,
                       global const uchar* restrict mask, int size, uint inversion) {
    FOR_SPAN(w, SPAN, word_count(size)) {
        const int first = 32 * w;
        const uint bits = (pack_bytes(mask, first, size) ^ inversion) & ~bits_from(size - first);
        words[w] = bits;
        bounds[w] = bits != 0 ? (int2)(first + 31 - clz(bits), first + lowest_bit(bits))
                              : (int2)(NONE_BEFORE, NONE_AFTER);
    }
}

// From bounds that cover `reach` words each way to bounds that cover FAN times as many.
kernel void widen_bounds(global int2* restrict wider, global const int2* restrict bounds, int size,
                         int reach) {
    const int count = word_count(size);
    FOR_SPAN(w, SPAN, count) {
        int2 found = bounds[w];
        for (int k = 1; k < FAN && found.x == NONE_BEFORE && w - k * reach >= 0; ++k) {
            found.x = bounds[w - k * reach].x;
        }
        for (int k = 1; k < FAN && found.y == NONE_AFTER && w + k * reach < count; ++k) {
            found.y = bounds[w + k * reach].y;
        }
        wider[w] = found;
    }
}

// `positions` may be null. `unit` is the AxisPass's.
kernel void search_rows(global int* restrict squares, global int* restrict positions,
                        global const uint* restrict words, global const int2* restrict bounds,
                        int size, int width, float unit) {
    FOR_VECTORS(first, size) {
        const int w = first >> 5;
        const int before = w > 0 ? bounds[w - 1].x : NONE_BEFORE;
        const int after = w + 1 < word_count(size) ? bounds[w + 1].y : NONE_AFTER;
        const Ints position = first + AS_INTS(LANE_NUMBERS);
        Ints column = (int)((uint)first % width) + AS_INTS(LANE_NUMBERS);
        if (width >= LANES) {
            column = column >= width ? column - width : column;
        } else {
            column %= width;
        }

        // The word with each pixel's own bit at the top, and at the bottom.
        const Uints bit = (uint)(first & 31) + LANE_NUMBERS;
        const Uints leftwards = (Uints)words[w] << (31 - bit);
        const Uints rightwards = (Uints)words[w] >> bit;
        const Ints left = leftwards != 0 ? AS_INTS(clz(leftwards)) : position - before;
        const Ints right =
            rightwards != 0 ? 31 - AS_INTS(clz(rightwards & -rightwards)) : after - position;

        const Ints has_left = left <= column;
        const Ints has_right = right < width - column;
        // Oclgrind miscomputes the complement of a vector comparison.
        const Ints rival = has_right ? right : INT_MAX;
        const Ints step = (has_left & (left <= rival)) ? -left : right & has_right;
        const Floats length = has_left | has_right ? fabs(TO_FLOATS(step)) : INFINITY;
        store_lanes(squares, first, size, AS_INTS(length * (unit > 0 ? (Floats)unit : length)));
        if (positions != 0) {
            store_lanes(positions, first, size, position + step);
        }
    }
}

// Widens the boxes whose means and standard deviations are known, along one axis. This is a plain
// kernel.
//
// A mean is held as a pivot, which is one of the box's own samples, plus a shift. Sums are taken
// about a pivot, so their terms are as small as the box's spread, whatever its level.
//
// The windows of `block` neighbouring results, at most `size`, all hold the last cell of the first
// one, which gives the pivot. As in running_sums.cl, each is a sum backwards from that cell plus a
// sum forwards from the next.
//
// Defines: REAL  float or double
// Needs:   border.cl, with an INDEX of long
// Launch:  1-D, at least `count` items: one for each block of each line

typedef struct {
    REAL pivot;
    REAL shift;
    REAL deviation;
} Box;

// The boxes along one line. Without shifts and deviations, each is a single sample.
typedef struct {
    global const REAL* pivots;
    global const REAL* shifts;
    global const REAL* deviations;
    bool is_single;
    long length;
    long inner;
    int border;
    REAL value;
} BoxLine;

// The sum of squares is scale^2 * squares, which neither overflows nor vanishes.
typedef struct {
    REAL sum;
    REAL scale;
    REAL squares;
} Totals;

Box box_at(const BoxLine* line, long position) {
    const long from = inside_position(position, line->length, line->border);
    Box box = {line->value, 0, 0};
    if (from != OUTSIDE) {
        box.pivot = line->pivots[from * line->inner];
    }
    if (from != OUTSIDE && !line->is_single) {
        box.shift = line->shifts[from * line->inner];
        box.deviation = line->deviations[from * line->inner];
    }
    return box;
}

void add_square(Totals* totals, REAL size) {
    if (size > totals->scale) {
        const REAL ratio = totals->scale / size;
        totals->squares = totals->squares * ratio * ratio + 1;
        totals->scale = size;
    } else if (size != 0) {
        const REAL ratio = size / totals->scale;
        totals->squares += ratio * ratio;
    }
}

void add_box(Totals* totals, Box box, REAL pivot) {
    const REAL shift = (box.pivot - pivot) + box.shift;
    totals->sum += shift;
    add_square(totals, fabs(shift));
    add_square(totals, box.deviation);
}

// Of `size` terms whose mean is `shift`.
REAL deviation_of(Totals totals, REAL shift, long size) {
    const REAL root = totals.scale * sqrt(totals.squares / (REAL)size);
    const REAL share = root == 0 ? 0 : fabs(shift) / root;
    return share > 1 ? 0 : root * sqrt((1 - share) * (1 + share));
}

kernel void widen_boxes(long count, global REAL* pivots, global REAL* shifts,
                        global REAL* deviations, global const REAL* old_pivots,
                        global const REAL* old_shifts, global const REAL* old_deviations,
                        int is_single, long length, long inner, long size, long block, int border,
                        REAL value) {
    const long id = get_global_id(0);
    if (id >= count) {
        return;
    }
    const long blocks = (length + block - 1) / block;
    const long first = id / inner % blocks * block;
    const long start = id / inner / blocks * length * inner + id % inner;
    const long results = length - first < block ? length - first : block;
    const BoxLine line = {old_pivots + start,
                          old_shifts + start,
                          old_deviations + start,
                          is_single != 0,
                          length,
                          inner,
                          border,
                          value};
    const long origin = first - size / 2;
    const REAL pivot = box_at(&line, origin + size - 1).pivot;

    // The results hold the backward sums until the forward ones join them.
    Totals backward = {0, 0, 0};
    for (long at = size - 1; at >= 0; --at) {
        add_box(&backward, box_at(&line, origin + at), pivot);
        if (at < results) {
            shifts[start + (first + at) * inner] = backward.sum;
            deviations[start + (first + at) * inner] = backward.scale * sqrt(backward.squares);
        }
    }
    Totals forward = {0, 0, 0};
    for (long at = 0; at < results; ++at) {
        if (at > 0) {
            add_box(&forward, box_at(&line, origin + size - 1 + at), pivot);
        }
        const long index = start + (first + at) * inner;
        Totals both = forward;
        add_square(&both, deviations[index]);
        const REAL shift = (forward.sum + shifts[index]) / (REAL)size;
        pivots[index] = pivot;
        shifts[index] = shift;
        deviations[index] = deviation_of(both, shift, size);
    }
}

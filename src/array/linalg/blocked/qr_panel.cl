// Householder QR of a narrow panel. R replaces the top of `a`, and what lies below is left over.
//
// Step s applies reflection s - 1, moves column s to `vectors`, and posts that column's inner
// products with those to its right. Each group takes `share` rows, at least WIDTH.
//
// Defines: WIDTH  the most columns in a panel: a work-item takes one, in a slice of the rows
// Needs:   relay.cl, reflection.cl
// Launch:  1-D, a group for each share; steps 0 to `width`
// Memory:  `mail` has 2 * WIDTH elements for each group, and for one more

#define SLICES (GROUP / WIDTH)
// A work-item loads this many rows before it stores any.
#define BATCH (8 / PARTS)

INLINE T total_of(local T sums[SLICES][WIDTH], int column) {
    T total = ZERO;
    for (int slice = 0; slice < SLICES; ++slice) {
        total += sums[slice][column];
    }
    return total;
}

// The multiple of the vector that the reflection takes from a column.
INLINE T weight_of(Reflection reflection, T head, T inner_product) {
    return times(conjugate(reflection.factor),
                 plus_product(inner_product, conjugate(reflection.lead), head));
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void reflect_panel(
    MATRIX(a), MATRIX(vectors), VECTOR(T, factors), int rows, int width, int share,
    int is_hermitian, global Letter* mail, uint first_tag, int first_step, int end_step) {
    local T received[SLICES][WIDTH];
    local T heads[WIDTH];
    local T own_sums[SLICES][WIDTH];
    const int column = get_local_id(0) % WIDTH;
    const int slice = get_local_id(0) / WIDTH;
    const int groups = get_num_groups(0);
    const int first_row = get_group_id(0) * share;
    const int end_row = min(first_row + share, rows);
    // The row on the diagonal is posted after the sums of the groups.
    const int head_box = groups * WIDTH + column;
    const int boxes_in_set = (groups + 1) * WIDTH * PARTS;

    for (int step = first_step; step < end_step; ++step) {
        const uint tag = first_tag + step;
        const int last = step - 1;
        if (step > 0 && column >= last && column < width) {
            global Letter* boxes = mail + (tag - 1) % 2 * boxes_in_set;
            bool missing;
            T head;
            T sum;
            do {
                missing = false;
                head = read_post(boxes, head_box, tag - 1, &missing);
                sum = ZERO;
                for (int group = slice; group < groups; group += SLICES) {
                    sum += read_post(boxes, group * WIDTH + column, tag - 1, &missing);
                }
            } while (missing);
            received[slice][column] = sum;
            if (slice == 0) {
                heads[column] = head;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        const bool is_open = column >= step && column < width;
        T weight = ZERO;
        T next_weight = ZERO;
        if (step > 0) {
            const Reflection reflection =
                reflection_of(heads[last], real_part(total_of(received, last)), is_hermitian);
            if (is_open) {
                weight = weight_of(reflection, heads[column], total_of(received, column));
                next_weight = weight_of(reflection, heads[step], total_of(received, step));
            }
            if (first_row == 0 && slice == 0 && is_open) {
                AT(a, last, column) = plus_product(heads[column], -reflection.lead, weight);
            }
            if (get_global_id(0) == 0) {
                AT(a, last, last) = reflection.image;
                AT(vectors, last, last) = reflection.lead;
                ITEM(factors, last) = reflection.factor;
            }
        }

        global Letter* boxes = mail + tag % 2 * boxes_in_set;
        T sum = ZERO;
        for (int first = first_row + slice; is_open && first < end_row; first += BATCH * SLICES) {
            T own[BATCH];
            T next[BATCH];
            T vector[BATCH];
#pragma unroll
            for (int i = 0; i < BATCH; ++i) {
                const int row = first + i * SLICES;
                const bool is_inside = row >= step && row < end_row;
                own[i] = is_inside ? AT(a, row, column) : ZERO;
                next[i] = is_inside ? AT(a, row, step) : ZERO;
                vector[i] = is_inside && step > 0 ? AT(vectors, row, last) : ZERO;
            }
#pragma unroll
            for (int i = 0; i < BATCH; ++i) {
                const int row = first + i * SLICES;
                const T element = plus_product(own[i], -vector[i], weight);
                if (row == step) {
                    post(boxes, head_box, tag, element);
                } else if (row > step && row < end_row) {
                    const T beside = plus_product(next[i], -vector[i], next_weight);
                    sum = plus_product(sum, conjugate(beside), element);
                    *(column == step ? &AT(vectors, row, step) : &AT(a, row, column)) = element;
                }
            }
        }
        own_sums[slice][column] = sum;
        GROUP_FENCE;
        if (slice == 0 && is_open) {
            post(boxes, get_group_id(0) * WIDTH + column, tag, total_of(own_sums, column));
        }
        END_OF_STEP
    }
}

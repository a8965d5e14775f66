// Forward substitution with a lower triangle of at most GROUP rows, in place in `x`.
//
// Defines: GROUP  the group size: a work-item takes a row
// Needs:   field.cl
// Launch:  1-D, a group for every SIDES columns

// The columns of `x` that a group takes.
#define SIDES 4
// This many unknowns are found between two barriers.
#define STEP (8 / PARTS)

// The columns of a step pass through local memory, so that neighbouring work-items can load
// neighbouring elements. This gives the row and the column of an item's `i`-th one.
INLINE int2 share_of_step(int own, int i, bool lies_in_rows) {
    return lies_in_rows ? (int2)((own + i * GROUP) / STEP, own % STEP) : (int2)(own, i);
}

// The diagonal is that of `a`; or ones; or the reciprocals of `reciprocals`, if that is not null.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void substitute(MATRIX(x), MATRIX(a),
                                                                          VECTOR(T, reciprocals),
                                                                          int rows, int columns,
                                                                          int has_unit_diagonal,
                                                                          int is_conjugated) {
    local T staged[STEP][GROUP + 2];
    local T inverse_diagonal[GROUP];
    local T pending[STEP][SIDES];
    local T solved[STEP][SIDES];
    const int own = get_local_id(0) % GROUP;
    const int first_column = get_group_id(0) * SIDES;
    const bool lies_in_rows = abs(a_across) < abs(a_down);

    T reciprocal = from_real(1);
    if (own < rows && !has_unit_diagonal) {
        reciprocal = reciprocals ? ITEM(reciprocals, own) : over(reciprocal, AT(a, own, own));
    }
    inverse_diagonal[own] = is_conjugated ? conjugate(reciprocal) : reciprocal;
    T sums[SIDES];
#pragma unroll
    for (int k = 0; k < SIDES; ++k) {
        sums[k] = own < rows && first_column + k < columns ? AT(x, own, first_column + k) : ZERO;
    }

    // Each pass asks for the columns of the next, so the first has nothing else to do.
    T coming[STEP] = {0};
    for (int first = -STEP; first < rows; first += STEP) {
#pragma unroll
        for (int i = 0; i < STEP; ++i) {
            const int2 place = share_of_step(own, i, lies_in_rows);
            const int column = first + STEP + place.y;
            staged[place.y][place.x] = is_conjugated ? conjugate(coming[i]) : coming[i];
            coming[i] = column < place.x && place.x < rows ? AT(a, place.x, column) : ZERO;
        }
        const bool is_pending = own >= first && own < first + STEP;
#pragma unroll
        for (int k = 0; k < SIDES; ++k) {
            if (is_pending) {
                pending[own - first][k] = sums[k];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        T factors[STEP];
#pragma unroll
        for (int i = 0; i < STEP; ++i) {
            factors[i] = staged[i][own];
        }
        if (own < SIDES && first >= 0) {
            T unknowns[STEP];
#pragma unroll
            for (int i = 0; i < STEP; ++i) {
                T sum = pending[i][own];
#pragma unroll
                for (int j = 0; j < STEP; ++j) {
                    sum = j < i ? plus_product(sum, -staged[j][first + i], unknowns[j]) : sum;
                }
                unknowns[i] = times(sum, inverse_diagonal[first + i]);
                solved[i][own] = unknowns[i];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        if (is_pending) {
#pragma unroll
            for (int k = 0; k < SIDES; ++k) {
                sums[k] = solved[own - first][k];
            }
        } else if (first >= 0 && own > first && own < rows) {
#pragma unroll
            for (int i = 0; i < STEP * SIDES; ++i) {
                const int k = i % SIDES;
                sums[k] = plus_product(sums[k], -factors[i / SIDES], solved[i / SIDES][k]);
            }
        }
    }

#pragma unroll
    for (int k = 0; k < SIDES; ++k) {
        if (own < rows && first_column + k < columns) {
            AT(x, own, first_column + k) = sums[k];
        }
    }
}

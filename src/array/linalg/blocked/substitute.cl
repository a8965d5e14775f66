// Forward substitution with a lower triangle of at most GROUP rows, in place in `x`.
//
// Defines: GROUP  the group size: a work-item takes a row
// Needs:   field.cl
// Launch:  1-D, a group for every SIDES columns

// The columns of `x` that a group takes.
#define SIDES 4
// A work-item loads this many elements of its row at once, while it uses those before them.
#define AHEAD 8

// The diagonal is that of `a`; or ones; or the reciprocals of `reciprocals`, if that is not null.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void substitute(MATRIX(x), MATRIX(a),
                                                                          VECTOR(T, reciprocals),
                                                                          int rows, int columns,
                                                                          int has_unit_diagonal,
                                                                          int is_conjugated) {
    local T solved[2][SIDES];
    const int own = get_local_id(0);
    const int first_column = get_group_id(0) * SIDES;
    const int known = own < rows ? own : 0;

    T reciprocal = from_real(1);
    if (own < rows && !has_unit_diagonal) {
        reciprocal = reciprocals ? ITEM(reciprocals, own) : over(reciprocal, AT(a, own, own));
        reciprocal = is_conjugated ? conjugate(reciprocal) : reciprocal;
    }
    T sums[SIDES];
#pragma unroll
    for (int k = 0; k < SIDES; ++k) {
        sums[k] = own < rows && first_column + k < columns ? AT(x, own, first_column + k) : ZERO;
    }
    T coming[AHEAD];
#pragma unroll
    for (int i = 0; i < AHEAD; ++i) {
        coming[i] = i < known ? AT(a, own, i) : ZERO;
    }

    for (int first = 0; first < rows; first += AHEAD) {
        T factors[AHEAD];
#pragma unroll
        for (int i = 0; i < AHEAD; ++i) {
            factors[i] = is_conjugated ? conjugate(coming[i]) : coming[i];
            coming[i] = first + AHEAD + i < known ? AT(a, own, first + AHEAD + i) : ZERO;
        }
        UNROLL_STEPS
        for (int i = 0; i < AHEAD; ++i) {
            if (own == first + i) {
#pragma unroll
                for (int k = 0; k < SIDES; ++k) {
                    sums[k] = times(sums[k], reciprocal);
                    solved[i % 2][k] = sums[k];
                }
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            if (first + i < known) {
#pragma unroll
                for (int k = 0; k < SIDES; ++k) {
                    sums[k] = plus_product(sums[k], -factors[i], solved[i % 2][k]);
                }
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

// The Cholesky factor of a narrow panel: a block on the diagonal, and the rows below it.
//
// Every group factors the block for itself, so none waits for another. Each work-item keeps one row
// in registers, shifted so that the current column comes first. A pivot that is not positive gives
// NaN, which spreads to the last element of the whole factor.
//
// Defines: WIDTH  the most columns in a panel
// Needs:   field.cl
// Launch:  1-D, a group for every ITEMS - WIDTH rows below the first WIDTH, and at least one
// Memory:  `factor` does not overlap `a`

// The first WIDTH items of a group take the block.
#define ITEMS (4 * WIDTH)

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void factor_panel(MATRIX(factor),
                                                                            MATRIX(a), int rows,
                                                                            int width) {
    local T columns[2][WIDTH];
    const int id = get_local_id(0);
    const int own = id < WIDTH ? id : get_group_id(0) * (ITEMS - WIDTH) + id;
    const bool stores = own < rows && (id >= WIDTH || get_group_id(0) == 0);

    T row[WIDTH];
#pragma unroll
    for (int i = 0; i < WIDTH; ++i) {
        row[i] = own < rows && i < width && i <= own ? AT(a, own, i) : ZERO;
    }

    for (int step = 0; step < width; ++step) {
        local T* column = columns[step % 2];
        if (id < WIDTH) {
            column[(uint)(id - step) % WIDTH] = conjugate(row[0]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        const double pivot = real_part(column[0]);
        const double reciprocal_root = pivot > 0 ? rsqrt(pivot) : NAN;
        const T element = row[0] * reciprocal_root;
        const T multiple = element * reciprocal_root;
#pragma unroll
        for (int i = 1; i < WIDTH; ++i) {
            row[i - 1] = plus_product(row[i], -multiple, column[i]);
        }
        if (stores && own >= step) {
            AT(factor, own, step) = own == step ? from_real(real_part(element)) : element;
        }
    }
}

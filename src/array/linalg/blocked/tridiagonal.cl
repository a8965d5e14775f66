// Reduces a Hermitian matrix to a real tridiagonal one by reflections.
//
// Needs: relay.cl, reflection.cl

// A group takes this many of its rows at once.
#define BATCH (8 / PARTS)

INLINE T warp_total(T value) {
#if IS_COMPLEX
    return (T)(warp_sum(value.x), warp_sum(value.y));
#else
    return warp_sum(value);
#endif
}

// A reflection with the vector v changes the matrix by v * w' + w * v'. The products are rounded
// before they are added, so that the matrix stays exactly Hermitian.
INLINE T reflected(T element, T v_row, T w_row, T v_column, T w_column) {
    return element - (times(v_row, conjugate(w_column)) + times(w_row, conjugate(v_column)));
}

// The rows are dealt out to the groups, from the last row up. In step s, every group works out the
// `w` of reflection s - 1 and the vector `u` of reflection s for itself. One pass over its rows
// then applies the former and multiplies by the latter. For each row it posts that product, and the
// element of the next column. Row s of `vectors` gets `u`, which starts with a 1.
//
// Launch: 1-D, at most n groups; steps 0 to n - 1
// Memory: `scratch` has 3 rows of n for each group, and `mail` 4 * n elements
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void tridiagonalise(
    MATRIX(a), MATRIX(vectors), VECTOR(T, factors), VECTOR(double, diagonal),
    VECTOR(double, beside), int n, global T* scratch, global Letter* mail, uint first_tag,
    int first_step, int end_step) {
    local T partial[BATCH][GROUP];
    local double rooms[2][WARPS];
    local T first_product;
    local T head;
    const int id = get_local_id(0);
    const int groups = get_num_groups(0);
    const bool reports = get_group_id(0) == 0;
    const int last_row = n - 1 - get_group_id(0);
    scratch += get_group_id(0) * 3 * n;
    global T* w = scratch + 2 * n;
    T factor = first_step > 0 ? ITEM(factors, first_step - 1) : ZERO;

    // A group with no rows left stops: nobody would wait for it before overwriting its letters.
    end_step = min(end_step, reports ? n : last_row);
    for (int step = first_step; step < end_step; ++step) {
        const uint tag = first_tag + step;
        global T* v = scratch + step % 2 * n;
        global T* u = scratch + (step + 1) % 2 * n;
        const int first_column = id + (step + GROUP - 1 - id) / GROUP * GROUP;

        global Letter* boxes = mail + (tag - 1) % 2 * 2 * n * PARTS;
        double overlap = 0;
        for (int j = first_column; j < n; j += GROUP) {
            T product = ZERO;
            T element;
            if (step == 0) {
                v[j] = ZERO;
                element = AT(a, j, 0);
            }
            for (bool missing = step > 0; missing;) {
                missing = false;
                product = read_post(boxes, 2 * j, tag - 1, &missing);
                element = read_post(boxes, 2 * j + 1, tag - 1, &missing);
            }
            overlap += real_part(times(conjugate(v[j]), product));
            w[j] = product;
            u[j] = element;
            if (j == step) {
                first_product = product;
            }
        }
        const double correction = squared_modulus(factor) * group_sum(overlap, rooms[0]) / 2;

        const T first_w = times(factor, first_product) - from_real(correction);
        double rest = 0;
        for (int j = first_column; j < n; j += GROUP) {
            const T own_v = v[j];
            const T own_w = times(factor, w[j]) - correction * own_v;
            const T element = reflected(u[j], own_v, own_w, from_real(1), first_w);
            w[j] = own_w;
            u[j] = element;
            if (j > step + 1) {
                rest += squared_modulus(element);
            } else if (j > step) {
                head = element;
            } else if (reports) {
                ITEM(diagonal, step) = real_part(element);
            }
        }
        rest = group_sum(rest, rooms[1]);

        const Reflection reflection = reflection_of(head, rest, false);
        const T scale =
            rough_size(reflection.lead) > 0 ? over(from_real(1), reflection.lead) : ZERO;
        factor = reflection.factor * squared_modulus(reflection.lead);
        for (int j = first_column; j < n; j += GROUP) {
            const T element = j == step + 1 ? from_real(1) : times(u[j], scale);
            u[j] = element;
            if (reports && j > step) {
                AT(vectors, step, j) = element;
            }
        }
        if (reports && id == 0 && step + 1 < n) {
            ITEM(factors, step) = factor;
            ITEM(beside, step) = real_part(reflection.image);
        }

        boxes = mail + tag % 2 * 2 * n * PARTS;
        for (int bottom = last_row; bottom > step; bottom -= BATCH * groups) {
            T row_v[BATCH];
            T row_w[BATCH];
            T sums[BATCH];
#pragma unroll
            for (int i = 0; i < BATCH; ++i) {
                const int row = max(bottom - i * groups, step);
                row_v[i] = v[row];
                row_w[i] = w[row];
                sums[i] = ZERO;
            }
            for (int j = first_column + (first_column == step ? GROUP : 0); j < n; j += GROUP) {
                const T column_v = v[j];
                const T column_w = w[j];
                const T column_u = u[j];
                T elements[BATCH];
#pragma unroll
                for (int i = 0; i < BATCH; ++i) {
                    const int row = bottom - i * groups;
                    elements[i] = row > step ? AT(a, row, j) : ZERO;
                }
#pragma unroll
                for (int i = 0; i < BATCH; ++i) {
                    const int row = bottom - i * groups;
                    if (row > step) {
                        const T element =
                            reflected(elements[i], row_v[i], row_w[i], column_v, column_w);
                        AT(a, row, j) = element;
                        sums[i] = plus_product(sums[i], element, column_u);
                        if (j == step + 1) {
                            post(boxes, 2 * row + 1, tag, element);
                        }
                    }
                }
            }
#pragma unroll
            for (int i = 0; i < BATCH; ++i) {
                partial[i][id] = sums[i];
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            const int warp = id / WARP;
            if (warp < BATCH && bottom - warp * groups > step) {
                T sum = ZERO;
                for (int i = 0; i < WARPS; ++i) {
                    sum += partial[warp][i * WARP + id % WARP];
                }
                sum = warp_total(sum);
                if (id % WARP == 0) {
                    post(boxes, 2 * (bottom - warp * groups), tag, sum);
                }
            }
            GROUP_FENCE;
        }
    }
}

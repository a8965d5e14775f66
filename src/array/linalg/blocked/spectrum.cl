// The eigenvalues and vectors of a real symmetric tridiagonal matrix whose size is near 1.
//
// Needs: field.cl, for complex numbers

#define POINTS 64
#define ROUNDS 11
// The bits of 2^40, which is beyond any value.
#define MIDDLE 0x4270000000000000UL
#define LEAST_PIVOT 1e-300

// The reals from -2^40 to 2^40, counted in order from 0.
INLINE double real_at(ulong rank) {
    return rank >= MIDDLE ? as_double(rank - MIDDLE) : -as_double(MIDDLE - rank);
}

// A group narrows down one value, with a Sturm count from each work-item in each round. The points
// are spaced evenly over the bit patterns of the reals, so small values get all their digits too.
//
// Launch: 1-D, a group for each value from the `first` smallest up
kernel __attribute__((reqd_work_group_size(POINTS, 1, 1))) void bisect(VECTOR(double, values),
                                                                       VECTOR(double, diagonal),
                                                                       VECTOR(double, beside),
                                                                       int n, int first) {
    local uint first_above[ROUNDS];
    const uint id = get_local_id(0);
    if (id < ROUNDS) {
        first_above[id] = POINTS;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    ulong low = 0;
    ulong high = 2 * MIDDLE;
    for (int round = 0; round < ROUNDS; ++round) {
        const ulong spacing = (high - low + POINTS) / (POINTS + 1);
        const double point = real_at(min(low + (id + 1) * spacing, high));
        int at_most_point = 0;
        double pivot = 1;
        for (int i = 0; i < n; ++i) {
            const double coupling = i > 0 ? ITEM(beside, i - 1) : 0;
            pivot = (ITEM(diagonal, i) - point) - coupling * coupling / pivot;
            at_most_point += pivot < LEAST_PIVOT;
            pivot = fabs(pivot) < LEAST_PIVOT ? -LEAST_PIVOT : pivot;
        }
        if (at_most_point > first + get_group_id(0)) {
            atomic_min(first_above + round, id);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        low += first_above[round] * spacing;
        high = min(low + spacing, high);
    }
    if (id == 0) {
        const double value = real_at(high);
        ITEM(values, get_group_id(0)) = fabs(value) > 2 * LEAST_PIVOT ? value : 0;
    }
}

// Inverse iteration with the shift `value + i * width`. The imaginary part of the solution keeps
// all the eigenvectors within `width` of the value about equally, so those of a cluster stay
// independent. The shift also keeps every pivot away from zero.
//
// Launch: 1-D, at least an item for each column of `z`, any group size
// Memory: `steps` has two elements for each of `z`
kernel void filter_vectors(VECTOR(double, z), long z_across, MATRIX(steps), VECTOR(double, values),
                           VECTOR(double, diagonal), VECTOR(double, beside), int n, int count,
                           double width) {
    const int own = get_global_id(0);
    if (own >= count) {
        return;
    }
    const T shift = (T)(ITEM(values, own), width);
    T partial = ZERO;
    T multiplier = ZERO;
    double coupling = 0;
    for (int i = 0; i < n; ++i) {
        const T pivot = from_real(ITEM(diagonal, i)) - shift - coupling * multiplier;
        const T reciprocal = conjugate(pivot) * (1 / squared_modulus(pivot));
        partial = times(from_real(AT(z, i, own)) - coupling * partial, reciprocal);
        coupling = i + 1 < n ? ITEM(beside, i) : 0;
        multiplier = coupling * reciprocal;
        AT(steps, 2 * i, own) = partial;
        AT(steps, 2 * i + 1, own) = multiplier;
    }
    T x = ZERO;
    for (int i = n - 1; i >= 0; --i) {
        x = plus_product(AT(steps, 2 * i, own), -AT(steps, 2 * i + 1, own), x);
        AT(z, i, own) = width * imaginary_part(x);
    }
}

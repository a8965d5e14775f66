// The Cholesky factor of each member of a batch, from its lower triangle. A member that is not
// positive definite gives NaN throughout.
//
// Needs: members.cl

TEAM_KERNEL factor_members(BATCH(out), BATCH(a), long count, global T* scratch) {
    JOIN_TEAM(1);
    UNROLL
    for (int i = 0; i < N; ++i) {
        shared[i * PITCH + own] = i >= own ? OF_MEMBER(a, i, own) : ZERO;
    }
    MEET;
    T row[N];
    UNROLL
    for (int k = 0; k < N; ++k) {
        row[k] = shared[own * PITCH + k];
    }

    bool is_definite = true;
    UNROLL
    for (int j = 0; j < N; ++j) {
        shared[own * PITCH + j] = row[j];
        MEET;
        const double pivot = real_part(shared[j * PITCH + j]);
        is_definite &= pivot > 0 && pivot < INFINITY;
        const double reciprocal_root = rsqrt(pivot);
        row[j] = (own == j ? from_real(pivot) : row[j]) * reciprocal_root;
        const T multiple = row[j] * reciprocal_root;
        UNROLL
        for (int k = j + 1; k < N; ++k) {
            row[k] = plus_product(row[k], -multiple, conjugate(shared[k * PITCH + j]));
        }
    }

    // Neighbouring work-items then store neighbouring elements.
    MEET;
    UNROLL
    for (int k = 0; k < N; ++k) {
        shared[own * PITCH + k] = !is_definite ? UNDEFINED : k <= own ? row[k] : ZERO;
    }
    MEET;
    for (int i = 0; stores && i < N; ++i) {
        OF_MEMBER(out, i, own) = shared[i * PITCH + own];
    }
}

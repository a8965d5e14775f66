// The pivots of each member of a batch, whose product is its determinant: each exchange of rows
// negates one.
//
// Needs: small_lu.cl

TEAM_KERNEL find_pivots(MATRIX(out), BATCH(a), long count, global T* scratch) {
    JOIN_TEAM(1);
    local Pivots pivots[TEAMS];
    for (int i = 0; i < N; ++i) {
        shared[i * PITCH + own] = OF_MEMBER(a, i, own);
    }
    MEET;
    T row[N];
    UNROLL
    for (int k = 0; k < N; ++k) {
        row[k] = shared[own * PITCH + k];
    }
    eliminate(row, own, shared, pivots + team);

    bool is_negated = false;
    for (int i = 0; i < own; ++i) {
        is_negated ^= pivots[team].order[i] > pivots[team].order[own];
    }
    const T pivot = shared[own * PITCH + own];
    if (stores) {
        AT(out, member, own) = is_negated ? -pivot : pivot;
    }
}

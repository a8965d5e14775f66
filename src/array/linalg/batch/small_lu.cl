// LU with partial pivoting of each member of a batch.
//
// Needs: members.cl

// A bid for the pivot is the leading bits of an element's size, and then its row.
#define LAST_ROW 0x1ff

#define QUADS ((N + 3) / 4)

typedef struct {
    uint4 bids[QUADS];
    // The row that each pivot came from.
    int order[N];
} Pivots;

// Each work-item brings a row. The factors end in `shared`.
INLINE void eliminate(T row[N], int own, SHARED T* shared, local Pivots* pivots) {
    local uint* bids = (local uint*)pivots->bids;
    for (int i = N + own; i < 4 * QUADS; i += TEAM) {
        bids[i] = 0;
    }
    // N until this row has been the pivot.
    int place = own < N ? N : -1;
    UNROLL
    for (int j = 0; j < N; ++j) {
        const uint bid = ((uint)(as_ulong(rough_size(row[j])) >> 32) | LAST_ROW) - own;
        if (own < N) {
            bids[own] = place == N ? bid : 0;
        }
        MEET;
        uint best = 0;
        UNROLL
        for (int i = 0; i < QUADS; ++i) {
            const uint4 four = pivots->bids[i];
            best = max(best, max(max(four.x, four.y), max(four.z, four.w)));
        }
        if (place == N && bid == best) {
            place = j;
            UNROLL
            for (int k = j; k < N; ++k) {
                shared[j * PITCH + k] = row[k];
            }
        }
        MEET;
        const T pivot = shared[j * PITCH + j];
        if (place == N && rough_size(pivot) != 0) {
            row[j] = over(row[j], pivot);
            UNROLL
            for (int k = j + 1; k < N; ++k) {
                row[k] = plus_product(row[k], -row[j], shared[j * PITCH + k]);
            }
        }
    }
    if (own < N) {
        pivots->order[place] = own;
    }
    UNROLL
    for (int k = 0; k < N; ++k) {
        if (k < place) {
            shared[place * PITCH + k] = row[k];
        }
    }
    MEET;
}

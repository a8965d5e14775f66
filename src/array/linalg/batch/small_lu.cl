// LU with partial pivoting of each member of a batch.
//
// Needs: members.cl

// A bid for the pivot is the leading bits of an element's size, and then its row.
#define LAST_ROW 0x1ff

typedef struct {
    uint bids[PITCH];
    // The row that each pivot came from.
    int order[PITCH];
} Pivots;

// Each work-item brings a row. The factors end in `shared`.
INLINE void eliminate(T row[N], int own, SHARED T* shared, local Pivots* pivots) {
    bool is_free = own < N;
    UNROLL
    for (int j = 0; j < N; ++j) {
        const uint bid = ((uint)(as_ulong(rough_size(row[j])) >> 32) | LAST_ROW) - own;
        if (own < N) {
            pivots->bids[own] = is_free ? bid : 0;
        }
        MEET;
        uint best = 0;
        UNROLL
        for (int i = 0; i < N; ++i) {
            best = max(best, pivots->bids[i]);
        }
        if (is_free && bid == best) {
            is_free = false;
            pivots->order[j] = own;
            UNROLL
            for (int k = 0; k < N; ++k) {
                shared[j * PITCH + k] = row[k];
            }
        }
        MEET;
        const T pivot = shared[j * PITCH + j];
        if (is_free && rough_size(pivot) != 0) {
            row[j] = over(row[j], pivot);
            UNROLL
            for (int k = j + 1; k < N; ++k) {
                row[k] = plus_product(row[k], -row[j], shared[j * PITCH + k]);
            }
        }
    }
}

// The runs of a plane and their union-find, after bits.cl, plane_vectors.cl and group_scan.cl for
// uint.
//
// `forest` has an int for each run: an earlier run of its component, or for a root ~n, where n is
// first 0 and later the root's rank or weight. So trees have no cycles, whatever the timing.
//
// Defines: PLAIN_ACCESS  1 if a load or store of an int that races with another is still whole

#define NEW_ROOT (~0)

// A load may come from a cache, where every path through a large component finds its root. A stale
// parent is still an ancestor, and a stale root fails the exchange that would link it.
#if PLAIN_ACCESS
#define LOAD(place) (*(place))
#define LOAD_FRESH(place) (*(volatile global int*)(place))
#define STORE(place, value) (*(place) = (value))
#else
#define LOAD(place) atomic_or(place, 0)
#define LOAD_FRESH(place) LOAD(place)
#define STORE(place, value) atomic_xchg(place, value)
#endif

typedef struct __attribute__((aligned(16))) {
    uint bits;
    // The first pixel of each run, and the pixel after each run unless that starts a row.
    uint starts;
    uint ends;
    // How many runs start in earlier words.
    int runs_before;
} Word;

// The last run that starts at or before a pixel.
int run_at(Word word, int position) {
    return word.runs_before + popcount(word.starts << (31 - (position & 31))) - 1;
}

// The lowest of `bits`, and the others of its run.
uint lowest_run(Word word, uint bits) {
    const uint later_starts = word.starts & (bits ^ -bits);
    return bits & ((later_starts & -later_starts) - 1);
}

// The rows that have pixels in the word from `first`. `start` is the bit at which each begins.
#define FOR_ROWS(row, start, first, width)                                               \
    for (int row = (uint)(first) / (width), start = row * (width) - (first); start < 32; \
         ++row, start += (width))

// As RowGrid::edges. The extents end with a 0.
uint edges_of(uint row, uint16 extents) {
    uint edges = 0;
    for (uint edge = 1; extents.s0 != 0; edge <<= 1) {
        const uint outer = extents.s1 != 0 ? row / extents.s0 : 0;
        const uint at = row - outer * extents.s0;
        edges |= (at == 0 ? edge : 0) | (at == extents.s0 - 1 ? edge << 16 : 0);
        row = outer;
        extents = extents.s123456789abcdeff;
    }
    return edges;
}

// Halves the path on its way. Use it only while trees are being joined.
int find_root(global int* forest, int run) {
    for (int parent = LOAD(forest + run); parent >= 0;) {
        const int grandparent = LOAD(forest + parent);
        if (grandparent >= 0) {
            STORE(forest + run, grandparent);
        }
        run = parent;
        parent = grandparent;
    }
    return run;
}

void unite(global int* forest, int a, int b) {
    a = find_root(forest, a);
    b = find_root(forest, b);
    while (a != b) {
        const int earlier = min(a, b);
        const int parent = atomic_cmpxchg(forest + max(a, b), NEW_ROOT, earlier);
        a = parent == NEW_ROOT ? earlier : find_root(forest, parent);
        b = earlier;
    }
}

// Makes the run's root its parent, once all trees are joined. Each step is stored, so work-items
// that climb one path together double their strides.
int flatten(global int* forest, int run) {
    int root = run;
    for (int next = LOAD(forest + run); next >= 0; next = LOAD(forest + root)) {
        if (root != run) {
            STORE(forest + run, next);
        }
        root = next;
    }
    return root;
}

// A ShapeTally, after tally.cl.
//
// Defines: RANK  the labels' axes

#define LAST (RANK - 1)

struct Source {
    uint extents[16];
};

// Adds `length` pixels of one row, from the coordinates `at`.
void add_stretch(Totals* totals, const uint* at, uint length) {
    // The sums of 1, k and k^2 for k below the length give those along the row.
    const uint steps = length * (length - 1) / 2;
    const uint squared_steps = steps * (2 * length - 1) / 3;
    totals->sums[0] += length;
#pragma unroll
    for (int j = 0; j < RANK; ++j) {
        const ulong sum = (ulong)at[j] * length + (j == LAST ? steps : 0);
        totals->sums[1 + j] += sum;
#pragma unroll
        for (int i = 0; i <= j; ++i) {
            totals->sums[1 + RANK + i * RANK + j] +=
                at[i] * sum + (i == LAST ? (ulong)at[i] * steps + squared_steps : 0);
        }
        totals->maxes[j] = max(totals->maxes[j], at[j] + (j == LAST ? length - 1 : 0));
        totals->maxes[RANK + j] = max(totals->maxes[RANK + j], INT_MAX - at[j]);
    }
}

void add_run(Totals* totals, const Source* source, int label, int first, int end) {
    while (first < end) {
        uint at[RANK];
        at[0] = first;
#pragma unroll
        for (int axis = LAST; axis > 0; --axis) {
            at[axis] = at[0] % source->extents[axis];
            at[0] /= source->extents[axis];
        }
        const uint length = min((uint)(end - first), source->extents[LAST] - at[LAST]);
        add_stretch(totals, at, length);
        first += length;
    }
}

kernel void tally_shapes(global ulong* sums, global Max* bounds, global const int* restrict labels,
                         int size, uint pitch, uint16 extents) {
    local Cache cache;
    const Table table = {sums, bounds};
    Source source;
    vstore16(extents, 0, source.extents);
    tally_labels(table, &cache, &source, labels, size, pitch);
}

// The sample at a given place in the order of each window, for any rank, window and border.
//
// A range of keys that holds the answer is halved until it is one key. Its ends move to keys that
// occur, so the passes over the window number about log2 of its cells, and at most a key's bits.
//
// Needs:  window.cl and keys.cl
// Launch: 1-D, at least `count` items, any group size

kernel void select_by_walking(global KEY* restrict out, global const KEY* in, long count,
                              global const Walk* walk, uint place, ulong flip, ulong beyond) {
    const long index = get_global_id(0);
    if (index >= count) {
        return;
    }
    const Site site = site_at(walk, index);
    KEY low = 0;
    KEY high = GREATEST_KEY;
    // A first pass at 0 finds NaN, and settles a minimum.
    KEY middle = 0;
    while (low < high) {
        uint not_above = 0;
        KEY below = low;
        KEY above = high;
        for (long cell = 0; cell < walk->cell_count; ++cell) {
            const long from = neighbour(walk, &site, cell);
            const KEY key = from == OUTSIDE ? (KEY)beyond : (KEY)TO_KEYS(in[from], (KEY)flip);
            if (key <= middle) {
                ++not_above;
                below = max(below, key);
            } else {
                above = min(above, key);
            }
        }
        const bool has_nan = IS_REAL && middle == 0 && not_above > 0;
        if (not_above > place || has_nan) {
            high = below;
        } else {
            low = above;
            high = not_above == place ? above : high;
        }
        middle = low + (high - low) / 2;
    }
    out[index] = FROM_KEYS(low, (KEY)flip);
}

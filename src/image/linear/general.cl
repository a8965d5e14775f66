// Correlates an image of any rank with a window of any shape.
//
// Needs:  window.cl, rounding.cl
// Launch: 1-D, at least `count` items, any group size

kernel void correlate(global OUT* restrict out, global const IN* restrict in,
                      global const Walk* walk, global const REAL* weights, REAL value, REAL divisor,
                      long count) {
    const long index = get_global_id(0);
    if (index >= count) {
        return;
    }
    const Site site = site_at(walk, index);
    REAL sum = 0;
    for (long cell = 0; cell < walk->cell_count; ++cell) {
        const long from = neighbour(walk, &site, cell);
        // A tiny weight may have become zero as a REAL.
        if (weights[cell] != 0) {
            sum = fma(weights[cell], from == OUTSIDE ? value : (REAL)in[from], sum);
        }
    }
    out[index] = rounded(sum / divisor);
}

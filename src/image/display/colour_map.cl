// Gives each value the nearest colour of a palette, after pixels.cl.
//
// Defines: ELEMENT  the values' type
//          REAL     the type in which their levels are computed
// Launch:  1-D, at least an item for every 4 values, any group size
// Memory:  `palette` has the colours 0 to `last`, and then the one for NaN

int level_of(REAL value, REAL low, REAL scale, int last) {
    // From here on, reals are whole. Adding it rounds as `rint` does, which is slow on PoCL.
    const REAL whole = sizeof(REAL) == 4 ? 0x1p23f : 0x1p52f;
    const REAL place = (value - low) * scale;
    const REAL above_zero = place > 0 ? place : 0;
    const int level = (int)((above_zero < last ? above_zero : last) + whole - whole);
    return value != value ? last + 1 : level;
}

kernel void colour_map(global uchar* restrict out, global const ELEMENT* restrict values,
                       ulong count, global const uint* restrict palette, int last, REAL low,
                       REAL scale) {
    const size_t first = 4 * get_global_id(0);
    if (first >= count) {
        return;
    }
    const ulong4 at = four_from(first, count);
    const int4 levels =
        (int4)(level_of(values[at.x], low, scale, last), level_of(values[at.y], low, scale, last),
               level_of(values[at.z], low, scale, last), level_of(values[at.w], low, scale, last));
    store_pixels(out, first, count, as_uchar16((uint4)(FOUR_OF(palette, levels))));
}

// Gives each value the nearest colour of a palette, after pixels.cl.
//
// Defines: ELEMENT  the values' type
//          REAL     the type in which their levels are computed
// Launch:  1-D, at least an item for every 4 values, any group size
// Memory:  `palette` has the colours 0 to `last`, and then the one for NaN

int level_of(REAL value, REAL low, REAL scale, int last) {
    const REAL place = (value - low) * scale;
    const REAL above_zero = place > 0 ? place : 0;
    const int level = (int)rint(above_zero < last ? above_zero : last);
    return value != value ? last + 1 : level;
}

kernel void colour_map(global uchar* restrict out, global const ELEMENT* restrict values,
                       ulong count, global const uchar4* restrict palette, int last, REAL low,
                       REAL scale) {
    const size_t first = 4 * get_global_id(0);
    if (first < count) {
#define MAPPED(i) palette[level_of(values[i], low, scale, last)]
        store_pixels(out, first, count, FOUR_PIXELS(MAPPED, first, count));
    }
}

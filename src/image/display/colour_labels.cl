// Tints a background with a colour for each label, after pixels.cl. colour.cpp has the same
// arithmetic for the host, and explains it.
//
// Defines: LABEL  the labels' type
// Launch:  1-D, at least an item for every 4 labels, any group size
// Memory:  `background` has `depth` bytes for each label: 1 to 4, or 0 for black

// One channel of four labels' colours.
int4 colour_part(uint4 labels, int phase) {
    const int4 hue = as_int4(((labels * 2654435769u) >> 16) * 6 >> 8);
    const int4 distance = as_int4(abs((hue + phase) % 1536 - 768));
    const int4 darkest = as_int4(30 + 40 * (labels % 3));
    const int4 brightest = as_int4(255 - 45 * (labels % 2));
    return darkest + ((brightest - darkest) * clamp(distance - 256, (int4)0, (int4)256) >> 8);
}

uchar4 tinted(int4 colour, int4 weight, global const uchar* background, int depth, ulong4 at,
              int channel) {
    int4 under = 0;
    if (depth > 0) {
        const ulong4 starts = at * depth;
        under = (int4)(FOUR_OF(background + (depth < 3 ? 0 : channel), starts));
    }
    return convert_uchar4((colour * weight + under * (256 - weight) + 128) >> 8);
}

kernel void colour_labels(global uchar* restrict out, global const LABEL* labels, ulong count,
                          global const uchar* background, int depth, int opacity) {
    const size_t first = 4 * get_global_id(0);
    if (first >= count) {
        return;
    }
    const ulong4 at = four_from(first, count);
    const uint4 numbers = (uint4)(FOUR_OF(labels, at));
    const int4 weight = opacity * (int4)(labels[at.x] != 0, labels[at.y] != 0, labels[at.z] != 0,
                                         labels[at.w] != 0);
    const uchar16 planes =
        (uchar16)(tinted(colour_part(numbers, 0), weight, background, depth, at, 0),
                  tinted(colour_part(numbers, 1024), weight, background, depth, at, 1),
                  tinted(colour_part(numbers, 512), weight, background, depth, at, 2), (uchar4)0);
    store_pixels(out, first, count, planes.s048c159d26ae37bf);
}

// Tints a background with a colour for each label, after pixels.cl. colour.cpp has the same
// arithmetic for the host, and explains it.
//
// Defines: LABEL  the labels' type
// Launch:  1-D, at least an item for every 4 labels, any group size
// Memory:  `background` has `depth` bytes for each label: 1 to 4, or 0 for black

int4 colour_of(uint label) {
    const int hue = ((label * 2654435769u) >> 16) * 6 >> 8;
    const int4 distance = convert_int4(abs((hue + (int4)(0, 1024, 512, 0)) % 1536 - 768));
    const int darkest = 30 + 40 * (label % 3);
    const int brightest = 255 - 45 * (label % 2);
    return darkest + ((brightest - darkest) * clamp(distance - 256, (int4)0, (int4)256) >> 8);
}

uchar4 tinted(LABEL label, global const uchar* behind, int depth, int opacity) {
    int4 under = 0;
    if (depth > 0) {
        under = depth < 3 ? (int4)behind[0] : (int4)(behind[0], behind[1], behind[2], 0);
    }
    const int weight = label != 0 ? opacity : 0;
    return convert_uchar4((colour_of((uint)label) * weight + under * (256 - weight) + 128) >> 8);
}

kernel void colour_labels(global uchar* restrict out, global const LABEL* labels, ulong count,
                          global const uchar* background, int depth, int opacity) {
    const size_t first = 4 * get_global_id(0);
    if (first < count) {
#define TINTED(i) tinted(labels[i], background + depth * (i), depth, opacity)
        store_pixels(out, first, count, FOUR_PIXELS(TINTED, first, count));
    }
}

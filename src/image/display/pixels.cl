// Stores pixels four at a time, which makes whole words of three channels too.
//
// Defines: CHANNELS  3 or 4

// Stores the pixels from `first` on, a multiple of 4, as far as they lie below `count`.
void store_pixels(global uchar* out, size_t first, ulong count, uchar16 pixels) {
    global uchar* start = out + CHANNELS * first;
    if (first + 4 > count) {
        uchar parts[16];
        vstore16(pixels, 0, parts);
        for (uint i = 0; i < CHANNELS * (count - first); ++i) {
            start[i] = parts[i / CHANNELS * 4 + i % CHANNELS];
        }
    } else if (CHANNELS == 4) {
        *(global uchar16*)start = pixels;
    } else {
        global uchar4* words = (global uchar4*)start;
        words[0] = pixels.s0124;
        words[1] = pixels.s5689;
        words[2] = pixels.sacde;
    }
}

// The positions of the four pixels from `first` on. The last pixel stands in for those beyond it.
ulong4 four_from(ulong first, ulong count) {
    const ulong last = count - 1;
    return (ulong4)(first, first + 1 < last ? first + 1 : last, first + 2 < last ? first + 2 : last,
                    first + 3 < last ? first + 3 : last);
}

#define FOUR_OF(elements, at) (elements)[at.x], (elements)[at.y], (elements)[at.z], (elements)[at.w]

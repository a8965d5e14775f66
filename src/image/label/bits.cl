// A plane as one string of bits, 32 pixels to a word. Rows are not padded, so every load and store
// of pixels is aligned, whatever the width.

int word_count(int size) {
    return (size + 31) / 32;
}

int lowest_bit(uint bits) {
    return 31 - clz(bits & -bits);
}

// The bits from `first` up, which may be any number.
uint bits_from(int first) {
    return first >= 32 ? 0 : ~0U << max(first, 0);
}

// One bit for each byte that is not zero, among the 32 from `first`, which is a multiple of 32.
uint pack_bytes(global const uchar* bytes, int first, int size) {
    if (first + 32 > size) {
        uint bits = 0;
        for (int k = 0; first + k < size; ++k) {
            bits |= (uint)(bytes[first + k] != 0) << k;
        }
        return bits;
    }
    const uint8 quads = *(global const uint8*)(bytes + first);
    const uint8 tops = (quads | ((quads & 0x7f7f7f7fU) + 0x7f7f7f7fU)) & 0x80808080U;
    // The product gathers the top bits of four bytes.
    const uint8 nibbles = (tops * 0x00204081U) >> 28 << (uint8)(0, 4, 8, 12, 16, 20, 24, 28);
    const uint4 halves = nibbles.lo | nibbles.hi;
    return halves.x | halves.y | halves.z | halves.w;
}

// The reverse, with bytes of 0 and 1.
void unpack_bits(global uchar* bytes, int first, int size, uint bits) {
    if (first + 32 > size) {
        for (int k = 0; first + k < size; ++k) {
            bytes[first + k] = bits >> k & 1;
        }
        return;
    }
    const uint8 nibbles = (uint8)bits >> (uint8)(0, 4, 8, 12, 16, 20, 24, 28) & 15U;
    *(global uint8*)(bytes + first) = nibbles * 0x00204081U & 0x01010101U;
}

// The work-item takes `span` neighbouring things, of `count` in all.
#define FOR_SPAN(i, span, count) \
    for (int i = get_global_id(0) * (span), i##_end = min(i + (span), count); i < i##_end; ++i)

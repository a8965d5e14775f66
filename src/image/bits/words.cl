// Packed images, and the canvas on which stencils run: one vector of 32-bit words, in which each
// row has the margins that a stencil reads. These are plain kernels.
//
// A packed image is read and written as bytes, so its size of word does not matter.
//
// Defines: LANES  the words that a work-item takes: 1, or 16 for a CPU's vectors
// Needs:   border.cl
// Launch:  1-D, at least `count` items

#if LANES == 1
typedef uint Words;
#define LOAD(address) (*(address))
#define STORE(words, address) (*(address) = (words))
#define ANY(words) ((words) != 0)
#else
typedef uint16 Words;
#define LOAD(address) vload16(0, address)
#define STORE(words, address) vstore16(words, 0, address)
#define ANY(words) any((words) != 0)
#endif

// One axis of a canvas, in pixels.
typedef struct {
    int extent;
    int before;
    int padded;
} Margins;

// Pixels `first` to `first + length - 1` of a row, counted from a word of the canvas.
typedef struct {
    int word;
    int first;
    int length;
} Run;

// A work-item's share of rows that have `length` units each.
typedef struct {
    int row;
    int first;
    int end;
} Share;

Share find_share(int index, int length) {
    const int shares = (length + LANES - 1) / LANES;
    const int first = index % shares * LANES;
    const Share share = {index / shares, first, min(first + LANES, length)};
    return share;
}

uint low_bits(int count) {
    return count >= 32 ? ~0U : count <= 0 ? 0 : (1U << count) - 1;
}

// The 32 bits from `shift` onwards, which is from 0 to 31. A plain `|` would compile to an
// instruction that Oclgrind lacks.
Words funnel(Words low, Words high, int shift) {
    return bitselect(high << 1 << (31 - shift), low >> shift, (Words)(~0U >> shift));
}

kernel void pack(int count, global uchar* bytes, global const uchar* flags, int width,
                 int row_bytes) {
    if (get_global_id(0) >= count) {
        return;
    }
    const Share share = find_share((int)get_global_id(0), row_bytes);
    for (int i = share.first; i < share.end; ++i) {
        global const uchar* const from = flags + ((long)share.row * width + 8 * i);
        ulong eight = 0;
        if (8 * i + 8 <= width) {
            for (int bit = 0; bit < 8; ++bit) {
                eight |= (ulong)from[bit] << (8 * bit);
            }
        } else {
            for (int bit = 0; bit < width - 8 * i; ++bit) {
                eight |= (ulong)from[bit] << (8 * bit);
            }
        }
        // The product gathers the low bit of each byte in the top byte.
        bytes[share.row * row_bytes + i] = (uchar)(eight * 0x0102040810204080UL >> 56);
    }
}

kernel void unpack(int count, global uchar* flags, global const uchar* bytes, int width,
                   int row_bytes) {
    if (get_global_id(0) >= count) {
        return;
    }
    const Share share = find_share((int)get_global_id(0), row_bytes);
    for (int i = share.first; i < share.end; ++i) {
        const long first = (long)share.row * width + 8 * i;
        // Each byte keeps its own bit of a copy, and the sum carries that bit to its top.
        const ulong kept = bytes[share.row * row_bytes + i] * 0x0101010101010101UL;
        const ulong eight =
            ((kept & 0x8040201008040201UL) + 0x7f7f7f7f7f7f7f7fUL) >> 7 & 0x0101010101010101UL;
        if (8 * i + 8 <= width && first % 8 == 0) {
            *(global ulong*)(flags + first) = eight;
        } else {
            for (int bit = 0; bit < min(8, width - 8 * i); ++bit) {
                flags[first + bit] = (uchar)(eight >> (8 * bit));
            }
        }
    }
}

// 32 pixels of a row from `start`, of which the first `wanted` matter.
uint row_pixels(global const uchar* row, int width, int start, int wanted, int border,
                uint beyond) {
    const int first_byte = start >> 3;
    ulong bytes = 0;
    if (start >= 0 && start + 40 <= width) {
        for (int i = 0; i < 5; ++i) {
            bytes |= (ulong)row[first_byte + i] << (8 * i);
        }
        return (uint)(bytes >> (start & 7));
    }
    for (int i = max(0, -first_byte); i < 5 && 8 * (first_byte + i) < width; ++i) {
        bytes |= (ulong)row[first_byte + i] << (8 * i);
    }
    const uint inside = low_bits(width - start) & ~low_bits(-start);
    uint pixels = (uint)(bytes >> (start & 7)) & inside;
    if (border == BORDER_CONSTANT) {
        return pixels | (beyond & ~inside);
    }
    for (uint left = low_bits(wanted) & ~inside; left != 0; left &= left - 1) {
        const uint bit = left & -left;
        const int x = (int)inside_position(start + (int)popcount(bit - 1), width, border);
        pixels |= (row[x >> 3] >> (x & 7) & 1) != 0 ? bit : 0;
    }
    return pixels;
}

// Lays an image on a canvas, with `flip` toggling its bits.
kernel void extend(int count, global uint* canvas, global const uchar* bytes,
                   global const Margins* axes, int rank, int row_bytes, int border, uint beyond,
                   uint flip) {
    if (get_global_id(0) >= count) {
        return;
    }
    const Margins x = axes[rank - 1];
    const int row_words = (x.padded + 31) / 32;
    const Share share = find_share((int)get_global_id(0), row_words);
    int source = 0;
    bool is_outside = false;
    for (int i = rank - 2, rest = share.row, stride = row_bytes; i >= 0; --i) {
        const int position =
            (int)inside_position(rest % axes[i].padded - axes[i].before, axes[i].extent, border);
        is_outside = is_outside || position < 0;
        source += position * stride;
        stride *= axes[i].extent;
        rest /= axes[i].padded;
    }
    for (int i = share.first; i < share.end; ++i) {
        const uint pixels = is_outside ? beyond
                                       : row_pixels(bytes + source, x.extent, 32 * i - x.before,
                                                    x.padded - 32 * i, border, beyond);
        canvas[share.row * row_words + i] = pixels ^ flip;
    }
}

// Takes an image off a canvas, where it starts at the word `origin`.
kernel void trim(int count, global uchar* bytes, global const uint* canvas,
                 global const Margins* axes, int rank, int row_bytes, int origin, uint flip) {
    if (get_global_id(0) >= count) {
        return;
    }
    const Margins x = axes[rank - 1];
    const Share share = find_share((int)get_global_id(0), (row_bytes + 3) / 4);
    int source = origin;
    for (int i = rank - 2, rest = share.row, stride = (x.padded + 31) / 32; i >= 0; --i) {
        source += rest % axes[i].extent * stride;
        stride *= axes[i].padded;
        rest /= axes[i].extent;
    }
    for (int i = share.first; i < share.end; ++i) {
        const uint pixels = (canvas[source + i] ^ flip) & low_bits(x.extent - 32 * i);
        global uchar* const to = bytes + share.row * row_bytes + 4 * i;
        if (row_bytes % 4 == 0) {
            *(global uint*)to = pixels;
        } else {
            for (int byte = 0; byte < min(4, row_bytes - 4 * i); ++byte) {
                to[byte] = (uchar)(pixels >> (8 * byte));
            }
        }
    }
}

// Sets each pixel that has a set pixel in any of its runs. Words from `limit` would read too far.
kernel void join_runs(int count, global uint* out, global const uint* in, global const Run* runs,
                      int first_run, int end_run, int limit) {
    if (get_global_id(0) >= count) {
        return;
    }
    const int word = (int)get_global_id(0) * LANES;
    Words joined = 0;
    for (int i = first_run; i < end_run && word < limit; ++i) {
        const Run run = runs[i];
        global const uint* const from = in + word + run.word;
        const Words second = LOAD(from + 1);
        Words low = funnel(LOAD(from), second, run.first);
        Words high = funnel(second, LOAD(from + 2), run.first);
        for (int covered = 1; covered < run.length; covered *= 2) {
            const int shift = min(covered, run.length - covered);
            low |= funnel(low, high, shift);
            high |= high >> shift;
        }
        joined |= low;
    }
    STORE(joined, out + word);
}

// The eight neighbours of each pixel, anticlockwise from the east.
void find_ring(Words* ring, global const uint* centre, int row_words) {
    global const uint* const above = centre - row_words;
    global const uint* const below = centre + row_words;
    ring[0] = funnel(LOAD(centre), LOAD(centre + 1), 1);
    ring[1] = funnel(LOAD(above), LOAD(above + 1), 1);
    ring[2] = LOAD(above);
    ring[3] = funnel(LOAD(above - 1), LOAD(above), 31);
    ring[4] = funnel(LOAD(centre - 1), LOAD(centre), 31);
    ring[5] = funnel(LOAD(below - 1), LOAD(below), 31);
    ring[6] = LOAD(below);
    ring[7] = funnel(LOAD(below), LOAD(below + 1), 1);
}

// For each bit, whether it has been counted at least once, twice, three times and four times.
typedef struct {
    Words one, two, three, four;
} Tally;

void add_to_tally(Tally* tally, Words bits) {
    tally->four |= tally->three & bits;
    tally->three |= tally->two & bits;
    tally->two |= tally->one & bits;
    tally->one |= bits;
}

// These two take a canvas with margins of a row and a word, and leave the image where it lies.
kernel void step_life(int count, global uint* out, global const uint* in, int row_words) {
    if (get_global_id(0) >= count) {
        return;
    }
    const int word = (int)get_global_id(0) * LANES + row_words + 1;
    Words ring[8];
    find_ring(ring, in + word, row_words);
    const Words none = 0;
    Tally alive = {none, none, none, none};
    for (int i = 0; i < 8; ++i) {
        add_to_tally(&alive, ring[i]);
    }
    STORE((alive.three | (alive.two & LOAD(in + word))) & ~alive.four, out + word);
}

// One half of a round of Guo and Hall's thinning, which wears away one side of each shape.
kernel void step_thinning(int count, global uint* out, global const uint* in,
                          global int* last_change, int row_words, int is_second, int round) {
    if (get_global_id(0) >= count) {
        return;
    }
    const int word = (int)get_global_id(0) * LANES + row_words + 1;
    Words ring[8];
    find_ring(ring, in + word, row_words);
    const Words none = 0;
    Tally pieces = {none, none, none, none};
    Tally even_pairs = pieces;
    Tally odd_pairs = pieces;
    for (int i = 0; i < 8; i += 2) {
        const Words odd_pair = ring[i + 1] | ring[(i + 2) % 8];
        add_to_tally(&pieces, ~ring[i] & odd_pair);
        add_to_tally(&even_pairs, ring[i] | ring[i + 1]);
        add_to_tally(&odd_pairs, odd_pair);
    }
    const Words joins_nothing = pieces.one & ~pieces.two;
    const Words is_flank = even_pairs.two & odd_pairs.two & ~(even_pairs.four & odd_pairs.four);
    const Words is_sheltered = is_second ? (ring[5] | ring[6] | ~ring[3]) & ring[4]
                                         : (ring[1] | ring[2] | ~ring[7]) & ring[0];
    const Words own = LOAD(in + word);
    const Words worn = own & joins_nothing & is_flank & ~is_sheltered;
    STORE(own & ~worn, out + word);
    if (ANY(worn)) {
        *last_change = round;
    }
}

#undef LOAD
#undef STORE
#undef ANY

// A GPU's half of key_tiles.cl: a Word is a register of keys, and a Chunk is 16 bytes.
//
// Defines: IS_ALIGNED          whether every row of the input starts at a whole Chunk
//          HAS_PAIRED_MINIMUM  whether PTX has min.u16x2

#define IS_CPU 0

typedef uint4 Chunk;
#if KEY_BYTES == 8
typedef ulong Word;
#else
typedef uint Word;
#endif

// The Word with one key in every lane.
#define SPREAD(key) ((Word)(KEY)(key) * ((Word)-1 / GREATEST_KEY))

#if KEY_BYTES > 2
#define lesser_word min
#define greater_word max
#elif HAS_PAIRED_MINIMUM
INLINE uint lesser_word(uint a, uint b) {
    uint result;
    __asm__("min.u16x2 %0, %1, %2;" : "=r"(result) : "r"(a), "r"(b));
    return result;
}
INLINE uint greater_word(uint a, uint b) {
    uint result;
    __asm__("max.u16x2 %0, %1, %2;" : "=r"(result) : "r"(a), "r"(b));
    return result;
}
#else
#define lesser_word(a, b) as_uint(min(as_ushort2(a), as_ushort2(b)))
#define greater_word(a, b) as_uint(max(as_ushort2(a), as_ushort2(b)))
#endif

// The four bytes that start `shift` bytes into `low`.
INLINE uint straddling(uint low, uint high, int shift) {
    return (uint)(upsample(high, low) >> (8 * shift));
}

INLINE Word word_at(local const Word* at, int offset) {
    at += (uint)offset / LANES;
#if LANES == 1
    return *at;
#else
    const int shift = (uint)offset % LANES * KEY_BYTES;
    return straddling(at[0], shift != 0 ? at[1] : 0, shift);
#endif
}

#if KEY_BYTES == 1
// GPUs compare pairs of 16 bits, but not single bytes. So each key is the high byte of such a
// number. The low byte may be anything, since it only decides between equal keys.
typedef struct {
    uint even;
    uint odd;
} Lanes;

INLINE Lanes lesser(Lanes a, Lanes b) {
    return (Lanes){lesser_word(a.even, b.even), lesser_word(a.odd, b.odd)};
}
INLINE Lanes greater(Lanes a, Lanes b) {
    return (Lanes){greater_word(a.even, b.even), greater_word(a.odd, b.odd)};
}
INLINE Lanes tap(local const Word* at, int offset) {
    const Word word = word_at(at, offset);
    return (Lanes){word << 8, word};
}
INLINE Word packed(Lanes lanes) {
    return (lanes.even >> 8 & 0x00ff00ff) | (lanes.odd & 0xff00ff00);
}
#else
typedef Word Lanes;
#define lesser lesser_word
#define greater greater_word
#define tap word_at
#define packed(lanes) (lanes)
#endif

INLINE Chunk chunk_at(global const KEY* in, long index) {
    global const Chunk* at = (global const Chunk*)in + (ulong)index / CHUNK;
#if IS_ALIGNED
    return *at;
#else
    const int shift = (uint)index % CHUNK * KEY_BYTES;
    uint8 both = (uint8)(at[0], at[1]);
    both = shift & 8 ? both.s23456777 : both;
    both = shift & 4 ? both.s12345677 : both;
    const int rest = shift & 3;
    return (Chunk)(straddling(both.s0, both.s1, rest), straddling(both.s1, both.s2, rest),
                   straddling(both.s2, both.s3, rest), straddling(both.s3, both.s4, rest));
#endif
}

INLINE Chunk chunk_to_keys(Chunk bits, Word flip) {
#if KEY_BYTES == 8
    return as_uint4(TO_KEYS(as_ulong2(bits), flip));
#else
    return TO_KEYS(bits, flip);
#endif
}

INLINE Chunk chunk_of_words(Word word) {
#if KEY_BYTES == 8
    return as_uint4((ulong2)word);
#else
    return word;
#endif
}

INLINE void load_tile(const Tile* tile, local Word* words, TileOrigin origin) {
    const long plane = plane_start(tile, origin.plane);
    const int top = tile->row + origin.row;
    const int left = tile->column + origin.column;
    // Chunks cover the image's columns up to here. Loose ones read a Chunk further than they need.
    const int covered = IS_ALIGNED ? tile->length : max(tile->length / CHUNK - 1, 0) * CHUNK;

    const int pitch_chunks = (uint)tile->all.pitch / CHUNK;
    const int count = tile->all.rows * pitch_chunks;
    for (int first = get_local_id(0); first < count; first += BATCH * GROUP) {
        // All loads of a batch are in flight before the first is needed.
        Chunk bits[BATCH];
        bool is_wanted[BATCH];
        bool is_beyond[BATCH];
#pragma unroll
        for (int i = 0; i < BATCH; ++i) {
            const int chunk = first + i * GROUP;
            const int row = quotient(chunk, tile->all.per_pitch_chunks);
            const int column = left + (chunk - row * pitch_chunks) * CHUNK;
            is_wanted[i] = chunk < count && (uint)column < (uint)covered;
            if (is_wanted[i]) {
                const long from = row_start(tile, plane, top + row);
                is_beyond[i] = from == OUTSIDE;
                bits[i] = chunk_at(tile->in, is_beyond[i] ? 0 : from + column);
            }
        }
#pragma unroll
        for (int i = 0; i < BATCH; ++i) {
            if (is_wanted[i]) {
                ((local Chunk*)words)[first + i * GROUP] =
                    is_beyond[i] ? chunk_of_words(SPREAD(tile->all.beyond))
                                 : chunk_to_keys(bits[i], SPREAD(tile->all.flip));
            }
        }
    }

    // The columns on either side of the chunks, a key at a time.
    const int end = tile->columns + origin.extra;
    const int before = clamp(-left, origin.first, end) - origin.first;
    const int after = end - clamp(covered - left, origin.first + before, end);
    const int loose = before + after;
    for (int i = get_local_id(0); i < loose * tile->all.rows; i += GROUP) {
        const int row = (uint)i / (uint)loose;
        const int which = i - row * loose;
        const int column = which < before ? origin.first + which : end - loose + which;
        ((local KEY*)words)[row * tile->all.pitch + column] =
            key_at(tile, row_start(tile, plane, top + row), left + column);
    }
}

INLINE void store_word(const Tile* tile, int row, int column, Word keys) {
    if (row >= tile->rows || column >= tile->columns) {
        return;
    }
    const long index = tile->index + column + (long)row * tile->length;
    global KEY* to = tile->out + index;
    const Word bits = FROM_KEYS(keys, SPREAD(tile->all.flip));
#if IS_ALIGNED || LANES == 1
    *(global Word*)to = bits;
#else
    const int count = tile->columns - column;
    if (count >= LANES && (index & (LANES - 1)) == 0) {
        *(global Word*)to = bits;
    } else {
#pragma unroll
        for (int lane = 0; lane < LANES; ++lane) {
            if (lane < count) {
                to[lane] = bits >> (8 * KEY_BYTES * lane);
            }
        }
    }
#endif
}

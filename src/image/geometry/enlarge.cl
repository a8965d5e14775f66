// Enlarges planes along their rows and then down their columns, in one pass, on a CPU.
//
// A work-item takes a tile of the result. It keeps the last few rows that it has resampled, so no
// image goes to memory between the two steps. The sums are those of resize.cl, bit for bit.
//
// Defines: those of sample_lanes.cl, with a WIDTH of 8
//          IS_FLOAT32  1 if REAL is float
//          TAPS        along each axis
//          STRIP       the samples in a row of a tile; WIDTH divides it
//          BAND        the rows of a tile
// Launch:  1-D, an item for each tile of each plane
// Memory:  as in resize.cl

#define VECTORS (STRIP / WIDTH)

typedef union {
    JOIN(int, WIDTH) vector;
    int lane[WIDTH];
} IntLanes;

// One tap of a vector of neighbouring samples. A lane that reads nothing has `beyond` instead.
typedef struct {
    // From `first` on. They are close if all of them read, and within a vector that the row has.
    IntLanes steps;
    RealLanes weight;
    RealLanes reads;
    RealLanes beyond;
    int first;
    bool are_close;
} Tap;

typedef struct {
    Tap taps[VECTORS][TAPS];
} Strip;

// Resampled rows, with the row of the image that each is and the last row that it went into.
typedef struct {
    Reals line[TAPS][VECTORS];
    int source[TAPS];
    int last_use[TAPS];
} Recent;

// `sources` and `weights` are a tap's part of the tables. Lanes past `last` repeat that sample.
static void place_tap(Tap* tap, global const int* sources, global const REAL* weights, int start,
                      int last, int length, int channels, REAL fill) {
    int least = length;
    int most = 0;
    bool all_read = true;
    for (int k = 0; k < WIDTH; ++k) {
        const uint sample = min(start + k, last);
        const uint pixel = channels == 1 ? sample : sample / channels;
        tap->steps.lane[k] = max(sources[pixel], 0) * channels + sample - pixel * channels;
        tap->weight.lane[k] = weights[pixel];
        tap->reads.lane[k] = sources[pixel] >= 0;
        tap->beyond.lane[k] = weights[pixel] != 0 ? fill : 0;
        least = min(least, tap->steps.lane[k]);
        most = max(most, tap->steps.lane[k]);
        all_read &= sources[pixel] >= 0;
    }
    tap->first = least;
    tap->steps.vector -= least;
    tap->are_close = all_read && most < least + WIDTH && least + WIDTH <= length;
}

static INLINE Reals samples_of(const Tap* tap, global const IN* row) {
    row += tap->first;
#if defined(__AVX2__) && IS_FLOAT32
    // PoCL's `shuffle` goes through memory.
    if (tap->are_close) {
        return __builtin_ia32_permvarsf256(to_reals(vload8(0, row)), tap->steps.vector);
    }
#endif
    Ins samples;
#pragma unroll
    for (int k = 0; k < WIDTH; ++k) {
        samples[k] = row[tap->steps.lane[k]];
    }
    return tap->reads.vector != 0 ? to_reals(samples) : tap->beyond.vector;
}

static void resample_row(Reals* line, global const IN* row, const Strip* strip) {
    for (int v = 0; v < VECTORS; ++v) {
        Reals total = 0;
#pragma unroll
        for (int tap = 0; tap < TAPS; ++tap) {
            total += strip->taps[v][tap].weight.vector * samples_of(&strip->taps[v][tap], row);
        }
        line[v] = total;
    }
}

static const Reals* find_line(Recent* recent, int source, int use, global const IN* row,
                              const Strip* strip) {
    int slot = 0;
    for (int other = 1; other < TAPS && recent->source[slot] != source; ++other) {
        if (recent->source[other] == source || recent->last_use[other] < recent->last_use[slot]) {
            slot = other;
        }
    }
    if (recent->source[slot] != source) {
        resample_row(recent->line[slot], row, strip);
    }
    recent->source[slot] = source;
    recent->last_use[slot] = use;
    return recent->line[slot];
}

static INLINE Reals blend_lines(const Reals* const* lines, const REAL* weights, int v) {
    Reals total = 0;
#pragma unroll
    for (int tap = 0; tap < TAPS; ++tap) {
        total += weights[tap] * lines[tap][v];
    }
    return total;
}

// PoCL's `vstore8` writes narrow samples one by one.
typedef struct __attribute__((packed)) {
    Outs samples;
} Unaligned;

// `length` and `new_length` count the samples of a row.
kernel void enlarge(global OUT* restrict out, global const IN* restrict in,
                    global const int* restrict columns, global const REAL* restrict column_weights,
                    global const int* restrict rows, global const REAL* restrict row_weights,
                    int height, int length, int new_height, int new_length, int channels,
                    REAL fill) {
    const int across = (new_length + STRIP - 1) / STRIP;
    const int down = (new_height + BAND - 1) / BAND;
    const long plane = get_global_id(0) / across / down;
    const int top = get_global_id(0) / across % down * BAND;
    const int left = get_global_id(0) % across * STRIP;
    const int count = min(STRIP, new_length - left);
    in += plane * height * length;
    out += plane * new_height * new_length + left;

    Strip strip;
    Recent recent;
    for (int tap = 0; tap < TAPS; ++tap) {
        recent.source[tap] = recent.last_use[tap] = -1;
        const int entry = tap * (new_length / channels);
        for (int v = 0; v < VECTORS; ++v) {
            place_tap(&strip.taps[v][tap], columns + entry, column_weights + entry,
                      left + v * WIDTH, new_length - 1, length, channels, fill);
        }
    }
    Reals constants[2][VECTORS];
    for (int v = 0; v < VECTORS; ++v) {
        constants[0][v] = 0;
        constants[1][v] = fill;
    }

    for (int y = top; y < min(top + BAND, new_height); ++y) {
        const Reals* lines[TAPS];
        REAL weights[TAPS];
        for (int tap = 0; tap < TAPS; ++tap) {
            const int source = rows[tap * new_height + y];
            weights[tap] = row_weights[tap * new_height + y];
            lines[tap] = source < 0
                             ? constants[weights[tap] != 0]
                             : find_line(&recent, source, y, in + (long)source * length, &strip);
        }
        global OUT* const row = out + (long)y * new_length;
        for (int v = 0; v < count / WIDTH; ++v) {
            ((global Unaligned*)row)[v].samples = to_samples(blend_lines(lines, weights, v));
        }
        if (count % WIDTH != 0) {
            store_some(row + count - count % WIDTH, 1, count % WIDTH,
                       blend_lines(lines, weights, count / WIDTH));
        }
    }
}

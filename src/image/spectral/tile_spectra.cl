// Correlation by Fourier transforms of overlapping square tiles, in float64.
//
// Two tiles are the real and the imaginary part of one transform. Three kernels transform its rows;
// its columns, which they multiply by the window's spectrum and transform back; and its rows back.
// Frequencies stay in the order in which the forward transform leaves them.
//
// A transform's error is relative to the tiles' largest sample, and a direct sum's to its own
// terms. The last kernel marks each tile in which that may matter, and the host adds those up
// directly.
//
// Defines: SIDE   the side of a tile: 512
//          GROUP  the size of a work-group: 256, or 1
//          V      double; or for a group of 1, double4
// Needs:   border.cl, rounding.cl
// Launch:  1-D, a group for every LINES lines of each pair of tiles

// The error has a bound, so the order of roundings is free.
#pragma OPENCL FP_CONTRACT ON

#define GROUP_KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))

// A group transforms four lines, whose values lie side by side.
#define LINES 4
#define BUNDLE (SIDE * LINES)
#define BUNDLES (SIDE / LINES)
#define AREA (SIDE * SIDE)
#define VECTORS (LINES * (int)sizeof(double) / (int)sizeof(V))
// The values that an item has on their way at once.
#define BATCH 8

typedef struct {
    long first_pair;
    long tiles;
    int height;
    int width;
    int channels;
    int border;
    int window_height;
    int window_width;
    int down;
    int across;
    double value;
    // Of the weights' magnitudes: their sum, the least but for zeros, and a power of 2 that divides
    // all.
    double total_weight;
    double least_weight;
    double weight_unit;
    // The error may be this share of the sum of the terms' magnitudes.
    double tolerance;
    long probe_count;
} Job;

// One of the largest weights.
typedef struct {
    double row;
    double column;
    double magnitude;
} Probe;

// What a pair's samples are like. Each entry is the greatest that any sample gives.
enum { HIGH_BITS, INVERTED_HIGH_BITS, HAS_FRACTION, FACTS };

// ---- Transforms of lines in local memory

typedef struct {
    V re;
    V im;
} Complex;

// This keeps the eight values of a last stage's neighbouring items in different banks.
static uint slot(uint position) {
    return position ^ (position >> 3 & 3);
}

static INLINE Complex turned(Complex z, double re, double im) {
    const Complex result = {z.re * re - z.im * im, z.re * im + z.im * re};
    return result;
}

static INLINE void butterfly(Complex* a, Complex* b) {
    const Complex difference = {a->re - b->re, a->im - b->im};
    a->re += b->re;
    a->im += b->im;
    *b = difference;
}

static INLINE Complex quarter_turned(Complex z) {
    const Complex result = {z.im, -z.re};
    return result;
}

// Frequency k is left at the place whose three bits are those of k, reversed.
static INLINE void transform_eight(Complex* z) {
#pragma unroll
    for (int k = 0; k < 4; ++k) {
        butterfly(&z[k], &z[k + 4]);
    }
    z[5] = turned(z[5], M_SQRT1_2, -M_SQRT1_2);
    z[6] = quarter_turned(z[6]);
    z[7] = turned(z[7], -M_SQRT1_2, -M_SQRT1_2);
#pragma unroll
    for (int k = 0; k < 8; k += 4) {
        butterfly(&z[k], &z[k + 2]);
        butterfly(&z[k + 1], &z[k + 3]);
        z[k + 3] = quarter_turned(z[k + 3]);
        butterfly(&z[k], &z[k + 1]);
        butterfly(&z[k + 2], &z[k + 3]);
    }
}

// Transforms each eight values that are `stride` apart. Forwards, they are then turned by the roots
// of unity. Backwards they are turned first, which makes the stage its own transpose.
static INLINE void run_stage(local double* re, local double* im, global const double2* roots,
                             int stride, bool is_forward) {
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_local_id(0); i < SIDE / 8 * VECTORS; i += GROUP) {
        const uint phase = i / VECTORS % stride;
        const uint first = i / VECTORS / stride * 8 * stride + phase;
        const uint step = phase * (SIDE / 8 / stride);
        Complex z[8];
#pragma unroll
        for (int k = 0; k < 8; ++k) {
            const int at = slot(first + k * stride) * VECTORS + i % VECTORS;
            z[k].re = ((local V*)re)[at];
            z[k].im = ((local V*)im)[at];
            if (!is_forward && stride > 1 && k > 0) {
                z[k] = turned(z[k], roots[k * step].x, roots[k * step].y);
            }
        }
        transform_eight(z);
#pragma unroll
        for (int k = 0; k < 8; ++k) {
            Complex value = z[(k & 1) << 2 | (k & 2) | k >> 2];
            if (is_forward && stride > 1 && k > 0) {
                value = turned(value, roots[k * step].x, roots[k * step].y);
            }
            const int at = slot(first + k * stride) * VECTORS + i % VECTORS;
            ((local V*)re)[at] = value.re;
            ((local V*)im)[at] = value.im;
        }
    }
}

static INLINE void transform(local double* re, local double* im, global const double2* roots) {
    run_stage(re, im, roots, 64, true);
    run_stage(re, im, roots, 8, true);
    run_stage(re, im, roots, 1, true);
    barrier(CLK_LOCAL_MEM_FENCE);
}

// Swapping the parts makes a transform its inverse, but for the scale.
static INLINE void transform_back(local double* re, local double* im, global const double2* roots) {
    run_stage(im, re, roots, 1, false);
    run_stage(im, re, roots, 8, false);
    run_stage(im, re, roots, 64, false);
    barrier(CLK_LOCAL_MEM_FENCE);
}

// ---- Where things lie

// A bundle of rows is walked in blocks of four by four. These give the place of its value `i`.
static int row_at(uint i) {
    return i / LINES % LINES;
}

static int column_at(uint i) {
    return i / (LINES * LINES) * LINES + i % LINES;
}

static int local_place(int i) {
    return slot(column_at(i)) * LINES + row_at(i);
}

// Between kernels, a pair is its real and then its imaginary parts, each as bundles of columns.
static int stored_place(int first_row, uint i) {
    return i / (LINES * LINES) * BUNDLE + first_row * LINES + i % (LINES * LINES);
}

// `top` and `left` are those of the tile's results.
typedef struct {
    long start;
    int top;
    int left;
    // Its first sample, or null if it reaches past the image's edge.
    global const IN* corner;
} Tile;

// After an odd number of tiles, the last comes again.
static void find_tile(Tile* tile, global const IN* in, const Job* job, uint pair, int part) {
    const uint number = min(2 * (job->first_pair + pair) + part, job->tiles - 1);
    const uint band = number / job->across;
    const uint plane = band / job->down;
    tile->start = (long)(plane / job->channels) * job->height * job->width * job->channels +
                  plane % job->channels;
    tile->top = band % job->down * (SIDE + 1 - job->window_height);
    tile->left = number % job->across * (SIDE + 1 - job->window_width);
    const int y = tile->top - job->window_height / 2;
    const int x = tile->left - job->window_width / 2;
    const bool is_inside = y >= 0 && x >= 0 && y + SIDE <= job->height && x + SIDE <= job->width;
    tile->corner = is_inside ? in + tile->start + ((long)y * job->width + x) * job->channels : 0;
}

static INLINE REAL inner_sample(const Job* job, const Tile* tile, int row, int column) {
    return tile->corner[((long)row * job->width + column) * job->channels];
}

static INLINE REAL sample_of(global const IN* in, const Job* job, const Tile* tile, int row,
                             int column) {
    const int y =
        inside_position(tile->top + row - job->window_height / 2, job->height, job->border);
    const int x =
        inside_position(tile->left + column - job->window_width / 2, job->width, job->border);
    return y == OUTSIDE || x == OUTSIDE
               ? (REAL)job->value
               : (REAL)in[tile->start + ((long)y * job->width + x) * job->channels];
}

// ---- The kernels

#define LOCAL_LINES                                       \
    local double re[BUNDLE] __attribute__((aligned(32))); \
    local double im[BUNDLE] __attribute__((aligned(32)))

static INLINE void note_facts(uint* facts, REAL sample) {
    const double magnitude = fabs((double)sample);
    const uint high_bits = as_ulong(magnitude) >> 32;
    facts[HIGH_BITS] = max(facts[HIGH_BITS], high_bits | (sample != 0));
    facts[INVERTED_HIGH_BITS] = max(facts[INVERTED_HIGH_BITS], sample != 0 ? ~high_bits : 0);
    // Adding 2^52 rounds.
    facts[HAS_FRACTION] |= (IN)0.5f != 0 ? magnitude + 0x1p52 - 0x1p52 != magnitude : 0;
}

static INLINE void load_rows(local double* part, uint* facts, global const IN* in, const Job* job,
                             const Tile* tile, int first_row) {
    const int id = get_local_id(0);
    if (tile->corner == 0) {
        for (int i = id; i < BUNDLE; i += GROUP) {
            const REAL sample = sample_of(in, job, tile, first_row + row_at(i), column_at(i));
            part[local_place(i)] = sample;
            note_facts(facts, sample);
        }
        return;
    }
    for (int next = id; next < BUNDLE; next += BATCH * GROUP) {
        REAL samples[BATCH];
#pragma unroll
        for (int k = 0; k < BATCH; ++k) {
            const int i = next + k * GROUP;
            samples[k] = inner_sample(job, tile, first_row + row_at(i), column_at(i));
        }
#pragma unroll
        for (int k = 0; k < BATCH; ++k) {
            part[local_place(next + k * GROUP)] = samples[k];
            note_facts(facts, samples[k]);
        }
    }
}

// With `weights`, it transforms the window and not the image. `all_facts` is zeros.
GROUP_KERNEL void transform_rows(global double* restrict spectra, global uint* all_facts,
                                 global const IN* restrict in, global const REAL* restrict weights,
                                 global const double2* restrict roots, RECORD(Job, job)) {
    OPEN_RECORD(Job, job);
    LOCAL_LINES;
    const uint id = get_local_id(0);
    const uint pair = get_group_id(0) / BUNDLES;
    const int first_row = get_group_id(0) % BUNDLES * LINES;
    uint facts[FACTS] = {0, 0, job.border == BORDER_CONSTANT && job.value != rint(job.value)};
    if (weights != 0) {
        for (int i = id; i < BUNDLE; i += GROUP) {
            const int row = first_row + row_at(i);
            const bool is_cell = row < job.window_height && column_at(i) < job.window_width;
            re[local_place(i)] = is_cell ? weights[row * job.window_width + column_at(i)] : 0;
            im[local_place(i)] = 0;
        }
    } else {
        Tile tile;
        find_tile(&tile, in, &job, pair, 0);
        load_rows(re, facts, in, &job, &tile, first_row);
        find_tile(&tile, in, &job, pair, 1);
        load_rows(im, facts, in, &job, &tile, first_row);
    }

    transform(re, im, roots);
    spectra += (long)pair * 2 * AREA;
    for (int i = id; i < BUNDLE; i += GROUP) {
        spectra[stored_place(first_row, i)] = re[local_place(i)];
        spectra[stored_place(first_row, i) + AREA] = im[local_place(i)];
    }

    local uint* const of_group = (local uint*)re;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = id; k < FACTS; k += GROUP) {
        of_group[k] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int k = 0; k < FACTS; ++k) {
        atomic_max(&of_group[k], facts[k]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = id; weights == 0 && k < FACTS; k += GROUP) {
        atomic_max(&all_facts[(job.first_pair + pair) * FACTS + k], of_group[k]);
    }
}

static INLINE void load_columns(local double* re, local double* im, global const double* columns) {
#pragma unroll 8
    for (int i = 0; i < BUNDLE / GROUP; ++i) {
        const uint at = get_local_id(0) + i * GROUP;
        re[slot(at / LINES) * LINES + at % LINES] = columns[at];
        im[slot(at / LINES) * LINES + at % LINES] = columns[at + AREA];
    }
}

static INLINE void store_columns(global double* columns, local const double* re,
                                 local const double* im) {
    for (uint at = get_local_id(0); at < BUNDLE; at += GROUP) {
        columns[at] = re[slot(at / LINES) * LINES + at % LINES];
        columns[at + AREA] = im[slot(at / LINES) * LINES + at % LINES];
    }
}

GROUP_KERNEL void transform_columns(global double* window, global const double2* restrict roots) {
    LOCAL_LINES;
    window += get_group_id(0) * BUNDLE;
    load_columns(re, im, window);
    transform(re, im, roots);
    store_columns(window, re, im);
}

GROUP_KERNEL void filter_columns(global double* spectra, global const double* restrict window,
                                 global const double2* restrict roots) {
    LOCAL_LINES;
    window += get_group_id(0) % BUNDLES * BUNDLE;
    spectra += get_group_id(0) / BUNDLES * 2 * AREA + get_group_id(0) % BUNDLES * BUNDLE;
    load_columns(re, im, spectra);
    transform(re, im, roots);
#pragma unroll 8
    for (int k = 0; k < SIDE * VECTORS / GROUP; ++k) {
        const uint i = get_local_id(0) + k * GROUP;
        const int at = slot(i / VECTORS) * VECTORS + i % VECTORS;
        const Complex z = {((local V*)re)[at], ((local V*)im)[at]};
        const Complex w = {((global const V*)window)[i], ((global const V*)(window + AREA))[i]};
        ((local V*)re)[at] = z.re * w.re + z.im * w.im;
        ((local V*)im)[at] = z.im * w.re - z.re * w.im;
    }
    transform_back(re, im, roots);
    store_columns(spectra, re, im);
}

// What can be said of all the sums of a pair.
typedef struct {
    double error;
    // A sum is good if its terms' magnitudes add up to this.
    double enough;
    // Whether the sums are multiples of the weights' unit, and the error is too small to hide
    // which.
    bool is_exact;
    // Whether any term that is not zero is enough.
    bool has_large_terms;
    bool is_hopeless;
} Verdict;

static Verdict judge(const Job* job, global const uint* facts) {
    const double greatest = as_double((ulong)(facts[HIGH_BITS] + 1) << 32);
    const double least = as_double((ulong)~facts[INVERTED_HIGH_BITS] << 32);
    const bool is_black = facts[HIGH_BITS] == 0;
    const bool is_whole = !facts[HAS_FRACTION];

    Verdict verdict;
    verdict.error = 0x1p-49 * greatest * job->total_weight;
    verdict.enough = verdict.error / job->tolerance;
    verdict.is_exact = is_whole && 4 * verdict.error < job->weight_unit;
    verdict.has_large_terms = is_black || least * job->least_weight >= verdict.enough;
    const bool is_in_range = facts[HIGH_BITS] < 0x60000000 && (is_black || greatest > 0x1p-500);
    const bool must_be_exact = is_whole && job->weight_unit >= 1 && isfinite(job->tolerance);
    verdict.is_hopeless = !is_in_range || (must_be_exact && !verdict.is_exact);
    return verdict;
}

static bool has_enough(global const IN* in, global const Probe* probes, const Job* job,
                       const Tile* tile, int row, int column, double enough) {
    for (int k = 0; k < job->probe_count && enough > 0; ++k) {
        const REAL sample =
            sample_of(in, job, tile, row + (int)probes[k].row, column + (int)probes[k].column);
        enough -= probes[k].magnitude * fabs(sample);
    }
    return enough <= 0;
}

// `doubts` is zeros, one for each tile.
GROUP_KERNEL void restore_rows(global OUT* restrict out, global uint* doubts,
                               global const double* restrict spectra,
                               global const uint* restrict all_facts, global const IN* restrict in,
                               global const Probe* restrict probes,
                               global const double2* restrict roots, RECORD(Job, job)) {
    OPEN_RECORD(Job, job);
    LOCAL_LINES;
    const uint id = get_local_id(0);
    const uint bundles = (SIDE - job.window_height) / LINES + 1;
    const uint pair = get_group_id(0) / bundles;
    const int first_row = get_group_id(0) % bundles * LINES;
    spectra += (long)pair * 2 * AREA;
#pragma unroll 8
    for (int k = 0; k < BUNDLE / GROUP; ++k) {
        const int i = id + k * GROUP;
        re[local_place(i)] = spectra[stored_place(first_row, i)];
        im[local_place(i)] = spectra[stored_place(first_row, i) + AREA];
    }
    transform_back(re, im, roots);

    const long first_tile = 2 * (job.first_pair + pair);
    const Verdict verdict = judge(&job, all_facts + first_tile / 2 * FACTS);
    const double units = 1 / job.weight_unit;
    for (int part = 0; part < 2 && first_tile + part < job.tiles; ++part) {
        Tile tile;
        find_tile(&tile, in, &job, pair, part);
        const int rows = min(SIDE + 1 - job.window_height, job.height - tile.top);
        const int columns = min(SIDE + 1 - job.window_width, job.width - tile.left);
        bool is_in_doubt = verdict.is_hopeless;
        for (int i = id; i < BUNDLE && !is_in_doubt; i += GROUP) {
            const int row = first_row + row_at(i);
            const int column = column_at(i);
            if (row >= rows || column >= columns) {
                continue;
            }
            double sum = (part == 0 ? re : im)[local_place(i)] * (1.0 / AREA);
            if (verdict.is_exact) {
                // Adding 1.5 * 2^52 rounds.
                sum = (sum * units + 0x1.8p52 - 0x1.8p52) * job.weight_unit;
            } else if (fabs(sum) < verdict.enough || fabs(sum) <= verdict.error) {
                is_in_doubt = !verdict.has_large_terms &&
                              !has_enough(in, probes, &job, &tile, row, column, verdict.enough);
                sum = fabs(sum) <= verdict.error ? 0 : sum;
            }
            const long pixel = (long)(tile.top + row) * job.width + tile.left + column;
            out[tile.start + pixel * job.channels] = rounded(sum);
        }
        if (is_in_doubt) {
            atomic_or(&doubts[first_tile + part], 1);
        }
    }
}

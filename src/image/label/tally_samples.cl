// One channel of a SampleTally, after tally.cl.
//
// The maxima are the greatest key and the greatest complement of one. Reals are summed in a second
// pass, in fixed point, with 62 bits for the largest magnitude in the object. Each is split over
// two sums, which 2^31 pixels cannot overflow.
//
// Defines: T        the samples' type
//          TOTAL    the type of their sum
//          IS_REAL  0 or 1

#define SIGN_BIT ((Max)1 << (MAX_BITS - 1))
#define LOW_BITS 31
#define LOW_PART ((1L << LOW_BITS) - 1)

#if IS_REAL

#if MAX_BITS == 64
#define AS_BITS as_ulong
#define AS_REAL as_double
#else
#define AS_BITS as_uint
#define AS_REAL as_float
#endif

// Keys are in the order of their samples.
Max key_of(T sample) {
    return AS_BITS(sample) >= SIGN_BIT ? ~AS_BITS(sample) : AS_BITS(sample) | SIGN_BIT;
}

T sample_of(Max key) {
    return AS_REAL(key >= SIGN_BIT ? key ^ SIGN_BIT : ~key);
}

// The power of 2 that takes an object's samples to fixed point.
int scale_of(global const Max* maxes) {
    const T largest = fmax(fabs(sample_of(maxes[0])), fabs(sample_of(~maxes[1])));
    return largest > 0 && isfinite(largest) ? 2 * LOW_BITS - 1 - ilogb(largest) : 0;
}

#else

Max key_of(T sample) {
    return (Max)sample ^ ((T)-1 < 0 ? SIGN_BIT : 0);
}

T sample_of(Max key) {
    return key ^ key_of(0);
}

#endif

struct Source {
    global const T* samples;
    size_t channels;
    // The table's, in the second pass over reals; else null.
    global const Max* maxes;
};

void add_run(Totals* totals, const Source* source, int label, int first, int end) {
#if IS_REAL
    if (source->maxes != 0) {
        // The whole power may be out of the range of T.
        const int scale = scale_of(source->maxes + (size_t)(label - 1) * MAXES);
        const T factor = ldexp((T)1, scale / 2);
        const T other_factor = ldexp((T)1, scale - scale / 2);
        for (int i = first; i < end; ++i) {
            const T scaled = source->samples[i * source->channels] * factor * other_factor;
            const long fixed = isfinite(scaled) ? (long)scaled : 0;
            totals->sums[0] += fixed >> LOW_BITS;
            totals->sums[1] += fixed & LOW_PART;
        }
        return;
    }
#endif
    for (int i = first; i < end; ++i) {
        const T sample = source->samples[i * source->channels];
#if IS_REAL
        // Both of these decode as NaN, and nothing is greater.
        const Max override = isnan(sample) ? ~(Max)0 : 0;
#else
        const Max override = 0;
        totals->sums[0] += sample;
#endif
        totals->maxes[0] = max(totals->maxes[0], key_of(sample) | override);
        totals->maxes[1] = max(totals->maxes[1], ~key_of(sample) | override);
    }
}

kernel void tally_samples(global ulong* sums, global Max* maxes, global const int* restrict labels,
                          int size, uint pitch, global const T* restrict samples, ulong channels,
                          ulong channel, int is_second_pass) {
    local Cache cache;
    const Table table = {sums, maxes};
    const Source source = {samples + channel, channels, is_second_pass ? maxes : 0};
    tally_labels(table, &cache, &source, labels, size, pitch);
}

// Launch: 1-D, at least `count` items.
kernel void decode_samples(global TOTAL* restrict sum, global T* restrict minimum,
                           global T* restrict maximum, global const long* restrict sums,
                           global const Max* restrict maxes, ulong count, ulong channels,
                           ulong channel) {
    const size_t row = get_global_id(0);
    if (row >= count) {
        return;
    }
    sums += row * SUMS;
    maxes += row * MAXES;
    const size_t index = row * channels + channel;
    const T greatest = sample_of(maxes[0]);
    const T least = sample_of(~maxes[1]);
    maximum[index] = greatest;
    minimum[index] = least;
#if IS_REAL
    // Rounding the carry to nearest keeps the two parts from cancelling.
    const long carry = (sums[1] + LOW_PART / 2) >> LOW_BITS;
    const T fixed = ldexp((T)(sums[0] + carry), LOW_BITS) + (T)(sums[1] - (carry << LOW_BITS));
    sum[index] =
        isfinite(least) && isfinite(greatest) ? ldexp(fixed, -scale_of(maxes)) : least + greatest;
#else
    sum[index] = sums[0];
#endif
}

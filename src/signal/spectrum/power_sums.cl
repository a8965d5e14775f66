// Adds up the squared sizes of the Fourier transforms of tapered segments.
//
// Two segments are transformed together, as the parts of a complex one, and on a CPU each lane of a
// vector has such a pair. The transform works in place, by decimation in frequency, which leaves
// the bins in the order of their reversed digits. The host's side sorts both out, once.
//
// Defines: T       float or double
//          V       T, or a vector of LANES of them
//          LENGTH  of the transform
//          PASSES  a PASS(radix, span) for each of its passes
//          TREND   the terms of the trend to take off: 0, 1 or 2
//          GROUP   work-items in a group
// Launch:  1-D; `groups` groups for each channel, each with `rounds` rounds of 2 * LANES segments
// Memory:  `out` has LENGTH sums for each group; `levels` and `slopes` are channels x segments

#define SHARE ((LENGTH + GROUP - 1) / GROUP)

typedef struct __attribute__((aligned(2 * sizeof(V)))) {
    V real;
    V imag;
} Complex;

typedef union {
    V vector;
    T lane[LANES];
} Lanes;

// The last passes take elements 4 or 16 apart, which this spreads over the banks.
INLINE uint slot_of(uint i) {
    const uint shuffle = sizeof(T) == 4 ? (i >> 4 & 3) * 5 : (i >> 3 & 1) | (i >> 4 & 1) * 6;
    return GROUP == 1 ? i : i ^ shuffle;
}

INLINE Complex plus(Complex a, Complex b) {
    return (Complex){a.real + b.real, a.imag + b.imag};
}

INLINE Complex minus(Complex a, Complex b) {
    return (Complex){a.real - b.real, a.imag - b.imag};
}

INLINE Complex turned(Complex a, JOIN(T, 2) root) {
    return (Complex){fma(a.real, (V)root.x, -a.imag * root.y),
                     fma(a.real, (V)root.y, a.imag * root.x)};
}

INLINE void butterfly(Complex* out, const Complex* in, global const JOIN(T, 2) * roots,
                      uint radix) {
    if (radix == 4) {
        const Complex even = minus(in[0], in[2]);
        const Complex odd = {in[1].imag - in[3].imag, in[3].real - in[1].real};
        out[0] = plus(plus(in[0], in[2]), plus(in[1], in[3]));
        out[1] = plus(even, odd);
        out[2] = minus(plus(in[0], in[2]), plus(in[1], in[3]));
        out[3] = minus(even, odd);
        return;
    }
#pragma unroll
    for (uint k = 0; k < MOST_RADIX; ++k) {
        out[k] = in[0];
#pragma unroll
        for (uint j = 1; j < MOST_RADIX; ++j) {
            const uint power = j * k % radix;
            if (j < radix && k < radix) {
                out[k] = power == 0 ? plus(out[k], in[j])
                         : 2 * power == radix
                             ? minus(out[k], in[j])
                             : plus(out[k], turned(in[j], roots[power * (LENGTH / radix)]));
            }
        }
    }
}

// Splits each transform of `span` elements into `radix` shorter ones.
INLINE void split(local Complex* work, global const JOIN(T, 2) * roots, uint radix, uint span) {
    const uint gap = span / radix;
    for (uint i = get_local_id(0); i < LENGTH / radix; i += GROUP) {
        const uint first = i / gap * span + i % gap;
        Complex in[MOST_RADIX];
        Complex out[MOST_RADIX];
#pragma unroll
        for (uint k = 0; k < MOST_RADIX; ++k) {
            in[k] = work[slot_of(first + min(k, radix - 1) * gap)];
        }
        butterfly(out, in, roots, radix);
#pragma unroll
        for (uint k = 0; k < MOST_RADIX; ++k) {
            if (k < radix) {
                work[slot_of(first + k * gap)] =
                    k == 0 || gap == 1 ? out[k]
                                       : turned(out[k], roots[i % gap * k * (LENGTH / span)]);
            }
        }
    }
}

// One segment for each lane. A lane past the last segment repeats it, with a weight of 0.
typedef struct {
    global const T* samples[LANES];
    Lanes level;
    Lanes slope;
    Lanes weight;
} Segments;

INLINE Segments segments_from(long first, long count, long hop, global const T* samples,
                              global const T* levels, global const T* slopes) {
    Segments segments;
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) {
        const long index = min(first + lane, count - 1);
        segments.samples[lane] = samples + index * hop;
        segments.level.lane[lane] = TREND > 0 ? levels[index] : 0;
        segments.slope.lane[lane] = TREND > 1 ? slopes[index] : 0;
        segments.weight.lane[lane] = first + lane < count ? 1 : 0;
    }
    return segments;
}

INLINE V detrended(const Segments* segments, uint i, T from_middle) {
    Lanes samples;
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) {
        samples.lane[lane] = segments->samples[lane][i];
    }
    const V centred = samples.vector - segments->level.vector;
    return (TREND > 1 ? centred - segments->slope.vector * from_middle : centred) *
           segments->weight.vector;
}

kernel void sum_powers(global T* restrict out, global const T* in, global const T* levels,
                       global const T* slopes, global const T* window,
                       global const JOIN(T, 2) * roots, uint width, long row_length, long hop,
                       long count, long groups, int rounds) {
    local Complex work[(LENGTH + 15) / 16 * 16];
    const uint id = get_local_id(0);
    const long channel = get_group_id(0) / groups;
    const long start = get_group_id(0) % groups * rounds * 2 * LANES;
    const long end = min(start + rounds * 2 * LANES, count);
    in += channel * row_length;
    levels += TREND > 0 ? channel * count : 0;
    slopes += TREND > 1 ? channel * count : 0;

    Lanes sums[SHARE];
    for (uint k = 0; k < SHARE; ++k) {
        sums[k].vector = 0;
    }
    for (long first = start; first < end; first += 2 * LANES) {
        const Segments reals = segments_from(first, count, hop, in, levels, slopes);
        const Segments imaginaries = segments_from(first + LANES, count, hop, in, levels, slopes);
        for (uint k = 0; k < SHARE; ++k) {
            const uint i = k * GROUP + id;
            const T from_middle = i - (T)(width - 1) / 2;
            if (i < width) {
                work[slot_of(i)] = (Complex){detrended(&reals, i, from_middle) * window[i],
                                             detrended(&imaginaries, i, from_middle) * window[i]};
            } else if (i < LENGTH) {
                work[slot_of(i)] = (Complex){0, 0};
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
#define PASS(radix, span)            \
    split(work, roots, radix, span); \
    barrier(CLK_LOCAL_MEM_FENCE);
        PASSES
        // Each work-item reads just the slots that it fills next.
        for (uint k = 0; k < SHARE; ++k) {
            const uint i = k * GROUP + id;
            if (i < LENGTH) {
                const Complex bin = work[slot_of(i)];
                sums[k].vector += fma(bin.real, bin.real, bin.imag * bin.imag);
            }
        }
    }
    for (uint k = 0; k < SHARE; ++k) {
        T sum = 0;
        for (int lane = 0; lane < LANES; ++lane) {
            sum += sums[k].lane[lane];
        }
        if (k * GROUP + id < LENGTH) {
            out[get_group_id(0) * LENGTH + k * GROUP + id] = sum;
        }
    }
}

// The bilateral filter over a padded image whose channels lie `channel_pitch` apart. The window of
// result i has its cells at i + offsets[cell], so the kernel needs to know no shape or border.
//
// Defines: CHANNELS
//          LANES     the results of a work-item
//          SPREAD    the distance between them: 1 on a CPU. On a GPU, LANES is 4, and SPREAD
//                    neighbouring items read neighbouring samples
// Needs:   samples.cl
// Launch:  1-D, any group size, with items for `count` rounded up to a multiple of LANES * SPREAD
// Memory:  both buffers have room for so many

typedef JOIN(REAL, LANES) Vector;

#if SPREAD == 1
#define LOAD(from) JOIN(vload, LANES)(0, from)
#define STORE(vector, to) JOIN(vstore, LANES)(vector, 0, to)
#else
#define LOAD(from) (Vector)((from)[0], (from)[SPREAD], (from)[2 * SPREAD], (from)[3 * SPREAD])
#define STORE(vector, to) store_spread(vector, to)

void store_spread(Vector vector, global REAL* to) {
    to[0] = vector.s0;
    to[SPREAD] = vector.s1;
    to[2 * SPREAD] = vector.s2;
    to[3 * SPREAD] = vector.s3;
}
#endif

Vector weight_of(Vector exponent) {
#if SPREAD == 1
    // Beside the centre's weight of 1 this is nothing, and a CPU is slow on what is denormal.
    const Vector least = -60;
    return exp2(fmax(exponent, least)) * step(least, exponent);
#else
    return exp2(exponent);
#endif
}

// A cell's weight is exp2(closeness[cell] + value_falloff * the squared difference in value).
kernel void bilateral(global REAL* restrict out, global const REAL* restrict in,
                      global const long* restrict offsets, global const REAL* restrict closeness,
                      int cells, long centre, long channel_pitch, long count, REAL value_falloff) {
    const long first = get_global_id(0) / SPREAD * (SPREAD * LANES) + get_global_id(0) % SPREAD;
    if (first >= count) {
        return;
    }
    Vector own[CHANNELS];
    Vector sums[CHANNELS];
#pragma unroll
    for (int channel = 0; channel < CHANNELS; ++channel) {
        own[channel] = LOAD(in + first + centre + channel * channel_pitch);
        sums[channel] = 0;
    }
    Vector total = 0;
    for (int cell = 0; cell < cells; ++cell) {
        Vector differences[CHANNELS];
        Vector distance = 0;
#pragma unroll
        for (int channel = 0; channel < CHANNELS; ++channel) {
            differences[channel] =
                LOAD(in + first + offsets[cell] + channel * channel_pitch) - own[channel];
            distance = fma(differences[channel], differences[channel], distance);
        }
        const Vector weight =
            weight_of(fma(distance, (Vector)value_falloff, (Vector)closeness[cell]));
        total += weight;
#pragma unroll
        for (int channel = 0; channel < CHANNELS; ++channel) {
            sums[channel] = fma(weight, differences[channel], sums[channel]);
        }
    }
#pragma unroll
    for (int channel = 0; channel < CHANNELS; ++channel) {
        STORE(own[channel] + sums[channel] / total, out + first + channel * channel_pitch);
    }
}

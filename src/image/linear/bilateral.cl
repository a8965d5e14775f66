// The bilateral filter over a padded image whose channels lie `channel_pitch` apart. The window of
// result i has its cells at i + offsets[cell], so the kernel needs to know no shape or border.
//
// Defines: CHANNELS
//          LANES     the results of a work-item
//          SPREAD    the distance between them: 1 on a CPU. On a GPU, LANES is 4, and SPREAD
//                    neighbouring items read neighbouring samples
// Needs:   rounding.cl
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

// exp2 of what is not positive.
__attribute__((always_inline)) Vector weight_of(Vector exponent) {
#if SPREAD == 1 && LANES == 16
    // A CPU's own float exp2 takes several times as long, for cases that cannot arise here. Beside
    // the centre's weight of 1, less than 2^-60 is nothing, and what is denormal would be slow.
    const float16 least = -60;
    const float16 bounded = select(exponent, least, isless(exponent, least));
    const float16 shifted = bounded + 0x1.8p23f;
    const float16 x = (bounded - (shifted - 0x1.8p23f)) * M_LN2_F;
    float16 series = 1.0f / 720;
    series = fma(series, x, (float16)(1.0f / 120));
    series = fma(series, x, (float16)(1.0f / 24));
    series = fma(series, x, (float16)(1.0f / 6));
    series = fma(series, x, (float16)0.5f);
    series = fma(series, x, (float16)1);
    series = fma(series, x, (float16)1);
    // The nearest whole exponent is in the low bits of `shifted`.
    const float16 power = as_float16((as_uint16(shifted) + 127) << 23);
    return select(series * power, (float16)0, isless(exponent, least));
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

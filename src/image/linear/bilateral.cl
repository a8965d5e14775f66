// The bilateral filter over a padded image whose channels lie `channel_pitch` apart. The window of
// result i has its cells at i + offsets[cell], so the kernel needs to know no shape or border.
//
// Defines: CHANNELS
//          LANES     the neighbouring results of a work-item: 1, or the length of a vector
// Needs:   samples.cl
// Launch:  1-D, at least `count` / LANES items, any group size
// Memory:  both buffers have room for a whole last vector

#if LANES == 1
typedef REAL Vector;
#define LOAD(from) (*(from))
#define STORE(vector, to) (*(to) = (vector))
#else
typedef JOIN(REAL, LANES) Vector;
#define LOAD(from) JOIN(vload, LANES)(0, from)
#define STORE(vector, to) JOIN(vstore, LANES)(vector, 0, to)
#endif

// A cell's weight is exp2(closeness[cell] + value_falloff * the squared difference in value).
kernel void bilateral(global REAL* restrict out, global const REAL* restrict in,
                      global const long* restrict offsets, global const REAL* restrict closeness,
                      int cells, long centre, long channel_pitch, long count, REAL value_falloff) {
    const long first = get_global_id(0) * LANES;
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
            distance += differences[channel] * differences[channel];
        }
        // Beside the centre's weight of 1, less than this counts for nothing, and a denormal
        // would be slow.
        const Vector least = -100;
        const Vector exponent = distance * value_falloff + closeness[cell];
        const Vector weight =
            exponent < least ? (Vector)0 : exp2(exponent < least ? least : exponent);
        total += weight;
#pragma unroll
        for (int channel = 0; channel < CHANNELS; ++channel) {
            sums[channel] += weight * differences[channel];
        }
    }
#pragma unroll
    for (int channel = 0; channel < CHANNELS; ++channel) {
        STORE(own[channel] + sums[channel] / total, out + first + channel * channel_pitch);
    }
}

// Converts pixels from one colour space to another. spaces.cpp has the host's twins of the
// formulas.
//
// Defines: those of sample_lanes.cl
//          FORMULA   one of the functions from a Colour to a Colour
//          CHANNELS  3 or 4
// Launch:  1-D, a work-item for each WIDTH pixels, any group size
// Memory:  both arrays are dense and start their buffers

// One channel of WIDTH pixels in each member.
typedef struct {
    Reals x;
    Reals y;
    Reals z;
} Colour;

typedef struct {
    REAL matrix[12];
    REAL in_scale;
    REAL out_scale;
    REAL alpha_in_scale;
    REAL alpha_out_scale;
} Constants;

INLINE Colour linear(Colour c, const REAL* m) {
    return (Colour){c.x * m[0] + c.y * m[1] + c.z * m[2] + m[3],
                    c.x * m[4] + c.y * m[5] + c.z * m[6] + m[7],
                    c.x * m[8] + c.y * m[9] + c.z * m[10] + m[11]};
}

INLINE Colour rgb_to_hsv(Colour rgb, const REAL* matrix) {
    const Reals red = rgb.x;
    const Reals green = rgb.y;
    const Reals blue = rgb.z;
    const Reals zero = 0;
    const Reals value = fmax(fmax(red, green), blue);
    const Reals chroma = value - fmin(fmin(red, green), blue);
    const Reals rise = blue == value ? red - green : green == value ? blue - red : green - blue;
    const Reals part = rise / chroma;
    const Reals reddish = rise < zero ? part + 6 : part;
    const Reals sector = blue == value ? part + 4 : green == value ? part + 2 : reddish;
    const Reals hue = sector * (1 / LITERAL(6.0));
    return (Colour){chroma == zero ? zero : hue, chroma == zero ? zero : chroma / value, value};
}

INLINE Reals primary(Colour hsv, REAL shift) {
    const Reals turned = (hsv.x - floor(hsv.x)) * 6 + shift;
    const Reals sector = turned < 6 ? turned : turned - 6;
    return hsv.z - hsv.z * hsv.y * clamp(fmin(sector, 4 - sector), (REAL)0, (REAL)1);
}

INLINE Colour hsv_to_rgb(Colour hsv, const REAL* matrix) {
    return (Colour){primary(hsv, 5), primary(hsv, 3), primary(hsv, 1)};
}

// Far quicker than `pow`, and as accurate for the bases near 1 that colours give.
INLINE Reals power(Reals base, REAL exponent) {
    return exp2(log2(base) * exponent);
}

INLINE Reals light_of_srgb(Reals c) {
    return c > LITERAL(0.04045) ? power((c + LITERAL(0.055)) * (1 / LITERAL(1.055)), LITERAL(2.4))
                                : c * (1 / LITERAL(12.92));
}

INLINE Reals srgb_of_light(Reals c) {
    const Reals coded = c > LITERAL(0.0031308)
                            ? power(c, 1 / LITERAL(2.4)) * LITERAL(1.055) - LITERAL(0.055)
                            : c * LITERAL(12.92);
    return coded < 0 ? (Reals)0 : coded > 1 ? (Reals)1 : coded;
}

INLINE Reals lightness_of(Reals c) {
    return c > LITERAL(0.008856) ? cbrt(c) : c * LITERAL(7.787) + 16 / LITERAL(116.0);
}

INLINE Reals light_of_lightness(Reals c) {
    return c > LITERAL(0.2068966) ? c * c * c : (c - 16 / LITERAL(116.0)) * (1 / LITERAL(7.787));
}

INLINE Colour rgb_to_lab(Colour rgb, const REAL* matrix) {
    const Colour light = {light_of_srgb(rgb.x), light_of_srgb(rgb.y), light_of_srgb(rgb.z)};
    const Colour xyz = linear(light, matrix);
    const Reals y = lightness_of(xyz.y);
    return (Colour){y * 116 - 16, (lightness_of(xyz.x) - y) * 500, (y - lightness_of(xyz.z)) * 200};
}

INLINE Colour lab_to_rgb(Colour lab, const REAL* matrix) {
    const Reals y = (lab.x + 16) * (1 / LITERAL(116.0));
    const Colour xyz = {light_of_lightness(y + lab.y * LITERAL(0.002)), light_of_lightness(y),
                        light_of_lightness(fmax(y - lab.z * LITERAL(0.005), (REAL)0))};
    const Colour light = linear(xyz, matrix);
    return (Colour){srgb_of_light(light.x), srgb_of_light(light.y), srgb_of_light(light.z)};
}

// WIDTH pixels as they lie in memory.
typedef union {
    Reals vector[CHANNELS];
    REAL sample[CHANNELS * WIDTH];
} Pixels;

INLINE Reals get_channel(const Pixels* pixels, int channel) {
    RealLanes plane;
#pragma unroll
    for (int k = 0; k < WIDTH; ++k) {
        plane.lane[k] = pixels->sample[k * CHANNELS + channel];
    }
    return plane.vector;
}

INLINE void set_channel(Pixels* pixels, int channel, Reals values) {
    const RealLanes plane = {values};
#pragma unroll
    for (int k = 0; k < WIDTH; ++k) {
        pixels->sample[k * CHANNELS + channel] = plane.lane[k];
    }
}

kernel void convert_colours(global OUT* restrict out, global const IN* restrict in, long size,
                            RECORD(Constants, constants)) {
    OPEN_RECORD(Constants, constants);
    const long first = get_global_id(0) * (long)(CHANNELS * WIDTH);
    if (first >= size) {
        return;
    }
    const int count = min(size - first, (long)(CHANNELS * WIDTH));
    Pixels pixels;
#pragma unroll
    for (int k = 0; k < CHANNELS; ++k) {
        pixels.vector[k] = count == CHANNELS * WIDTH
                               ? load_aligned(in + first + k * WIDTH)
                               : load_some(in + first + k * WIDTH, 1, count - k * WIDTH);
    }

    const Colour given = {get_channel(&pixels, 0) * constants.in_scale,
                          get_channel(&pixels, 1) * constants.in_scale,
                          get_channel(&pixels, 2) * constants.in_scale};
    const Colour result = FORMULA(given, constants.matrix);
    set_channel(&pixels, 0, result.x * constants.out_scale);
    set_channel(&pixels, 1, result.y * constants.out_scale);
    set_channel(&pixels, 2, result.z * constants.out_scale);
#if CHANNELS == 4
    set_channel(&pixels, 3,
                get_channel(&pixels, 3) * constants.alpha_in_scale * constants.alpha_out_scale);
#endif

#pragma unroll
    for (int k = 0; k < CHANNELS; ++k) {
        if (count == CHANNELS * WIDTH) {
            store_aligned(out + first + k * WIDTH, pixels.vector[k]);
        } else {
            store_some(out + first + k * WIDTH, 1, count - k * WIDTH, pixels.vector[k]);
        }
    }
}

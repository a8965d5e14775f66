// Gives each pixel of the result from a position in the image, by a B-spline.
//
// Defines: those of sample_lanes.cl and border.cl; with one tap, IN and OUT are the same unsigned
// type
//          RANK             the axes that are sampled, between the batches and the channels
//          TAPS             1, 2 or 4 along each
//          CHANNELS
//          IS_AFFINE        1 if positions come from a Map, 0 if from RANK planes of coordinates
//          COORDINATE       float, double, or long with 32 bits after the point if IS_FIXED_POINT
//          MOST_COORDINATE  a position further out gives `fill`
//          TILE_ROWS, TILE_COLUMNS    the pixels of a work-group
//          GROUP_ROWS, GROUP_COLUMNS  its work-items, which may be 1 x 1
// Launch:  1-D, `down` x `across` groups for each batch of `rows` x `columns` pixels
// Memory:  the arrays are dense and start their buffers

#if TAPS == 1
typedef IN Value;
#else
typedef REAL Value;
#endif

#define CELLS (1 << (RANK * (TAPS / 2)))

typedef struct {
    int extent[8];
} Extents;

typedef struct {
    COORDINATE rows[RANK][RANK + 1];
    long shape[RANK];
} Map;

// A pixel's taps along each axis: their offsets, which are negative outside, and their weights.
typedef struct {
    INDEX offset[RANK][TAPS];
    REAL weight[RANK][TAPS];
} Footprint;

INLINE REAL outer_weight(REAL t) {
    return t * t * t * (1 / LITERAL(6.0));
}

INLINE REAL inner_weight(REAL t) {
    return t * t * (t * LITERAL(0.5) - 1) + 2 / LITERAL(3.0);
}

// Sets the weights and gives the first tap, as SplineTaps does.
INLINE int spline_taps(COORDINATE position, REAL* weight) {
#if IS_FIXED_POINT
    const int whole = position >> 32;
    const REAL fraction = (uint)position * LITERAL(0x1p-32);
#else
    const int whole = floor(position);
    const REAL fraction = position - floor(position);
#endif
#if TAPS == 1
    return whole + (fraction >= LITERAL(0.5));
#elif TAPS == 2
    weight[0] = 1 - fraction;
    weight[1] = fraction;
    return whole;
#else
    weight[0] = outer_weight(1 - fraction);
    weight[1] = inner_weight(fraction);
    weight[2] = inner_weight(1 - fraction);
    weight[3] = outer_weight(fraction);
    return whole - 1;
#endif
}

INLINE Value weigh(const Footprint* footprint, global const IN* plane, Value fill,
                   bool all_inside) {
    Value total = 0;
#if CELLS <= 64
#pragma unroll
#endif
    for (int cell = 0; cell < CELLS; ++cell) {
        INDEX offset = 0;
        bool is_inside = true;
        REAL weight = 1;
#pragma unroll
        for (int axis = 0; axis < RANK; ++axis) {
            const int tap = (cell >> ((RANK - 1 - axis) * (TAPS / 2))) % TAPS;
            offset += footprint->offset[axis][tap];
            is_inside &= footprint->offset[axis][tap] >= 0;
            weight *= TAPS == 1 ? 1 : footprint->weight[axis][tap];
        }
        const Value sample = all_inside || is_inside ? (Value)plane[offset] : fill;
#if TAPS == 1
        total = sample;
#else
        // A weight of 0 leaves its sample out, even a NaN.
        total = weight != 0 ? total + weight * sample : total;
#endif
    }
    return total;
}

INLINE void put(global OUT* out, Value value) {
#if TAPS == 1
    *out = value;
#else
    *out = to_sample(value);
#endif
}

INLINE void sample_channels(global OUT* out, global const IN* in, Footprint* footprint,
                            const int* first, const Extents* extents, int border, Value fill,
                            bool all_inside) {
    INDEX stride = CHANNELS;
#pragma unroll
    for (int axis = RANK - 1; axis >= 0; --axis) {
#pragma unroll
        for (int tap = 0; tap < TAPS; ++tap) {
            const INDEX at = first[axis] + tap;
            footprint->offset[axis][tap] =
                (all_inside ? at : inside_position(at, extents->extent[axis], border)) * stride;
        }
        stride *= extents->extent[axis];
    }
    for (int channel = 0; channel < CHANNELS; ++channel) {
        put(out + channel, weigh(footprint, in + channel, fill, all_inside));
    }
}

INLINE void sample_pixel(global OUT* out, global const IN* in, const COORDINATE* position,
                         const Extents* extents, int margin, int border, Value fill) {
    Footprint footprint;
    int first[RANK];
    bool all_inside = true;
#pragma unroll
    for (int axis = 0; axis < RANK; ++axis) {
        first[axis] = spline_taps(position[axis], footprint.weight[axis]) + margin;
        all_inside &= first[axis] >= 0 && first[axis] <= extents->extent[axis] - TAPS;
    }
    // Two calls, so that the usual one is compiled without a test for each tap.
    if (all_inside) {
        sample_channels(out, in, &footprint, first, extents, border, fill, true);
    } else {
        sample_channels(out, in, &footprint, first, extents, border, fill, false);
    }
}

// On a CPU, the usual map is worth a form of its own that takes WIDTH pixels of a row at once.
#define HAS_RUNS (WIDTH == 8 && IS_AFFINE && IS_FIXED_POINT && RANK == 2 && TAPS == 2)

#if HAS_RUNS
// Gives what `sample_pixel` would, unless a tap lies outside. Then it does nothing.
INLINE bool sample_run(global OUT* out, global const IN* in, const Map* map, const Extents* extents,
                       long row, long column) {
    Reals weights[2][2];
    int8 first[2];
#pragma unroll
    for (int axis = 0; axis < 2; ++axis) {
        const long* const terms = map->rows[axis];
        const long8 positions = terms[0] * row + terms[1] * column + terms[2] +
                                terms[1] * (long8)(0, 1, 2, 3, 4, 5, 6, 7);
        first[axis] = as_int16(positions).odd;
        weights[axis][1] = convert_float8(as_uint16(positions).even) * 0x1p-32f;
        weights[axis][0] = 1 - weights[axis][1];
        if (min(first[axis].s0, first[axis].s7) < 0 ||
            max(first[axis].s0, first[axis].s7) > extents->extent[axis] - 2) {
            return false;
        }
    }
    const INDEX width = extents->extent[1];
    for (int channel = 0; channel < CHANNELS; ++channel) {
        Ins samples[4];
#pragma unroll
        for (int k = 0; k < 8; ++k) {
            global const IN* const corner =
                in + (first[0][k] * width + first[1][k]) * CHANNELS + channel;
#pragma unroll
            for (int cell = 0; cell < 4; ++cell) {
                samples[cell][k] = corner[(cell / 2 * (long)width + cell % 2) * CHANNELS];
            }
        }
        Reals total = 0;
#pragma unroll
        for (int cell = 0; cell < 4; ++cell) {
            const Reals weight = weights[0][cell / 2] * weights[1][cell % 2];
            total = weight != 0 ? total + weight * to_reals(samples[cell]) : total;
        }
        store_some(out + channel, CHANNELS, 8, total);
    }
    return true;
}
#endif

kernel void sample_image(global OUT* restrict out, global const IN* restrict in,
#if IS_AFFINE
                         RECORD(Map, map),
#else
                         global const COORDINATE* restrict coordinates,
#endif
                         RECORD(Extents, extents), int margin, int border, Value fill, long rows,
                         long columns, uint down, uint across) {
#if IS_AFFINE
    OPEN_RECORD(Map, map);
#endif
    OPEN_RECORD(Extents, extents);
    const uint band = (uint)get_group_id(0) / across;
    const uint batch = band / down;
    const INDEX top = (INDEX)(band - batch * down) * TILE_ROWS;
    const INDEX left = (INDEX)((uint)get_group_id(0) - band * across) * TILE_COLUMNS;
    const INDEX bottom = min(top + TILE_ROWS, (INDEX)rows);
    const INDEX right = min(left + TILE_COLUMNS, (INDEX)columns);
    INDEX batch_size = CHANNELS;
#pragma unroll
    for (int axis = 0; axis < RANK; ++axis) {
        batch_size *= extents.extent[axis];
    }
    in += (INDEX)batch * batch_size;
    out += batch * rows * columns * CHANNELS;

    const uint id = get_local_id(0);
    for (INDEX row = top + id / GROUP_COLUMNS; row < bottom; row += GROUP_ROWS) {
#if IS_AFFINE
        uint index[RANK];
        INDEX rest = row;
#pragma unroll
        for (int axis = RANK - 2; axis >= 0; --axis) {
            index[axis] = axis == 0 ? rest : rest % (INDEX)map.shape[axis];
            rest /= (INDEX)map.shape[axis];
        }
#endif
        for (INDEX column = left + id % GROUP_COLUMNS; column < right; column += GROUP_COLUMNS) {
            const INDEX pixel = row * (INDEX)columns + column;
#if HAS_RUNS
            if (column % 8 == 0 && column + 8 <= right &&
                sample_run(out + pixel * CHANNELS, in, &map, &extents, row, column)) {
                column += 7;
                continue;
            }
#endif
            COORDINATE position[RANK];
            bool is_lost = false;
#pragma unroll
            for (int axis = 0; axis < RANK; ++axis) {
#if IS_AFFINE
                index[RANK - 1] = column;
                position[axis] = map.rows[axis][RANK];
#pragma unroll
                for (int term = 0; term < RANK; ++term) {
                    position[axis] += map.rows[axis][term] * index[term];
                }
#else
                position[axis] = coordinates[axis * rows * columns + pixel];
                is_lost |= !(fabs(position[axis]) <= MOST_COORDINATE);
#endif
            }
            if (!is_lost) {
                sample_pixel(out + pixel * CHANNELS, in, position, &extents, margin, border, fill);
            }
            for (int channel = 0; is_lost && channel < CHANNELS; ++channel) {
                put(out + pixel * CHANNELS + channel, fill);
            }
        }
    }
}

// Sums by key in fixed point. A sum has as many 64-bit limbs as the values' range of bits needs,
// which is one or two for most data. Each limb takes `width` bits of a value, and has room above
// them for all its carries. Integers have one limb, which wraps.
//
// Bits are numbered from that of the least subnormal number.
//
// Defines: IN           an integer type, or the unsigned type of a real's size
//          OUT          ulong, or the real type
//          KEY          the type of the keys
//          IS_REAL      0 or 1
//          BIT_CEILING  more than the number of any bit
//          BATCH        the values that an item has on their way at once
//          SPREAD       the neighbouring items that share a value's additions, which then go
//          together GROUP        the size of a work-group

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

#define GROUP_KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))

// Each entry of a survey starts as 0, and is the greatest that any value gives: BIT_CEILING less
// the lowest bit that is set; one past the highest; and 1 for a fault.
enum { LOWEST_BIT, HIGHEST_BIT, NOT_FINITE, BAD_KEY, FINDINGS };

// If any value is not finite, two limbs after the finite ones count the positive and the negative
// infinities. NaN counts as both.
typedef struct {
    int lowest;
    int width;
    int finite_limbs;
    int limbs;
} Format;

// The limbs of `sums` elements of the result, from `first` on.
typedef struct {
    long first;
    uint sums;
    uint sum_stride;
    uint limb_stride;
    uint unused;
} Table;

#if IS_REAL

#define IS_WIDE (sizeof(IN) == 8)
#define FRACTION_BITS (IS_WIDE ? 52 : 23)
#define EXPONENT_MASK (IS_WIDE ? 0x7ff : 0xff)
#define LEAST_EXPONENT (IS_WIDE ? -1074 : -149)
// The most limbs that one value reaches.
#define PIECES (IS_WIDE ? 3 : 2)

// A value is `digits` times the bit `place`.
typedef struct {
    IN digits;
    int place;
    bool is_negative;
    bool is_finite;
} Parts;

static void split(Parts* parts, IN bits) {
    const int exponent = (bits >> FRACTION_BITS) & EXPONENT_MASK;
    const IN one = (IN)1 << FRACTION_BITS;
    parts->is_finite = exponent != EXPONENT_MASK;
    parts->digits = (bits & (one - 1)) | (parts->is_finite && exponent > 0 ? one : 0);
    parts->place = max(exponent - 1, 0);
    parts->is_negative = bits >> (8 * sizeof(IN) - 1) != 0;
}

static int bit_count(IN digits) {
    return 8 * sizeof(IN) - clz(digits);
}

static void note_value(int* found, IN bits) {
    Parts value;
    split(&value, bits);
    const bool has_bits = value.is_finite && value.digits != 0;
    const int lowest = value.place + bit_count(value.digits & -value.digits) - 1;
    found[LOWEST_BIT] = max(found[LOWEST_BIT], has_bits ? BIT_CEILING - lowest : 0);
    found[HIGHEST_BIT] =
        max(found[HIGHEST_BIT], has_bits ? value.place + bit_count(value.digits) : 0);
    found[NOT_FINITE] |= !value.is_finite;
}

// What a value's `piece` adds, and to which limb.
static long share_of(IN bits, int piece, const Format* format, int* limb) {
    Parts value;
    split(&value, bits);
    if (!value.is_finite) {
        *limb = format->finite_limbs + piece;
        return piece < 2 && (value.digits != 0 || piece == value.is_negative);
    }
    const int place = value.place - format->lowest;
    *limb = (place + FRACTION_BITS) / format->width - piece;
    const int shift = place - *limb * format->width;
    const ulong digits = value.digits;
    const ulong moved = abs(shift) >= 64 ? 0 : shift >= 0 ? digits << shift : digits >> -shift;
    const long share = moved & (((ulong)1 << format->width) - 1);
    return value.is_negative ? -share : share;
}

static OUT rounded_sum(global const long* limbs, uint stride, const Format* format) {
    if (format->limbs > format->finite_limbs) {
        const bool rises = limbs[format->finite_limbs * stride] != 0;
        const bool falls = limbs[(format->finite_limbs + 1) * stride] != 0;
        if (rises || falls) {
            return !falls ? INFINITY : !rises ? -INFINITY : NAN;
        }
    }
    long carry = 0;
    for (int i = 0; i < format->finite_limbs; ++i) {
        carry = (limbs[i * stride] + carry) >> format->width;
    }
    // The digits of the magnitude are all positive, so adding them cancels nothing.
    const long sign = carry < 0 ? -1 : 1;
    OUT magnitude = 0;
    carry = 0;
    for (int i = 0; i < format->finite_limbs; ++i) {
        const long total = sign * limbs[i * stride] + carry;
        carry = i + 1 < format->finite_limbs ? total >> format->width : 0;
        magnitude += ldexp((OUT)(total - (carry << format->width)),
                           format->lowest + i * format->width + LEAST_EXPONENT);
    }
    return sign * magnitude;
}

#else

#define PIECES 1

static void note_value(int* found, IN value) {}

static long share_of(IN value, int piece, const Format* format, int* limb) {
    *limb = 0;
    return piece == 0 ? value : 0;
}

static OUT rounded_sum(global const long* limbs, uint stride, const Format* format) {
    return limbs[0];
}

#endif

static void report(global int* survey, local int* of_group, const int* found) {
    const int id = get_local_id(0);
    for (int k = id; k < FINDINGS; k += GROUP) {
        of_group[k] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < FINDINGS; ++k) {
        atomic_max(&of_group[k], found[k]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = id; k < FINDINGS; k += GROUP) {
        atomic_max(&survey[k], of_group[k]);
    }
}

// Launch: 1-D, a group for every `spacing` values, of which it looks at the first few
GROUP_KERNEL void survey_sample(global int* survey, global const IN* restrict values, long size,
                                long spacing) {
    local int of_group[FINDINGS];
    int found[FINDINGS] = {0};
    const long first = get_group_id(0) * spacing + get_local_id(0);
    for (int k = 0; k < BATCH; ++k) {
        note_value(found, values[min(first + k * GROUP, size - 1)]);
    }
    report(survey, of_group, found);
}

// Additions to one address take turns. So a group keeps the first limbs that it meets in local
// memory, and a common key is all but sure to be among them.
#define SLOTS 2048
#define VACANT UINT_MAX

typedef struct {
    uint cell[SLOTS];
    uint low[SLOTS];
    uint high[SLOTS];
} Cache;

static void add_share(global long* limbs, local Cache* cache, uint cell, long share) {
    const uint slot = (cell + cell / SLOTS) % SLOTS;
    const uint owner = atomic_cmpxchg(&cache->cell[slot], VACANT, cell);
    if (owner != VACANT && owner != cell) {
        atom_add(&limbs[cell], share);
        return;
    }
    const uint low = share;
    const uint high = (share >> 32) + (atomic_add(&cache->low[slot], low) > UINT_MAX - low);
    if (high != 0) {
        atomic_add(&cache->high[slot], high);
    }
}

// Also surveys all the values and keys. The sums mean nothing unless the format holds those.
//
// Launch: 1-D, a group for every `span` values; `limbs` is zeros
GROUP_KERNEL void add_to_limbs(global long* limbs, global int* survey,
                               global const KEY* restrict keys, global const IN* restrict values,
                               long size, long span, long columns, long count, Table table,
                               Format format) {
    local int of_group[FINDINGS];
    int found[FINDINGS] = {0};
    local Cache cache;
    const int id = get_local_id(0);
    for (int slot = id; slot < SLOTS; slot += GROUP) {
        cache.cell[slot] = VACANT;
        cache.low[slot] = 0;
        cache.high[slot] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const long start = get_group_id(0) * span;
    const long end = min(start + span, size);
    for (long next = start + id / SPREAD; next < end; next += BATCH * GROUP / SPREAD) {
        IN value[BATCH];
        KEY key[BATCH];
        long column[BATCH];
#pragma unroll
        for (int k = 0; k < BATCH; ++k) {
            const long i = next + k * GROUP / SPREAD;
            const long row = columns == 1 ? i : i / columns;
            column[k] = i - row * columns;
            value[k] = i < end ? values[i] : 0;
            key[k] = i < end ? keys[row] : 0;
        }
#pragma unroll
        for (int k = 0; k < BATCH; ++k) {
            note_value(found, value[k]);
            found[BAD_KEY] |= (ulong)key[k] >= count;
            const ulong sum = (ulong)key[k] * columns + column[k] - table.first;
            for (int piece = id % SPREAD; sum < table.sums && piece < PIECES; piece += SPREAD) {
                int limb;
                const long share = share_of(value[k], piece, &format, &limb);
                if (share != 0 && limb >= 0 && limb < format.limbs) {
                    add_share(limbs, &cache,
                              (uint)sum * table.sum_stride + limb * table.limb_stride, share);
                }
            }
        }
    }

    report(survey, of_group, found);
    for (int slot = id; slot < SLOTS; slot += GROUP) {
        if (cache.cell[slot] != VACANT) {
            atom_add(&limbs[cache.cell[slot]], (long)upsample(cache.high[slot], cache.low[slot]));
        }
    }
}

// Launch: 1-D, at least an item for each of the table's sums, any group size
kernel void round_limbs(global OUT* restrict out, global const long* restrict limbs, Table table,
                        Format format) {
    const uint i = get_global_id(0);
    if (i < table.sums) {
        out[table.first + i] =
            rounded_sum(limbs + i * table.sum_stride, table.limb_stride, &format);
    }
}

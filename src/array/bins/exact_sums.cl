// Sums by key in fixed point. A sum has as many 64-bit limbs as the values' range of bits needs,
// and each limb takes `width` bits of a value. Integers have one limb, which wraps.
//
// The time is that of the atomic additions, so most values should lie within one limb. With float32
// that leaves room for all the limb's carries. With float64 it does not, so whoever makes a limb
// overflow adds the carry to the next one.
//
// Bits are numbered from that of the least subnormal number.
//
// Defines: IN           an integer type, or the unsigned type of a real's size
//          OUT          ulong, or the real type
//          KEY          the type of the keys
//          IS_REAL      0 or 1
//          BIT_CEILING  more than the number of any bit
//          CARRYING_WIDTH  the width of a float64's limbs
//          BATCH        the values that an item has on their way at once
//          GROUP        the size of a work-group

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

#define GROUP_KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))

// Each entry of a survey starts as 0, and is the greatest that any value gives: BIT_CEILING less
// the lowest bit that is set; one past the highest; and 1 for a fault.
enum { LOWEST_BIT, HIGHEST_BIT, NOT_FINITE, BAD_KEY, FINDINGS };

// The last of the finite limbs takes only carries. If any value is not finite, two more count the
// positive and the negative infinities. NaN counts as both.
typedef struct {
    int lowest;
    int width;
    int finite_limbs;
    int limbs;
} Format;

#if IS_REAL

#define IS_WIDE (sizeof(IN) == 8)
#define FRACTION_BITS (IS_WIDE ? 52 : 23)
#define EXPONENT_MASK (IS_WIDE ? 0x7ff : 0xff)
#define LEAST_EXPONENT (IS_WIDE ? -1074 : -149)
// The most limbs that one value reaches.
#define PIECES 2
#define CARRIES IS_WIDE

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
        return value.digits != 0 || piece == value.is_negative;
    }
    const int width = CARRIES ? CARRYING_WIDTH : format->width;
    const int place = value.place - format->lowest;
    *limb = (place + FRACTION_BITS) / width - piece;
    const int shift = place - *limb * width;
    const ulong digits = value.digits;
    const ulong moved = abs(shift) >= 64 ? 0 : shift >= 0 ? digits << shift : digits >> -shift;
    const long share = moved & (((ulong)1 << width) - 1);
    return value.is_negative ? -share : share;
}

// The `width` bits that `sign` times a limb leaves in place, with a carry in and a carry out.
static long digit_of(long limb, long sign, long* carry, int width) {
    const long mask = ((long)1 << width) - 1;
    const long total = sign * (limb & mask) + *carry;
    *carry = sign * (limb >> width) + (total >> width);
    return total & mask;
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
        digit_of(limbs[i * stride], 1, &carry, format->width);
    }
    // The digits of the magnitude are all positive, so adding them cancels nothing.
    const long sign = carry < 0 ? -1 : 1;
    OUT magnitude = 0;
    carry = 0;
    for (int i = 0; i < format->finite_limbs; ++i) {
        magnitude += ldexp((OUT)digit_of(limbs[i * stride], sign, &carry, format->width),
                           format->lowest + i * format->width + LEAST_EXPONENT);
    }
    return sign * magnitude;
}

#else

#define PIECES 1
#define CARRIES 0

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

static bool is_for_values(int limb, const Format* format) {
    return limb >= 0 && limb < format->limbs && limb != (CARRIES ? format->finite_limbs - 1 : -1);
}

// Additions to one address take turns. So a group keeps the first limbs that it meets in local
// memory, and a common key is all but sure to be among them.
#define SLOTS 2000
#define VACANT UINT_MAX

typedef struct {
    uint cell[SLOTS];
    uint low[SLOTS];
    int high[SLOTS];
    int overflows[CARRIES ? SLOTS : 1];
} Cache;

// Limb after limb, each with a cell for every sum.
typedef struct {
    global long* cells;
    uint sums;
    // The first cell of the last finite limb.
    uint last_limb;
    int width;
} Table;

// 1 or -1 if adding `share` to `old` overflows upwards or downwards, otherwise 0.
static int overflow_of(long old, long share) {
    const long sum = (ulong)old + (ulong)share;
    return ((old ^ sum) & (share ^ sum)) >= 0 ? 0 : share > 0 ? 1 : -1;
}

// What overflows of a limb are worth in the next.
static long carry_of(long overflows, const Table* table) {
    return overflows * ((long)1 << (64 - table->width));
}

// Nothing need wait for an addition to the last limb, which cannot overflow.
static void add_to_cell(const Table* table, uint cell, long share) {
    while (CARRIES && share != 0 && cell < table->last_limb) {
        share = carry_of(overflow_of(atom_add(&table->cells[cell], share), share), table);
        cell += table->sums;
    }
    if (share != 0) {
        atom_add(&table->cells[cell], share);
    }
}

// Gives whether the cache had a place for the cell.
static bool add_to_cache(local Cache* cache, uint cell, long share) {
    const uint slot = (cell + cell / SLOTS) % SLOTS;
    const uint owner = atomic_cmpxchg(&cache->cell[slot], VACANT, cell);
    if (owner != VACANT && owner != cell) {
        return false;
    }
    const uint low = share;
    const int high = (share >> 32) + (atomic_add(&cache->low[slot], low) > UINT_MAX - low);
    if (high != 0) {
        const int old = atomic_add(&cache->high[slot], high);
        const int overflow = CARRIES ? overflow_of(upsample(old, 0U), upsample(high, 0U)) : 0;
        if (overflow != 0) {
            atomic_add(&cache->overflows[slot], overflow);
        }
    }
    return true;
}

// Adds to `sums` elements of the result, from `first` on, and surveys all the values and keys. The
// sums mean nothing unless the format holds those.
//
// Launch: 1-D, a group for every `span` values; `cells` is zeros
GROUP_KERNEL void add_to_limbs(global long* cells, global int* survey,
                               global const KEY* restrict keys, global const IN* restrict values,
                               long size, long span, long columns, long count, long first,
                               uint sums, RECORD(Format, format)) {
    OPEN_RECORD(Format, format);
    local Cache cache;
    local int of_group[FINDINGS];
    const int id = get_local_id(0);
    for (int slot = id; slot < SLOTS; slot += GROUP) {
        cache.cell[slot] = VACANT;
        cache.low[slot] = 0;
        cache.high[slot] = 0;
        if (CARRIES) {
            cache.overflows[slot] = 0;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const Table table = {cells, sums, (format.finite_limbs - 1) * sums, format.width};
    int found[FINDINGS] = {0};
    const long start = get_group_id(0) * span;
    const long end = min(start + span, size);
    for (long next = start + id; next < end; next += BATCH * GROUP) {
        IN value[BATCH];
        KEY key[BATCH];
        long column[BATCH];
#pragma unroll
        for (int k = 0; k < BATCH; ++k) {
            const long i = next + k * GROUP;
            const long row = columns == 1 ? i : i / columns;
            column[k] = i - row * columns;
            value[k] = i < end ? values[i] : 0;
            key[k] = i < end ? keys[row] : 0;
        }
        // All the additions start before any one's carry is looked at.
        long shares[BATCH * PIECES];
        long olds[BATCH * PIECES];
        uint places[BATCH * PIECES];
#pragma unroll
        for (int n = 0; n < BATCH * PIECES; ++n) {
            const int k = n / PIECES;
            note_value(found, value[k]);
            found[BAD_KEY] |= (ulong)key[k] >= count;
            const ulong sum = (ulong)key[k] * columns + column[k] - first;
            int limb;
            shares[n] = share_of(value[k], n % PIECES, &format, &limb);
            places[n] = limb * sums + sum;
            olds[n] = 0;
            if (shares[n] != 0 && sum < sums && is_for_values(limb, &format) &&
                !add_to_cache(&cache, places[n], shares[n])) {
                olds[n] = atom_add(&cells[places[n]], shares[n]);
            }
        }
#pragma unroll
        for (int n = 0; n < BATCH * PIECES; ++n) {
            const int overflow = CARRIES ? overflow_of(olds[n], shares[n]) : 0;
            add_to_cell(&table, places[n] + sums, carry_of(overflow, &table));
        }
    }

    report(survey, of_group, found);
    for (int slot = id; slot < SLOTS; slot += GROUP) {
        const uint cell = cache.cell[slot];
        if (cell != VACANT) {
            add_to_cell(&table, cell, upsample(cache.high[slot], cache.low[slot]));
            add_to_cell(&table, cell + sums, CARRIES ? carry_of(cache.overflows[slot], &table) : 0);
        }
    }
}

// Launch: 1-D, at least `sums` items, any group size
kernel void round_limbs(global OUT* restrict out, global const long* restrict cells, long first,
                        uint sums, RECORD(Format, format)) {
    OPEN_RECORD(Format, format);
    const uint i = get_global_id(0);
    if (i < sums) {
        out[first + i] = rounded_sum(cells + i, sums, &format);
    }
}

// Adding to a total that many passes share, so that their order makes no difference.
//
// A total of integers is one long. A total of reals is three, and takes two phases. The first finds
// the exponent of its largest term. The second adds each term as a fixed-point number of 62 bits
// below that exponent, in two halves, which leaves room for the carries of 2^32 terms.

#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

INLINE void add_integer(global long* totals, long position, long term) {
#ifdef cl_khr_int64_base_atomics
    atom_add(totals + position, term);
#else
    global uint* halves = (global uint*)(totals + position);
    const uint low = (uint)term;
    const uint before = atomic_add(halves, low);
    atomic_add(halves + 1, (uint)((ulong)term >> 32) + (before + low < before ? 1 : 0));
#endif
}

#ifdef cl_khr_fp64

// No exponent is as low as this, so 0 stands for no term.
#define BIAS 1100
#define HALF_BITS 31

// The first long holds the biased exponent, and a flag for each infinity. NaN sets both.
INLINE void add_real(global long* totals, long position, double term, int phase) {
    global int* head = (global int*)(totals + 3 * position);
    if (phase == 0 && !isfinite(term)) {
        atomic_or(head + 1, isnan(term) ? 3 : term > 0 ? 1 : 2);
    } else if (phase == 0 && term != 0) {
        atomic_max(head, ilogb(term) + 1 + BIAS);
    } else if (phase == 1 && isfinite(term) && term != 0) {
        const double scaled = ldexp(term, HALF_BITS + BIAS - head[0]);
        const double high = trunc(scaled);
        add_integer(totals, 3 * position + 1, (long)high);
        add_integer(totals, 3 * position + 2, (long)rint(ldexp(scaled - high, HALF_BITS)));
    }
}

// Launch: 1-D, at least `count` items, any group size
kernel void finish_reals(global double* sums, global const long* totals, long count) {
    const long i = get_global_id(0);
    if (i < count) {
        global const int* head = (global const int*)(totals + 3 * i);
        const long low = totals[3 * i + 2];
        const long carry = low / (1L << HALF_BITS);
        const double fraction = ldexp((double)(low - carry * (1L << HALF_BITS)), -HALF_BITS);
        const double sum =
            ldexp((double)(totals[3 * i + 1] + carry) + fraction, head[0] - BIAS - HALF_BITS);
        sums[i] = head[1] == 0 ? sum : head[1] == 3 ? NAN : head[1] == 1 ? INFINITY : -INFINITY;
    }
}

#endif

// The arithmetic that every linear filter's kernel shares.
//
// Defines: IN, OUT  the types of the samples read and written
//          REAL     the type of the sums
//          ROUNDS   1 if OUT is an integer, 0 if it is REAL

#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)

OUT rounded(REAL sum) {
#if ROUNDS
    return JOIN(JOIN(convert_, OUT), _sat_rte)(sum);
#else
    return sum;
#endif
}

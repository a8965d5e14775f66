// Rounds the sums of a linear filter to samples.
//
// Defines: IN, OUT  the types of the samples read and written
//          REAL     the type of the sums
//          ROUNDS   1 if OUT is an integer, 0 if it is REAL
// Needs:   macros.cl

OUT rounded(REAL sum) {
#if ROUNDS
    return JOIN(JOIN(convert_, OUT), _sat_rte)(sum);
#else
    return sum;
#endif
}

// Rounds the sums of a linear filter to samples.
//
// Defines: IN, OUT  the types of the samples read and written
//          REAL     the type of the sums
//          ROUNDS   1 if OUT is an integer, 0 if it is REAL
// Needs:   macros.cl

OUT rounded(REAL sum) {
#if ROUNDS
    // NaN gives 0, which not every driver's conversion sees to.
    return JOIN(JOIN(convert_, OUT), _sat_rte)(isnan(sum) ? 0 : sum);
#else
    return sum;
#endif
}

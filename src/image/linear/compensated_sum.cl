// Kahan's sum, whose error does not grow with the number of terms. The host runs this text too.
//
// Defines: REAL  float or double

typedef struct {
    REAL value;
    // What rounding has taken from `value` so far.
    REAL lost;
} CompensatedSum;

static inline CompensatedSum plus_term(CompensatedSum sum, REAL term) {
    const REAL corrected = term + sum.lost;
    const REAL value = sum.value + corrected;
    const REAL lost = corrected - (value - sum.value);
    // An infinite sum has lost NaN, which must not spoil it.
    const CompensatedSum result = {value, value - value == 0 ? lost : 0};
    return result;
}

// Real powers of whole vectors.
//
// Defines: V, SIZE, F and WIDTH, as device/source.hpp describes them

#if defined(POCL_DEVICE_ADDRESS_BITS) && SIZE == 8

// On some processors, PoCL's pow misreads a subnormal base and overflows inside on a huge exponent.
INLINE V F(power)(V x, V y) {
    // From here on every exponent is even, and gives 0, 1 or Inf.
    y = fabs(y) > 0x1p70 ? copysign((V)(0x1p70), y) : y;
    const V scale = fabs(x) < DBL_MIN ? (V)(0x1p64) : (V)(1);
    const V result = pow(x * scale, y);
#if WIDTH == 1
    const bool is_scaled = scale != 1;
#else
    const bool is_scaled = any(scale != 1);
#endif
    return is_scaled ? (scale != 1 ? result * exp2(-64 * y) : result) : result;
}

#else

INLINE V F(power)(V x, V y) {
    return pow(x, y);
}

#endif

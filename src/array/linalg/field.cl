// Arithmetic that reads the same for real and complex matrices, and the way that kernels take them.
//
// Defines: IS_COMPLEX  whether T is double2 or double
//          USES_PTX    1 on NVIDIA's GPUs
// Needs:   macros.cl

#if IS_COMPLEX

typedef double2 T;
#define PARTS 2

INLINE T from_real(double x) {
    return (T)(x, 0);
}

INLINE double real_part(T z) {
    return z.x;
}

INLINE double imaginary_part(T z) {
    return z.y;
}

INLINE T conjugate(T z) {
    return (T)(z.x, -z.y);
}

INLINE double modulus(T z) {
    return hypot(z.x, z.y);
}

INLINE T times_power_of_two(T z, int exponent) {
    return (T)(ldexp(z.x, exponent), ldexp(z.y, exponent));
}

INLINE T times(T a, T b) {
    return (T)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

INLINE T plus_product(T sum, T a, T b) {
    return (T)(fma(a.x, b.x, fma(-a.y, b.y, sum.x)), fma(a.x, b.y, fma(a.y, b.x, sum.y)));
}

INLINE T over(T a, T b) {
    const double size = fmax(fabs(b.x), fabs(b.y));
    const T unit = b / size;
    return times(a / size, conjugate(unit)) / (unit.x * unit.x + unit.y * unit.y);
}

#else

typedef double T;
#define PARTS 1

INLINE T from_real(double x) {
    return x;
}

INLINE double real_part(T x) {
    return x;
}

INLINE double imaginary_part(T x) {
    return 0;
}

INLINE T conjugate(T x) {
    return x;
}

INLINE double modulus(T x) {
    return fabs(x);
}

INLINE T times_power_of_two(T x, int exponent) {
    return ldexp(x, exponent);
}

INLINE T times(T a, T b) {
    return a * b;
}

INLINE T plus_product(T sum, T a, T b) {
    return fma(a, b, sum);
}

INLINE T over(T a, T b) {
    return a / b;
}

#endif

#define ZERO from_real(0)
#define UNDEFINED from_real(NAN)

// Within a factor of 2 of the modulus, and far cheaper. LAPACK chooses pivots by it too.
INLINE double rough_size(T z) {
    return IS_COMPLEX ? fabs(real_part(z)) + fabs(imaginary_part(z)) : fabs(real_part(z));
}

INLINE double squared_modulus(T z) {
    return real_part(times(z, conjugate(z)));
}

INLINE bool is_defined(T z) {
    return isfinite(real_part(z)) && isfinite(imaginary_part(z));
}

// A view of an array is its buffer, its offset and its strides.
#define VECTOR(type, v) global type *v, long v##_offset, long v##_down
#define MATRIX(a) VECTOR(T, a), long a##_across
#define ITEM(v, i) v[v##_offset + (i)*v##_down]
#define AT(a, i, j) a[a##_offset + (i)*a##_down + (j)*a##_across]

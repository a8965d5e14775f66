// Householder reflections. The matrix has been scaled to a size near 1.
//
// Needs: field.cl

// Below this a sum of squares may have lost digits to underflow, and its terms do not count.
#define NEGLIGIBLE_SQUARE 1e-280

// H = I - factor * v * v', where v is a column with `lead` in place of its first element. Then
// H' * column is `image` followed by zeros.
typedef struct {
    T image;
    T lead;
    T factor;
} Reflection;

// For a column that starts with `head`, and whose other elements have this sum of squares. As in
// LAPACK the image is real, and H is I if nothing need change; or as in VecTcl, H is Hermitian.
INLINE Reflection reflection_of(T head, double rest, bool is_hermitian) {
    const double square = squared_modulus(head) + rest;
    const double to_remove =
        is_hermitian ? square : rest + imaginary_part(head) * imaginary_part(head);
    Reflection reflection = {from_real(real_part(head)), ZERO, ZERO};
    if (to_remove > NEGLIGIBLE_SQUARE) {
        const T phase = !is_hermitian           ? from_real(copysign(1.0, real_part(head)))
                        : rough_size(head) == 0 ? from_real(1)
                                                : head / modulus(head);
        reflection.image = -sqrt(square) * phase;
        reflection.lead = head - reflection.image;
        reflection.factor =
            over(from_real(-1), times(reflection.image, conjugate(reflection.lead)));
    }
    return reflection;
}

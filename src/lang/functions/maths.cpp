#include "lang/functions/operation_rows.hpp"
#include "lang/functions/origins.hpp"

namespace pinion {
namespace {

constexpr std::array maths_rows{
    unary_row<op::abs>("abs", "a", "The magnitude.", subcommand),
    unary_row<op::sign>("sign", "a", "-1, 0 or 1; for a complex number, a / abs(a).", subcommand),
    unary_row<op::real>("real", "a", "The real part.", subcommand),
    unary_row<op::imag>("imag", "a", "The imaginary part.", subcommand),
    unary_row<op::conj>("conj", "a", "The complex conjugate.", subcommand),
    unary_row<op::arg>("arg", "a", "The angle in the complex plane, from -pi to pi.", subcommand),
    unary_row<op::sqrt>("sqrt", "a", "The square root.", subcommand),
    unary_row<op::exp>("exp", "a", "e to the power of a.", subcommand),
    unary_row<op::log>("log", "a", "The natural logarithm.", subcommand),
    unary_row<op::log10>("log10", "a", "The logarithm to base 10.", subcommand),
    unary_row<op::sin>("sin", "a", "The sine, of radians.", subcommand),
    unary_row<op::cos>("cos", "a", "The cosine, of radians.", subcommand),
    unary_row<op::tan>("tan", "a", "The tangent, of radians.", subcommand),
    unary_row<op::asin>("asin", "a", "The inverse sine.", subcommand),
    unary_row<op::acos>("acos", "a", "The inverse cosine.", subcommand),
    unary_row<op::atan>("atan", "a", "The inverse tangent.", subcommand),
    unary_row<op::sinh>("sinh", "a", "The hyperbolic sine.", subcommand),
    unary_row<op::cosh>("cosh", "a", "The hyperbolic cosine.", subcommand),
    unary_row<op::tanh>("tanh", "a", "The hyperbolic tangent.", subcommand),
    unary_row<op::asinh>("asinh", "a", "The inverse hyperbolic sine.", subcommand),
    unary_row<op::acosh>("acosh", "a", "The inverse hyperbolic cosine.", subcommand),
    unary_row<op::atanh>("atanh", "a", "The inverse hyperbolic tangent.", subcommand),
    binary_row<op::atan2>("atan2", "y, x", "The angle of the point (x, y), from -pi to pi."),
    binary_row<op::hypot>("hypot", "x, y", "The length of (x, y), without overflow on the way."),
    binary_row<op::root>("root", "x, n", "The nth root; x may be negative if n is odd."),
    unary_row<op::expm1>("expm1", "a", "exp(a) - 1, precise near 0."),
    unary_row<op::log1p>("log1p", "a", "log(1 + a), precise near 0."),
    unary_row<op::log2>("log2", "a", "The logarithm to base 2."),
    unary_row<op::erf>("erf", "a", "The error function."),
    unary_row<op::erfc>("erfc", "a", "1 - erf(a), precise for large a."),
    unary_row<op::lgamma>("lgamma", "a", "The logarithm of the magnitude of the gamma function."),
    unary_row<op::floor>("floor", "a", "Rounded down, in the same type."),
    unary_row<op::ceil>("ceil", "a", "Rounded up, in the same type."),
    unary_row<op::round>("round", "a", "Rounded to nearest, ties to even, in the same type."),
    unary_row<op::trunc>("trunc", "a", "Rounded toward zero, in the same type."),
    unary_row<op::is_nan>("isnan", "a", "Where a is NaN."),
    unary_row<op::is_inf>("isinf", "a", "Where a is infinite."),
    unary_row<op::is_finite>("isfinite", "a", "Where a is neither infinite nor NaN."),
};

}  // namespace

extern const FunctionGroup maths_functions{"Mathematical functions", maths_rows,
                                           Nature::elementwise};

}  // namespace pinion

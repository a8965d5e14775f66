#include "lang/functions/function.hpp"
#include "lang/functions/origins.hpp"
#include "lang/run/operators.hpp"

namespace pinion {
namespace {

constexpr std::array maths_rows{
    function<unary<op::abs>>("abs", "a", "The magnitude.", subcommand),
    function<unary<op::sign>>("sign", "a", "-1, 0 or 1; for a complex number, a / abs(a).",
                              subcommand),
    function<unary<op::real>>("real", "a", "The real part.", subcommand),
    function<unary<op::imag>>("imag", "a", "The imaginary part.", subcommand),
    function<unary<op::conj>>("conj", "a", "The complex conjugate.", subcommand),
    function<unary<op::arg>>("arg", "a", "The angle in the complex plane, from -pi to pi.",
                             subcommand),
    function<unary<op::sqrt>>("sqrt", "a", "The square root.", subcommand),
    function<unary<op::exp>>("exp", "a", "e to the power of a.", subcommand),
    function<unary<op::log>>("log", "a", "The natural logarithm.", subcommand),
    function<unary<op::log10>>("log10", "a", "The logarithm to base 10.", subcommand),
    function<unary<op::sin>>("sin", "a", "The sine, of radians.", subcommand),
    function<unary<op::cos>>("cos", "a", "The cosine, of radians.", subcommand),
    function<unary<op::tan>>("tan", "a", "The tangent, of radians.", subcommand),
    function<unary<op::asin>>("asin", "a", "The inverse sine.", subcommand),
    function<unary<op::acos>>("acos", "a", "The inverse cosine.", subcommand),
    function<unary<op::atan>>("atan", "a", "The inverse tangent.", subcommand),
    function<unary<op::sinh>>("sinh", "a", "The hyperbolic sine.", subcommand),
    function<unary<op::cosh>>("cosh", "a", "The hyperbolic cosine.", subcommand),
    function<unary<op::tanh>>("tanh", "a", "The hyperbolic tangent.", subcommand),
    function<unary<op::asinh>>("asinh", "a", "The inverse hyperbolic sine.", subcommand),
    function<unary<op::acosh>>("acosh", "a", "The inverse hyperbolic cosine.", subcommand),
    function<unary<op::atanh>>("atanh", "a", "The inverse hyperbolic tangent.", subcommand),
    function<binary<op::atan2>>("atan2", "y, x", "The angle of the point (x, y), from -pi to pi."),
    function<binary<op::hypot>>("hypot", "x, y",
                                "The length of (x, y), without overflow on the way."),
    function<binary<op::root>>("root", "x, n", "The nth root; x may be negative if n is odd."),
    function<unary<op::expm1>>("expm1", "a", "exp(a) - 1, precise near 0."),
    function<unary<op::log1p>>("log1p", "a", "log(1 + a), precise near 0."),
    function<unary<op::log2>>("log2", "a", "The logarithm to base 2."),
    function<unary<op::erf>>("erf", "a", "The error function."),
    function<unary<op::erfc>>("erfc", "a", "1 - erf(a), precise for large a."),
    function<unary<op::lgamma>>("lgamma", "a",
                                "The logarithm of the magnitude of the gamma function."),
    function<unary<op::floor>>("floor", "a", "Rounded down, in the same type."),
    function<unary<op::ceil>>("ceil", "a", "Rounded up, in the same type."),
    function<unary<op::round>>("round", "a", "Rounded to nearest, ties to even, in the same type."),
    function<unary<op::trunc>>("trunc", "a", "Rounded toward zero, in the same type."),
    function<unary<op::is_nan>>("isnan", "a", "Where a is NaN."),
    function<unary<op::is_inf>>("isinf", "a", "Where a is infinite."),
    function<unary<op::is_finite>>("isfinite", "a", "Where a is neither infinite nor NaN."),
};

}  // namespace

extern const FunctionGroup maths_functions{"Mathematical functions", maths_rows,
                                           Nature::elementwise};

}  // namespace pinion

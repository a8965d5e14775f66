// The operation table: rounding, powers and transcendental functions.

#include <numbers>

#include "array/operations/complex.cl.hpp"
#include "array/operations/complex.hpp"
#include "array/operations/power.cl.hpp"
#include "array/operations/real.cl.hpp"
#include "array/operations/real.hpp"
#include "array/operations/row.hpp"
#include "array/operations/sine.cl.hpp"
#include "base/system_libc.hpp"

namespace pinion::op {
namespace {

// Integers are whole already.
template <class Form>
constexpr Operation rounding(std::string_view name, Form /*host*/, std::string_view expression) {
    const auto host = []<Ordered T>(T a) {
        if constexpr (std::is_integral_v<T>) {
            return a;
        } else {
            return Form{}(a);
        }
    };
    return row<1, TypeRule::keep>(name, host,
                                  {.boolean = {"$0"}, .integer = {"$0"}, .real = {expression}});
}

template <class Form>
constexpr Operation analytic(std::string_view name, Form host, std::string_view of_real,
                             std::string_view of_complex) {
    return row<1, TypeRule::inexact>(name, host,
                                     {.real = {of_real}, .complex = {of_complex, &complex_cl}});
}

}  // namespace

constinit const Operation floor = rounding(
    "floor", [](auto a) { return std::floor(a); }, "floor($0)");

constinit const Operation ceil = rounding(
    "ceil", [](auto a) { return std::ceil(a); }, "ceil($0)");

constinit const Operation round = rounding(
    "round", [](auto a) { return std::rint(a); }, "rint($0)");

constinit const Operation trunc = rounding(
    "trunc", [](auto a) { return std::trunc(a); }, "trunc($0)");

constinit const Operation power = row<2, TypeRule::inexact>(
    ".^",
    []<class T>(T a, T b) {
        if constexpr (ComplexElement<T>) {
            return complexes::power(a, b);
        } else {
            return std::pow(a, b);
        }
    },
    {.real = {"$V(power)($0, $1)", &power_cl}, .complex = {"$F(power)($0, $1)", &complex_cl}});

constinit const Operation root =
    row<2, TypeRule::inexact>("root", []<Ordered T>(T x, T n) { return reals::root(x, n); },
                              {.real = {"$F(root)($0, $1)", &real_cl}});

constinit const Operation hypot = row<2, TypeRule::inexact>(
    "hypot", []<Ordered T>(T a, T b) { return std::hypot(a, b); }, always("hypot($0, $1)"));

constinit const Operation atan2 = row<2, TypeRule::inexact>(
    "atan2", []<Ordered T>(T a, T b) { return std::atan2(a, b); }, always("atan2($0, $1)"));

constinit const Operation sqrt = analytic(
    "sqrt", [](auto a) { return std::sqrt(a); }, "sqrt($0)", "$F(sqrt)($0)");

constinit const Operation exp = analytic(
    "exp", [](auto a) { return std::exp(a); }, "exp($0)", "$F(exp)($0)");

constinit const Operation log = analytic(
    "log", [](auto a) { return std::log(a); }, "log($0)", "$F(log)($0)");

constinit const Operation sin = row<1, TypeRule::inexact>(
    "sin", [](auto a) { return std::sin(a); },
    {.real = {"$V(sine)($0)", &sine_cl}, .complex = {"$F(sin)($0)", &complex_cl}});

constinit const Operation cos = row<1, TypeRule::inexact>(
    "cos", [](auto a) { return std::cos(a); },
    {.real = {"$V(cosine)($0)", &sine_cl}, .complex = {"$F(cos)($0)", &complex_cl}});

constinit const Operation tan = row<1, TypeRule::inexact>(
    "tan", [](auto a) { return std::tan(a); },
    {.real = {"$V(tangent)($0)", &sine_cl}, .complex = {"$F(tan)($0)", &complex_cl}});

constinit const Operation asin = analytic(
    "asin", [](auto a) { return std::asin(a); }, "asin($0)", "$F(asin)($0)");

constinit const Operation acos = analytic(
    "acos", [](auto a) { return std::acos(a); }, "acos($0)", "$F(acos)($0)");

constinit const Operation atan = analytic(
    "atan", [](auto a) { return std::atan(a); }, "atan($0)", "$F(atan)($0)");

constinit const Operation sinh = analytic(
    "sinh", [](auto a) { return std::sinh(a); }, "sinh($0)", "$F(sinh)($0)");

constinit const Operation cosh = analytic(
    "cosh", [](auto a) { return std::cosh(a); }, "cosh($0)", "$F(cosh)($0)");

constinit const Operation tanh = analytic(
    "tanh", [](auto a) { return std::tanh(a); }, "tanh($0)", "$F(tanh)($0)");

constinit const Operation asinh = analytic(
    "asinh", [](auto a) { return std::asinh(a); }, "asinh($0)", "$F(asinh)($0)");

constinit const Operation acosh = analytic(
    "acosh", [](auto a) { return std::acosh(a); }, "acosh($0)", "$F(acosh)($0)");

constinit const Operation atanh = analytic(
    "atanh", [](auto a) { return std::atanh(a); }, "atanh($0)", "$F(atanh)($0)");

constinit const Operation log10 = analytic(
    "log10", [](auto a) { return std::log10(a); }, "log10($0)", "$F(log)($0) / log(($R)(10))");

constinit const Operation log2 = analytic(
    "log2",
    []<class T>(T a) {
        if constexpr (ComplexElement<T>) {
            return std::log(a) / std::numbers::ln2_v<typename T::value_type>;
        } else {
            return std::log2(a);
        }
    },
    "log2($0)", "$F(log)($0) / log(($R)(2))");

constinit const Operation expm1 = analytic(
    "expm1",
    []<class T>(T a) {
        if constexpr (ComplexElement<T>) {
            return complexes::expm1(a);
        } else {
            return std::expm1(a);
        }
    },
    "expm1($0)", "$F(expm1)($0)");

constinit const Operation log1p = analytic(
    "log1p",
    []<class T>(T a) {
        if constexpr (ComplexElement<T>) {
            return complexes::log1p(a);
        } else {
            return std::log1p(a);
        }
    },
    "log1p($0)", "$F(log1p)($0)");

constinit const Operation erf = row<1, TypeRule::inexact>(
    "erf", []<Ordered T>(T a) { return std::erf(a); }, always("erf($0)"));

constinit const Operation erfc = row<1, TypeRule::inexact>(
    "erfc", []<Ordered T>(T a) { return std::erfc(a); }, always("erfc($0)"));

// std::lgamma would write a global variable, which threads share. Mesa's gives -Inf for -Inf.
constinit const Operation lgamma = row<1, TypeRule::inexact>(
    "lgamma", []<Ordered T>(T a) { return log_gamma(a); },
    always("(isinf($0) ? fabs($0) : lgamma($0))"));

}  // namespace pinion::op

"""Pinion's rules for types, shapes and elementwise operations, stated in NumPy.

Every operand is cast before NumPy sees it, so NumPy's own rules for scalars never apply. A
scalar has no axes here, and a vector of one element has one.
"""

import functools
import math

import numpy as np

np.seterr(all="ignore")

TYPES = [np.dtype(name) for name in """bool int8 int16 int32 int64 uint8 uint16 uint32 uint64
                                       float32 float64 complex64 complex128""".split()]
BOOL, INT64, UINT64, FLOAT64, COMPLEX128 = (TYPES[i] for i in (0, 4, 8, 10, 12))
KIND_ORDER = {"b": 0, "i": 1, "u": 1, "f": 2, "c": 3}


class Refused(Exception):
    """Pinion must raise an error here."""


class Failure(Refused):
    """An error whose code is known. `trace` has its line, then each vproc and its caller's line."""

    def __init__(self, code):
        self.code, self.trace = f"PINION {code}", [0]


def is_number(a):
    return a.ndim == 0 and a.dtype in (INT64, FLOAT64, COMPLEX128)


def plain(a):
    """An element or a full reduction is a Tcl number, of the widest type of its kind."""
    if a.ndim > 0 or (a.dtype == UINT64 and int(a) >= 2**63):
        return a
    return a.astype({"f": FLOAT64, "c": COMPLEX128}.get(a.dtype.kind, INT64))


def inexact_type(dtype):
    return FLOAT64 if dtype == BOOL else np.promote_types(dtype, np.float32)


def type_with_number(dtype, number):
    if KIND_ORDER[number.kind] <= KIND_ORDER[dtype.kind]:
        return dtype
    if number == INT64:
        return INT64
    real = inexact_type(dtype)
    return real if number == FLOAT64 else np.promote_types(real, np.complex64)


def common_type(a, b):
    if is_number(a) == is_number(b):
        return np.promote_types(a.dtype, b.dtype)
    array, number = (b, a) if is_number(a) else (a, b)
    return type_with_number(array.dtype, number.dtype)


def cast(a, dtype):
    if a.dtype.kind == "c" and dtype.kind not in "bc":
        raise Refused
    if a.dtype.kind == "f" and dtype.kind in "iu":
        limits = np.iinfo(dtype)
        wide = np.where(np.isnan(a), 0, a).astype(np.longdouble)
        least, greatest = np.array([limits.min, limits.max], dtype).astype(np.longdouble)
        return np.clip(wide, least, greatest).astype(dtype)
    return a.astype(dtype)


def saturate(a, dtype):
    if dtype.kind in "iu" and a.dtype.kind != "c":
        return cast(np.rint(a.astype(np.longdouble)), dtype)
    return cast(a, dtype)


def adopt(a, dtype):
    """As a cast, but an integer number must fit."""
    if is_number(a) and a.dtype == INT64 and dtype.kind in "iu":
        if not np.iinfo(dtype).min <= int(a) <= np.iinfo(dtype).max:
            raise Failure("VALUE RANGE")
    return cast(a, dtype)


def without_ones(shape):
    return tuple(extent for extent in shape if extent != 1)


def fit(a, shape):
    """As the right of an assignment, which may also differ in extents of 1."""
    if without_ones(a.shape) == without_ones(shape):
        return a.reshape(shape)
    try:
        return np.broadcast_to(a, shape)
    except ValueError:
        raise Failure("VALUE SHAPE") from None


def common_shape(operands):
    try:
        return np.broadcast_shapes(*(a.shape for a in operands))
    except ValueError:
        raise Failure("VALUE SHAPE") from None


def from_parts(real, imaginary):
    z = np.empty(real.shape, np.promote_types(real.dtype, np.complex64))
    z.real, z.imag = real, imaginary
    return z


def multiply(a, b):
    if a.dtype.kind != "c":
        return a * b
    # NumPy's own complex product may be contracted.
    return from_parts(a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real)


def in_python(function, *arrays):
    """Applies a function to unbounded integers, and wraps its results."""
    results = map(function, *(a.ravel().tolist() for a in arrays))
    wrapped = np.array([result % 2**64 for result in results], UINT64)
    return wrapped.astype(arrays[0].dtype).reshape(arrays[0].shape)


def division(of_integers, of_reals):
    def apply(a, b):
        if a.dtype.kind not in "iu":
            return of_reals(a, b)
        if (b == 0).any():
            raise Failure("ARITH DIVZERO")
        if a.dtype.itemsize < 8:
            return of_integers(a.astype(INT64), b.astype(INT64)).astype(a.dtype)
        return in_python(of_integers, a, b)
    return apply


def truncated(a, b):
    return abs(a) // abs(b) * (1 - 2 * ((a < 0) != (b < 0)))


def quotient(a, b):
    if a.dtype.kind != "c":
        return a / b
    # Smith's method. NumPy's version multiplies by a reciprocal, and so rounds differently.
    (p, q), (r, s) = (a.real, a.imag), (b.real, b.imag)
    flat, steep = s / r, r / s
    return np.select(
        [s == 0, abs(r) >= abs(s)],
        [from_parts(p / r, q / r),
         from_parts((p + q * flat) / (r + s * flat), (q - p * flat) / (r + s * flat))],
        from_parts((p * steep + q) / (r * steep + s), (q * steep - p) / (r * steep + s)))


def integer_power(a, b):
    if (b < 0).any():
        raise Refused
    return in_python(lambda base, exponent: pow(base, exponent, 2**64), a, b)


def saturating(sign):
    def apply(a, b):
        if a.dtype.kind == "f":
            return a + b if sign > 0 else a - b
        limits = np.iinfo(a.dtype)
        return in_python(lambda x, y: min(max(x + sign * y, limits.min), limits.max), a, b)
    return apply


def shift(direction):
    return lambda a, b: in_python(lambda x, n: direction(x, n if 0 <= n < 64 else 64), a, b)


def rounding(function):
    return lambda a: function(a) if a.dtype.kind == "f" else a


def sign(a):
    if a.dtype.kind != "c":
        return np.where(a == 0, a, np.sign(a))
    size = np.where(a == 0, 1, abs(a.astype(np.clongdouble)))
    return from_parts(a.real / size, a.imag / size).astype(a.dtype)


def root(x, n):
    is_odd = abs(np.fmod(n, 2)) == 1
    size = (abs(x).astype(np.longdouble) ** (1 / n.astype(np.longdouble))).astype(FLOAT64)
    return np.select([is_odd, x < 0], [np.copysign(size, x), np.nan], size)


def log_gamma(x):
    try:
        return math.lgamma(x)
    except (ValueError, OverflowError):
        return math.inf


def log1p(a):
    if a.dtype.kind != "c":
        return np.log1p(a)
    # NumPy's is not precise near 0, where the series converges at once.
    series = a - a * a / 2 + a * a * a / 3
    wide = from_parts(1 + a.real.astype(np.longdouble), a.imag.astype(np.longdouble))
    return np.where(abs(a) < 1e-5, series, np.log(wide).astype(a.dtype))


def expm1(a):
    if a.dtype.kind != "c":
        return np.expm1(a)
    return np.where(abs(a) < 1, np.expm1(a), np.exp(a) - 1)


def logarithm(base):
    def apply(a):
        natural = np.log(a)
        if a.dtype.kind != "c":
            return natural / math.log(base)
        return from_parts(natural.real / math.log(base), natural.imag / math.log(base))
    return apply


def each(function):
    return np.vectorize(function, otypes=[FLOAT64])


class Operation:
    """`kinds` are those of the types that it computes in; it is correctly rounded in `exact`."""

    def __init__(self, form, rule, kinds, function, exact="biufc"):
        self.form, self.rule, self.kinds = form, rule, kinds
        self.function, self.exact = function, exact
        self.arity = form.count("{}")

    def computed_type(self, *operands):
        dtype = operands[0].dtype if self.arity == 1 else common_type(*operands[-2:])
        if self.rule == "arithmetic" and dtype == BOOL:
            return INT64
        return {"inexact": inexact_type(dtype), "logic": BOOL}.get(self.rule, dtype)

    def is_exact(self, *operands):
        return self.computed_type(*operands).kind in self.exact

    def keeps_a_number_wide(self, dtype, operands):
        """Products, quotients and comparisons do not round a real number out of float32's range."""
        scales = self.function is multiply or self.form == "({} ./ {})"
        if dtype not in (np.float32, np.complex64) or not (scales or self.rule == "comparison"):
            return False
        least, greatest = 2.0**-126 if scales else 2.0**-149, float(np.finfo(np.float32).max)
        sizes = [abs(float(a)) for a in operands if is_number(a) and a.dtype == FLOAT64]
        return any(0 < size < least or greatest < size < math.inf for size in sizes)

    def __call__(self, *operands):
        dtype = self.computed_type(*operands)
        if dtype.kind not in self.kinds:
            raise Refused
        shape = common_shape(operands)
        if self.rule == "comparison" and dtype.kind != "c" and \
                any(a.dtype.kind in "iu" for a in operands):
            converted = [a.astype(np.longdouble) for a in operands]
        elif self.keeps_a_number_wide(dtype, operands):
            converted = [a.astype(np.promote_types(dtype, FLOAT64)) for a in operands]
        elif self.rule == "choice":
            converted = [cast(operands[0], BOOL)] + [adopt(a, dtype) for a in operands[1:]]
        else:
            converted = [adopt(a, dtype) for a in operands]
        converted = [np.broadcast_to(a, shape or (1,)) for a in converted]
        if dtype.kind in self.exact:
            result = self.function(*converted).reshape(shape)
            is_wider = result.dtype.kind == dtype.kind and result.itemsize > dtype.itemsize
            return result.astype(dtype) if is_wider else result
        result = self.function(*(a.astype(np.promote_types(dtype, FLOAT64)) for a in converted))
        narrow = dtype if result.dtype.kind == "c" else np.finfo(dtype).dtype
        return result.astype(narrow).reshape(shape)


def analytic(name, function=None, kinds="fc", arity=1):
    form = f"{name}({', '.join(['{}'] * arity)})"
    return Operation(form, "inexact", kinds, function or getattr(np, name), exact="")


OPERATIONS = [
    Operation("({} + {})", "arithmetic", "iufc", np.add),
    Operation("({} - {})", "arithmetic", "iufc", np.subtract),
    Operation("({} .* {})", "arithmetic", "iufc", multiply),
    Operation("({} ./ {})", "arithmetic", "iufc", division(truncated, quotient)),
    Operation("({} % {})", "arithmetic", "iuf",
              division(lambda a, b: a - b * truncated(a, b), np.fmod)),
    Operation("floor_divide({}, {})", "arithmetic", "iuf",
              division(lambda a, b: a // b, np.floor_divide)),
    Operation("mod({}, {})", "arithmetic", "iuf", division(lambda a, b: a % b, np.mod)),
    Operation("ipow({}, {})", "arithmetic", "iu", integer_power),
    Operation("add_sat({}, {})", "arithmetic", "iuf", saturating(1)),
    Operation("sub_sat({}, {})", "arithmetic", "iuf", saturating(-1)),
    Operation("shift_left({}, {})", "arithmetic", "iu", shift(lambda a, n: a << n)),
    Operation("shift_right({}, {})", "arithmetic", "iu", shift(lambda a, n: a >> n)),
    Operation("(-{})", "arithmetic", "iufc", np.negative),
    Operation("abs({})", "arithmetic", "iufc", np.abs, exact="iuf"),
    Operation("sign({})", "arithmetic", "iufc", sign, exact="iuf"),
    Operation("real({})", "arithmetic", "iufc", np.real),
    Operation("imag({})", "arithmetic", "iufc", np.imag),
    Operation("conj({})", "keep", "biufc", lambda a: np.conj(a).astype(a.dtype)),
    # Of two zeros NumPy may give either.
    Operation("min({}, {})", "keep", "biuf", lambda a, b: np.where(a == b, b, np.minimum(a, b))),
    Operation("max({}, {})", "keep", "biuf", lambda a, b: np.where(a == b, b, np.maximum(a, b))),
    Operation("floor({})", "keep", "biuf", rounding(np.floor)),
    Operation("ceil({})", "keep", "biuf", rounding(np.ceil)),
    Operation("round({})", "keep", "biuf", rounding(np.rint)),
    Operation("trunc({})", "keep", "biuf", rounding(np.trunc)),
    Operation("bitand({}, {})", "keep", "biu", np.bitwise_and),
    Operation("bitor({}, {})", "keep", "biu", np.bitwise_or),
    Operation("bitxor({}, {})", "keep", "biu", np.bitwise_xor),
    Operation("bitnot({})", "keep", "biu", np.invert),
    Operation("({} < {})", "comparison", "biuf", np.less),
    Operation("({} <= {})", "comparison", "biuf", np.less_equal),
    Operation("({} > {})", "comparison", "biuf", np.greater),
    Operation("({} >= {})", "comparison", "biuf", np.greater_equal),
    Operation("({} == {})", "comparison", "biufc", np.equal),
    Operation("({} != {})", "comparison", "biufc", np.not_equal),
    Operation("isnan({})", "keep", "biufc", np.isnan),
    Operation("isinf({})", "keep", "biufc", np.isinf),
    Operation("isfinite({})", "keep", "biufc", np.isfinite),
    Operation("({} && {})", "logic", "b", np.logical_and),
    Operation("({} || {})", "logic", "b", np.logical_or),
    Operation("(!{})", "logic", "b", np.logical_not),
    Operation("where({}, {}, {})", "choice", "biufc", np.where),
    Operation("sqrt({})", "inexact", "fc", np.sqrt, exact="f"),
    Operation("({} .^ {})", "inexact", "fc", np.power, exact=""),
    *(analytic(name) for name in "exp log sin cos tan sinh cosh tanh".split()),
    *(analytic("a" + name, getattr(np, "arc" + name))
      for name in "sin cos tan sinh cosh tanh".split()),
    analytic("log2", logarithm(2)),
    analytic("log10", logarithm(10)),
    analytic("log1p", log1p),
    analytic("expm1", expm1),
    analytic("arg", np.angle),
    analytic("erf", each(math.erf), "f"),
    analytic("erfc", each(math.erfc), "f"),
    analytic("lgamma", each(log_gamma), "f"),
    analytic("hypot", np.hypot, "f", 2),
    analytic("atan2", np.arctan2, "f", 2),
    analytic("root", root, "f", 2),
]


@functools.cache
def operation(form):
    return next(row for row in OPERATIONS if row.form == form)

"""What the tests of fits need beside SciPy."""

import numpy as np
from scipy import optimize, special

WORDS = {
    **vars(np),
    **{name: getattr(special, name) for name in ("erf", "erfc")},
    **{f"a{name}": getattr(np, f"arc{name}") for name in "sin cos tan tan2 sinh cosh tanh".split()},
    "lgamma": special.gammaln,
    "min": np.minimum,
    "max": np.maximum,
    "root": lambda a, n: a ** (1 / n),
}


def model(formula):
    """The function of x and b1, b2, ... that the formula gives."""
    code = compile(formula, "model", "eval")
    return lambda x, *b: eval(code, {**WORDS, "x": x, **{f"b{i + 1}": v for i, v in enumerate(b)}})


def noise(*shape):
    return np.random.default_rng(shape).normal(size=shape)


def numbers(text):
    return np.array([float(word) for word in text.split()])


def fitted(formula, x, y, start, **options):
    """SciPy's parameters and covariance, from central differences and to the last digits."""
    tight = dict(method="trf", jac="3-point", x_scale="jac", ftol=1e-15, xtol=1e-15, gtol=None)
    # Its differences suit parameters of about 1.
    units = np.where(start == 0, 1.0, abs(start))
    if "bounds" in options:
        options["bounds"] = [np.divide(side, units) for side in options["bounds"]]
    function = model(formula)
    p, covariance = optimize.curve_fit(
        lambda x, *b: function(x, *(b * units)), x, y, start / units, **tight, **options
    )
    return p * units, covariance * np.outer(units, units)


def misfit(p, covariance, expected):
    """The most by which fits differ: in standard errors, and in their covariance over its scale."""
    errors = np.sqrt(np.diag(expected[1]))
    in_parameters = abs(numbers(p) - expected[0]) / errors
    scales = np.outer(errors, errors)
    in_covariance = abs(numbers(covariance).reshape(scales.shape) - expected[1]) / scales
    return np.max([in_parameters.max(), in_covariance.max()])

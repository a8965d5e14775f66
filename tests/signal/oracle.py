"""What the tests of signals need beside SciPy."""

from fractions import Fraction

import numpy as np
from scipy import integrate, signal  # noqa: F401


def rounded_as(x, function):
    """The function's result for x in float64, in the precision that Pinion gives for x."""
    is_narrow = x.dtype.name in ("int8", "uint8", "int16", "uint16", "float32", "complex64")
    result = np.asarray(function(x.astype(np.promote_types(x.dtype, np.float64))))
    types = (np.float32, np.complex64) if is_narrow else (np.float64, np.complex128)
    return result.astype(types[np.iscomplexobj(result)])


def noise(dtype, *shape):
    """Values of about 1 in size, or up to 9 for an integer type."""
    generator = np.random.default_rng(shape)
    if np.dtype(dtype).kind in "biu":
        return generator.integers(0, 2 if dtype == "bool" else 10, shape).astype(dtype)
    real, imaginary = generator.normal(size=(2, *shape))
    return (real + 1j * imaginary if np.dtype(dtype).kind == "c" else real).astype(dtype)


def peak_table(x, **conditions):
    """A row for the peaks' positions, and one for each property in the order of their names."""
    places, properties = signal.find_peaks(x, **conditions)
    return np.array([places, *(properties[name] for name in sorted(properties))], float)


def channel_peaks(x, **conditions):
    """The row and the column of the peaks of each column."""
    found = [signal.find_peaks(column, **conditions)[0] for column in x.T]
    return np.array([(row, column) for column, rows in enumerate(found) for row in rows])


def exact_fit(x, y, degree):
    """The least-squares polynomial's values, by Gram-Schmidt in rational numbers."""
    x, y = (np.array([Fraction(value) for value in values.tolist()]) for values in (x, y))
    basis = []
    for power in range(degree + 1):
        column = x**power
        basis.append(column - sum(q * (q.dot(column) / q.dot(q)) for q in basis))
    return sum(q * (q.dot(y) / q.dot(q)) for q in basis).astype(float)

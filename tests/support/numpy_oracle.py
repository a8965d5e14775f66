"""Answers the requests of numpy_oracle.tcl, one line for each.

A request is a verb and its fields, with tabs between them:

    let NAME EXPRESSION                         gives the value's type, shape and elements
    check EXPRESSION TOLERANCE TYPE SHAPE TEXT  gives what is wrong with an array, or nothing
    load PATH                                   runs a Python file, whose names expressions may use

Expressions also have `ndi`, which is scipy.ndimage, and the modules of `skimage`.
"""

import importlib
import sys

import numpy as np

np.seterr(all="ignore")
random = np.random.default_rng(2024)


def sample(dtype, *shape):
    """Values from all over an integer type's range, or reals of both signs."""
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return random.random(shape) < 0.5
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        return random.integers(limits.min, limits.max, shape, dtype, endpoint=True)
    values = random.normal(size=shape)
    if dtype.kind == "c":
        values = values + 1j * random.normal(size=shape)
    return values.astype(dtype)


def saturate(values, dtype):
    """Reals as a filter stores them: rounded to even and clamped, where the type is an integer."""
    if np.dtype(dtype).kind in "iu":
        limits = np.iinfo(dtype)
        values = np.clip(np.rint(np.nan_to_num(values)), limits.min, limits.max)
    return np.asarray(values).astype(dtype)


class LazyModule:
    """Imports on first use, since SciPy and scikit-image take a second to load."""

    def __init__(self, path):
        self.path = path

    def __getattr__(self, name):
        if self.path == "skimage":
            return importlib.import_module(f"skimage.{name}")
        return getattr(importlib.import_module(self.path), name)


names = {
    "np": np,
    "ndi": LazyModule("scipy.ndimage"),
    "skimage": LazyModule("skimage"),
    "random": random,
    "sample": sample,
    "saturate": saturate,
}


def load(path):
    with open(path) as file:
        exec(file.read(), names)
    return ""


def evaluate(expression):
    return np.atleast_1d(eval(expression, names))


def to_text(array):
    if array.dtype.kind == "c":
        return " ".join(f"{z.real!r}{z.imag:+}i" for z in array.ravel().tolist())
    # Tcl reads what is past int64 as a real, but a cast wraps it back.
    plain = array if array.dtype.kind == "f" else array.astype(np.int64)
    return " ".join(map(repr, plain.ravel().tolist()))


def from_text(text, dtype):
    if dtype.kind == "c":
        return np.array([complex(word[:-1] + "j") for word in text.split()], dtype)
    read = float if dtype.kind == "f" else int
    return np.array([read(word) for word in text.split()], dtype)


def let(name, expression):
    array = names[name] = evaluate(expression)
    return "\t".join([array.dtype.name, " ".join(map(str, array.shape)), to_text(array)])


def check(expression, tolerance, dtype, shape, text):
    expected = evaluate(expression)
    extents = tuple(map(int, shape.split()))
    # A single result may come as a plain number, which has the widest type of its kind.
    plain = {"f": "float64", "c": "complex128"}.get(expected.dtype.kind, "int64")
    same_type = dtype == expected.dtype.name or (extents == (1,) and dtype == plain)
    if not same_type or extents != expected.shape:
        return f"got {dtype} {extents}, not {expected.dtype} {expected.shape}"
    actual = from_text(text, expected.dtype)
    expected = expected.ravel()
    same = (actual == expected) | ((actual != actual) & (expected != expected))
    if expected.dtype.kind in "iu" and float(tolerance) >= 1:
        same |= abs(actual.astype(float) - expected) <= float(tolerance)
    elif expected.dtype.kind in "fc":
        bound = float(tolerance) * np.maximum(1, abs(expected))
        same |= np.isfinite(expected) & (abs(actual - expected) <= bound)
    if same.all():
        return ""
    first = same.argmin()
    return f"{(~same).sum()} differ; element {first} is {actual[first]}, not {expected[first]}"


for line in sys.stdin:
    verb, *fields = line.rstrip("\n").split("\t")
    print({"let": let, "check": check, "load": load}[verb](*fields), flush=True)

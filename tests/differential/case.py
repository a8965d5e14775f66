"""A program with its inputs and the results that it must give."""

import os

import numpy as np

from model import from_parts

# OpenCL allows its least precise functions 16 units in the last place.
ULPS = 32

# A device that does not claim subnormal numbers may give 0 for one.
MAY_FLUSH = os.environ.get("PINION_TEST_MAY_FLUSH") == "1"


def edge_values(dtype):
    if dtype.kind == "b":
        return np.array([False, True])
    if dtype.kind in "iu":
        limits, bits = np.iinfo(dtype), 8 * dtype.itemsize
        values = [0, 1, 2, 3, 7, bits - 1, bits, 100, -1, -2, -7, limits.min, limits.min + 1,
                  limits.max // 2 + 1, limits.max - 1, limits.max]
        return np.array([value for value in values if value >= limits.min], dtype)
    limits = np.finfo(dtype)
    sizes = [0, limits.tiny / 4, limits.tiny, 1e-9, 0.1, 0.5, 1, 1.5, 2, 2.5, 3, 27, 255.5, 400,
             2.0**31, 1e10, 2.0**63, limits.max, np.inf]
    reals = np.array(sizes + [-size for size in sizes] + [np.nan], limits.dtype)
    return reals if dtype.kind == "f" else from_parts(*pairs(reals, reals))


def pairs(a, b):
    return np.repeat(a, b.size), np.tile(b, a.size)


def rounding_bound(expected, least_size=0):
    """The error allowed in a function that is not correctly rounded."""
    limits = np.finfo(expected.dtype)
    parts = [np.where(np.isfinite(part), abs(part), 0) for part in (expected.real, expected.imag)]
    bound = ULPS * limits.eps * np.maximum(np.maximum(*parts), max(least_size, limits.tiny))
    return bound + limits.tiny if MAY_FLUSH else bound


def parts_agree(actual, expected, bound):
    same = actual == expected
    if expected.dtype.kind != "f":
        return same
    if bound is None:
        same &= np.signbit(actual) == np.signbit(expected)
    else:
        same |= (abs(actual - expected) <= bound) | np.isinf(bound)
    return same | (np.isnan(actual) & np.isnan(expected))


class Result:
    """Without a bound on its error it must match bit for bit. An infinite bound allows anything."""

    def __init__(self, text, value, bound=None, operands=()):
        self.text, self.bound, self.operands = text, bound, operands
        self.value = np.atleast_1d(value)

    def fault(self, actual):
        expected = self.value
        if (actual.dtype, actual.shape) != (expected.dtype, expected.shape):
            return (f"{self.text} is {actual.dtype} {actual.shape}, "
                    f"not {expected.dtype} {expected.shape}")
        same = parts_agree(actual.real, expected.real, self.bound)
        same &= parts_agree(actual.imag, expected.imag, self.bound)
        if expected.dtype.kind == "b":
            same &= actual.view(np.uint8) <= 1
        wrong = np.flatnonzero(~same)
        if wrong.size == 0:
            return None
        examples = []
        for at in wrong[::-(-wrong.size // 4)]:
            operands = ", ".join(str(a.flat[at % a.size]) for a in self.operands)
            examples.append(f"{operands or at} gives {actual.flat[at]}, not {expected.flat[at]}")
        return f"{self.text} has {wrong.size} of {same.size} wrong: " + "; ".join(examples)


class Case:
    def __init__(self):
        self.inputs = {}
        self.statements = []
        self.results = {}
        # Expressions that must each raise an error.
        self.refused = []
        # On a device, these inputs start there, and work of fewer elements stays on the host.
        self.resident = []
        self.host_limit = 0
        self.is_procedure = False
        # The vprocs that it calls: each one's name, parameters and lines.
        self.procedures = []
        # Whether the results are all of its variables, to be read after it has ended or failed.
        self.leaves_variables = False
        self.failure = None

    def add_input(self, value):
        name = f"a{len(self.inputs)}"
        self.inputs[name] = value
        return name

    def add_result(self, result):
        name = f"r{len(self.statements)}"
        self.statements.append(f"{name} = {result.text}")
        self.results[name] = result

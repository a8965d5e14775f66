"""Expressions, each with its text and its meaning in NumPy.

Evaluating one raises Failure where Pinion must raise that error, and Refused where the result is
not determined bit for bit, or is beyond this model.
"""

from dataclasses import dataclass
from typing import Callable

import numpy as np

import model
from expressions import listed, spelled
from model import FLOAT64, Failure, Refused

# Pinion's names for NumPy's modes of padding.
BORDERS = {"constant": "constant", "nearest": "edge", "reflect": "symmetric", "wrap": "wrap"}


@dataclass
class Formula:
    text: str
    # Takes a dict of the variables.
    evaluate: Callable

    def __str__(self):
        return self.text


def derived(text, function, *operands):
    return Formula(text, lambda scope: function(*[a.evaluate(scope) for a in operands]))


def require(condition):
    if not condition:
        raise Refused


def literal(number):
    value = np.array(number)
    return Formula(f"({number})" if str(number)[0] == "-" else str(number), lambda scope: value)


def variable(name):
    def read(scope):
        require(name in scope)
        return scope[name]
    return Formula(name, read)


def applied(form, *operands):
    """An operation of the model's table. The operands may be Python's numbers."""
    operands = [a if isinstance(a, Formula) else literal(a) for a in operands]
    return derived(form.format(*operands), model.operation(form), *operands)


def binary(a, sign, b):
    return applied(f"({{}} {sign} {{}})", a, b)


def converted(a, dtype):
    return derived(f"{dtype}({a})", lambda value: model.cast(value, dtype), a)


def unchanged(function, a):
    return derived(f"{function}({a})", lambda value: value, a)


def size(a):
    return derived(f"size({a})", lambda value: np.array(value.size), a)


def rearranged(text, function, *operands):
    def apply(*values):
        require(values[0].ndim > 0)
        try:
            return function(*values)
        except (ValueError, IndexError):
            raise Refused from None
    return derived(text, apply, *operands)


def counting(shape):
    value = np.arange(np.prod(shape)).reshape(shape)
    return Formula(f"reshape(arange({value.size}), {spelled(shape)})", lambda scope: value)


def reshaped(a, shape):
    return rearranged(f"reshape({a}, {spelled(shape)})", lambda value: value.reshape(shape), a)


def flat(a):
    return rearranged(f"flat({a})", np.ravel, a)


def transposed(a):
    def transpose(value):
        require(value.ndim == 2 and min(value.shape) > 1)
        return value.T
    return derived(f"({a})'", transpose, a)


def flipped(a, axis):
    return rearranged(f"flip({a}, {axis})", lambda value: np.flip(value, axis), a)


def rolled(a, shift, axis):
    return rearranged(f"roll({a}, {shift}, {axis})",
                      lambda value, places: np.roll(value, int(places), axis), a, shift)


def joined(a, b, axis):
    return rearranged(f"concat({a}, {b}, {axis})", lambda *parts: np.concatenate(parts, axis), a, b)


def padded(a, widths, border):
    return rearranged(f'pad({a}, {listed(map(listed, widths))}, border="{border}")',
                      lambda value: np.pad(value, widths, BORDERS[border]), a)


def plain(value):
    value = model.plain(np.asarray(value))
    require(value.ndim > 0 or model.is_number(value))
    return value


def exact_sum(a, axes):
    """Reals have one sum only if no order of adding them rounds."""
    if a.dtype.kind == "f" and a.size > 0:
        finite = np.where(np.isfinite(a), a, 0).astype(FLOAT64)
        units = next((finite * scale for scale in (1, 16, 2**20)
                      if (np.rint(finite * scale) == finite * scale).all()), None)
        require(units is not None and abs(units).sum(axes).max() < 2**np.finfo(a.dtype).nmant)
        require(not ((a == 0) & np.signbit(a)).all(axes).any())
    return a.sum(axes)


def exact_mean(a, axes):
    total = exact_sum(a if a.dtype.kind == "f" else a.astype(FLOAT64), axes)
    return total / total.dtype.type(a.size // total.size)


def extreme(function):
    def apply(a, axes):
        result, zeros = function(a, axes), a == 0
        # Either of two zeros may be the least.
        has_both = (zeros & np.signbit(a)).any(axes) & (zeros & ~np.signbit(a)).any(axes)
        require(not (has_both & (result == 0)).any())
        return result
    return apply


def place_of(function):
    return lambda a, axes: function(a, axes[0] if len(axes) == 1 else None)


REDUCTIONS = {
    "sum": exact_sum, "mean": exact_mean, "min": extreme(np.min), "max": extreme(np.max),
    "argmin": place_of(np.argmin), "argmax": place_of(np.argmax),
    "count": np.count_nonzero, "any": np.any, "all": np.all,
}


def reduced(name, a, axes=None):
    """Along one axis or all of them; by default, the first."""
    def reduce(value):
        folded = tuple(axes or [0])
        require(value.ndim > max(folded) and len(folded) in (1, value.ndim))
        if value.size == 0 and name not in ("sum", "count"):
            require(value.ndim == 1)
            raise Failure("VALUE EMPTY")
        return plain(REDUCTIONS[name](value, folded))
    return derived(f"{name}({a}, axis={listed(axes)})" if axes else f"{name}({a})", reduce, a)


def checked(position, extent):
    if not 0 <= position < extent:
        raise Failure("VALUE INDEX")
    return position


@dataclass
class Range:
    """An end is a Formula, a whole number, which counts from the back if negative, or left out."""

    first: object = ""
    last: object = ""
    step: int = 1

    def __str__(self):
        return f"{self.first}:{self.last}" + (f":{self.step}" if self.step != 1 else "")

    def index(self, scope, extent):
        def position(end, default):
            if isinstance(end, Formula):
                return int(end.evaluate(scope))
            return default if end == "" else end + extent * (end < 0)

        first, last = position(self.first, 0), position(self.last, extent - 1)
        if first > last:
            require(first == last + 1 and 0 <= first <= extent)
            return slice(0, 0)
        first, last = checked(first, extent), checked(last, extent)
        if self.step > 0:
            return slice(first, last + 1, self.step)
        return slice(last, first - 1 if first > 0 else None, self.step)


def numpy_index(subscripts, scope, shape):
    """The subscripts are Ranges and Formulas for positions, or one Formula for a mask."""
    require(len(subscripts) <= len(shape))
    index = []
    for subscript, extent in zip(subscripts, shape):
        if isinstance(subscript, Range):
            index.append(subscript.index(scope, extent))
            continue
        value = subscript.evaluate(scope)
        if value.ndim > 0:
            require(value.dtype == bool and value.shape == shape[:value.ndim])
            return value
        require(value.dtype == model.INT64)
        index.append(checked(int(value) + extent * (int(value) < 0), extent))
    return tuple(index)


def indexed(a, subscripts):
    def select(scope):
        value = a.evaluate(scope)
        return plain(value[numpy_index(subscripts, scope, value.shape)])
    return Formula(f"{a}[{spelled(subscripts)}]", select)


def items(formulas):
    return derived(f"list({spelled(formulas)})", lambda *values: values, *formulas)

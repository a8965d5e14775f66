"""Random expressions of a given shape, whose values are determined bit for bit."""

import math
import random
from typing import NamedTuple

import numpy as np

import model
from case import Case, edge_values
from model import BOOL, INT64, OPERATIONS, TYPES, Refused, without_ones

# Either side of the vector widths, the tiles, the groups and the host's pieces.
SHORT = [1, 2, 2, 3, 3, 4, 5, 7, 8, 9]
LONG = [15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 129, 255, 256, 257, 1023, 1024, 1025, 2051]
MOST_ELEMENTS = 12000

ARITHMETIC = OPERATIONS[:4]


class Term(NamedTuple):
    text: str
    value: np.ndarray
    # Whether it may be a stretched view, which cannot be written to.
    repeats: bool = False


def listed(numbers):
    return "{" + " ".join(map(str, numbers)) + "}"


def spelled(numbers):
    return ", ".join(map(str, numbers))


def reshaped(term, shape):
    if term.value.shape == shape:
        return term
    return Term(f"reshape({term.text}, {spelled(shape)})", term.value.reshape(shape), term.repeats)


class Selection(NamedTuple):
    """Subscripts, each with its text and the positions that it picks along its axis."""

    entries: list

    def text(self):
        return "[" + ", ".join(text for text, _ in self.entries) + "]"

    def positions(self, shape):
        """The row-major positions in an array of `shape`, arranged as the result is."""
        picks = [pick for _, pick in self.entries]
        picks += [np.arange(extent) for extent in shape[len(picks):]]
        every = np.arange(math.prod(shape)).reshape(shape)[np.ix_(*map(np.ravel, picks))]
        return every.reshape(sum(map(np.shape, picks), ()))

    def of(self, term):
        value = model.plain(term.value.ravel()[self.positions(term.value.shape)])
        return Term(f"({term.text}){self.text()}", value, term.repeats)


class Expressions:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.numbers = np.random.default_rng(self.random.getrandbits(64))
        self.case = Case()
        self.variables = {}
        # A few types for each case, or most expressions would end as complex128.
        self.types = self.random.choices(TYPES, k=self.random.randint(1, 3))

    def chance(self, probability):
        return self.random.random() < probability

    def any_shape(self):
        if self.chance(0.03):
            return self.random.choice([(0,), (0, 3)])
        while True:
            rank = self.random.choice([1, 1, 2, 2, 2, 3, 3, 4])
            shape = tuple(self.random.choice(LONG if self.chance(0.5) else SHORT)
                          for _ in range(rank))
            if math.prod(shape) <= MOST_ELEMENTS // 2:
                return shape

    def new_input(self, value):
        name = self.case.add_input(value)
        if self.chance(0.5):
            self.case.resident.append(name)
        return Term(name, value)

    def sample(self, shape):
        dtype = self.random.choice(self.types)
        if dtype == BOOL:
            return self.numbers.random(shape) < 0.5
        if dtype.kind in "iu":
            value = self.numbers.integers(-100, 100, shape).astype(dtype)
        else:
            real, imaginary = 10 * self.numbers.normal(size=(2, *shape))
            value = (real + 1j * imaginary if dtype.kind == "c" else real).astype(dtype)
        edges = self.numbers.choice(edge_values(dtype), shape)
        return np.where(self.numbers.random(shape) < self.random.choice([0, 0, 0.1]), edges, value)

    def number(self):
        value = self.random.choice([0, 1, 1, 2, 3, 7, -1, -5, 100, 1000, 0.5, -2.25, 0.1])
        return Term(f"({value})", np.array(value))

    def slice_of(self, count, extent):
        """A subscript that takes `count` evenly spaced positions out of `extent`."""
        widest = min((extent - 1) // max(count - 1, 1), 3)
        step = self.random.randint(1, max(widest, 1))
        span = (count - 1) * step
        first = self.random.randint(0, extent - 1 - span)
        last = first + span
        positions = np.arange(first, last + 1, step)
        start = "" if first == 0 and self.chance(0.5) else first - self.random.choice([0, extent])
        stop = "" if last == extent - 1 and self.chance(0.5) else last
        if self.chance(0.25):
            return f"{first}:{last - extent}:{-step}", positions[::-1]
        return (f"{start}:{stop}" if step == 1 else f"{first}:{last}:{step}"), positions

    def picks_of(self, count, extent):
        """A subscript that takes `count` positions, by a mask or by their list."""
        if count <= extent and self.chance(0.4):
            mask = self.numbers.permutation(extent) < count
            return self.new_input(mask).text, np.flatnonzero(mask)
        dtype = self.random.choice([dtype for dtype in TYPES[1:9] if np.iinfo(dtype).max >= extent])
        positions = self.numbers.integers(-extent if dtype.kind == "i" else 0, extent, count)
        name = self.new_input(positions.astype(dtype)).text
        if self.chance(0.3):
            return f"flip({name} + 0)", positions[::-1] % extent
        return name, positions % extent

    def subscript(self, count, extent, scatters):
        if count == 1 and self.chance(0.7):
            position = self.random.randrange(-extent, extent)
            return str(position), position % extent
        if count > extent or (scatters and self.chance(0.7)):
            return self.picks_of(count, extent)
        return self.slice_of(count, extent)

    def part_of(self, term, shape, scatters=False):
        counts = list(without_ones(shape))
        while len(counts) < term.value.ndim:
            counts.insert(self.random.randint(0, len(counts)), 1)
        extents = term.value.shape
        if len(counts) > len(extents) or not extents or 0 in extents or (
                not scatters and any(count > extent for count, extent in zip(counts, extents))):
            raise Refused
        entries = [self.subscript(count, extent, scatters)
                   for count, extent in zip(counts, extents)]
        while len(entries) > 1 and entries[-1][0] == ":":
            entries.pop()
        return Selection(entries).of(term)

    def variable(self, shape):
        """All or part of a variable, so that statements share storage and overlap."""
        for term in self.random.sample(list(self.variables.values()), len(self.variables)):
            if term.value.shape == shape and self.chance(0.7):
                return term
            if term.value.shape == shape[::-1] and len(shape) == 2 and min(shape) > 1:
                return Term(term.text + "'", term.value.T.conj().astype(term.value.dtype),
                            term.repeats)
            try:
                if 0 not in shape:
                    return reshaped(self.part_of(term, shape, self.chance(0.1)), shape)
            except Refused:
                continue
        return self.new_input(self.sample(shape))

    def operand(self, shape, depth):
        """Anything that broadcasts to `shape`."""
        if self.chance(0.2):
            return self.number()
        if not shape or self.chance(0.02):
            term = self.expression((1,), depth)
            return Term(f"squeeze({term.text})", term.value.reshape(()), term.repeats)
        if self.chance(0.2):
            tail = shape[self.random.randrange(len(shape)):]
            shape = tuple(1 if self.chance(0.4) else extent for extent in tail)
        return self.expression(shape, depth)

    def operands(self, arity, shape, depth):
        if arity > 1 and self.chance(0.1):
            # Each of two operands stretches where the other does not.
            kept = [self.chance(0.5) for _ in shape]
            shapes = [tuple(n if is_kept == side else 1 for n, is_kept in zip(shape, kept))
                      for side in (True, False)]
        else:
            shapes = [shape]
        terms = [self.expression(part, depth - 1) for part in shapes]
        terms += [self.operand(shape, self.random.randrange(depth))
                  for _ in range(arity - len(terms))]
        self.random.shuffle(terms)
        return terms

    def elementwise(self, shape, depth):
        terms = self.operands(self.random.choice([1, 2, 2, 2, 2, 3]), shape, depth)
        values = [term.value for term in terms]
        candidates = [row for row in OPERATIONS + 4 * ARITHMETIC
                      if row.arity == len(terms) and row.is_exact(*values)]
        for operation in self.random.sample(candidates, len(candidates)):
            try:
                text = operation.form.format(*(term.text for term in terms))
                return reshaped(Term(text, operation(*values)), shape)
            except Refused:
                continue
        raise Refused

    def converted(self, shape, depth):
        term = self.expression(shape, depth - 1)
        dtype = self.random.choice(self.types + [self.random.choice(TYPES)])
        if self.chance(0.3):
            text, value = f'saturate({term.text}, "{dtype}")', model.saturate(term.value, dtype)
        else:
            text, value = f"{dtype}({term.text})", model.cast(term.value, dtype)
        return Term(text, value, term.repeats)

    def selected(self, shape, depth):
        scatters = self.chance(0.3)
        larger = [self.random.choice([n, n + 1, n + 5, 2 * n, 3 * n]) for n in without_ones(shape)]
        if not larger or self.chance(0.2):
            larger.insert(self.random.randint(0, len(larger)), self.random.choice(SHORT))
        whole = self.expression(tuple(larger), depth - 1)
        return reshaped(self.part_of(whole, shape, scatters), shape)

    def permuted(self, shape, depth):
        order = self.random.sample(range(len(shape)), len(shape))
        term = self.expression(tuple(shape[axis] for axis in np.argsort(order)), depth - 1)
        return Term(f"permute({term.text}, {spelled(order)})", term.value.transpose(order),
                    term.repeats)

    def some_axes(self, rank):
        return [axis - self.random.choice([0, rank])
                for axis in self.random.sample(range(rank), self.random.randint(1, rank))]

    def flipped(self, shape, depth):
        term, axes = self.expression(shape, depth - 1), self.some_axes(len(shape))
        if self.chance(0.3):
            shift = self.random.randint(-40, 40)
            return Term(f"roll({term.text}, {shift}, {listed(axes)})",
                        np.roll(term.value, shift, axes))
        return Term(f"flip({term.text}, {listed(axes)})", np.flip(term.value, axes), term.repeats)

    def stretched(self, shape, depth):
        if self.chance(0.3):
            axis = self.random.randrange(len(shape))
            return Term(f"grid({listed(shape)}, {axis})", np.indices(shape, INT64)[axis], True)
        term = self.expression(tuple(1 if self.chance(0.5) else n for n in shape), depth - 1)
        return Term(f"stretch({term.text}, {spelled(shape)})", np.broadcast_to(term.value, shape),
                    True)

    def refactored(self, shape, depth):
        size, extents = math.prod(shape), []
        for _ in range(self.random.randint(0, 2)):
            extents.append(self.random.choice([n for n in range(1, 66) if size % n == 0]))
            size //= extents[-1]
        extents.insert(self.random.randint(0, len(extents)), size)
        return reshaped(self.expression(tuple(extents), depth - 1), shape)

    def joined(self, shape, depth):
        axis = self.random.randrange(len(shape))
        if shape[axis] < 2 or 0 in shape:
            raise Refused
        cut = self.random.randrange(1, shape[axis])
        a, b = (self.expression((*shape[:axis], n, *shape[axis + 1:]), depth - 1)
                for n in (cut, shape[axis] - cut))
        dtype = model.common_type(a.value, b.value)
        value = np.concatenate([model.adopt(term.value, dtype) for term in (a, b)], axis)
        return Term(f"concat({a.text}, {b.text}, {axis})", value)

    def reduction_of(self, term, axes):
        """A reduction whose result does not depend on the order of its terms."""
        a, axes = term.value, tuple(sorted(axis % term.value.ndim for axis in axes))
        kept = tuple(n for axis, n in enumerate(a.shape) if axis not in axes)
        rows = np.moveaxis(a, axes, range(len(axes))).reshape(-1, *kept)
        choices = {"count": lambda: (rows != 0).sum(0), "any": lambda: (rows != 0).any(0),
                   "all": lambda: (rows != 0).all(0)}
        if a.dtype.kind != "c":
            choices.update(min=lambda: rows.min(0), max=lambda: rows.max(0),
                           argmin=lambda: rows.argmin(0), argmax=lambda: rows.argmax(0))
        if a.dtype.kind in "biu":
            choices.update(sum=lambda: rows.sum(0), prod=lambda: rows.prod(0))
        name = self.random.choice(list(choices) + ["sum"] * 4 * ("sum" in choices))
        text, value = f"{name}({term.text}, axis={listed(axes)})", model.plain(choices[name]())
        if value.dtype.kind == "f":
            # Either of two zeros may be the least; adding 0 makes them the same.
            return Term(f"({text} + 0)", value + value.dtype.type(0))
        return Term(text, value, term.repeats)

    def reduced(self, shape, depth):
        if 0 in shape:
            raise Refused
        extents = [] if shape == (1,) else [(extent, False) for extent in shape]
        for _ in range(self.random.randint(1, 2)):
            extent = self.random.choice(SHORT + LONG if math.prod(shape) < 70 else SHORT)
            extents.insert(self.random.randint(0, len(extents)), (extent, True))
        term = self.expression(tuple(extent for extent, _ in extents), depth - 1)
        axes = [i for i, (_, folds) in enumerate(extents) if folds]
        return reshaped(self.reduction_of(term, axes), shape)

    def expression(self, shape, depth):
        if math.prod(shape) > 4 * MOST_ELEMENTS or len(shape) > 6:
            raise Refused
        forms = {self.elementwise: 16, self.converted: 3, self.permuted: 2, self.flipped: 1.5,
                 self.stretched: 1, self.joined: 0.4, self.reduced: 0.8}
        if 0 not in shape:
            forms.update({self.selected: 2, self.refactored: 1.5})
        for _ in range(3 if depth > 0 else 0):
            try:
                return self.random.choices(list(forms), list(forms.values()))[0](shape, depth)
            except Refused:
                continue
        return self.variable(shape) if self.chance(0.7) else self.new_input(self.sample(shape))

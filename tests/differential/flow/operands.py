"""Random numbers, conditions, masks and arrays, made of the variables at hand."""

import numpy as np

from flow import formulas
from flow.builder import Builder
from flow.formulas import Range, applied, binary, indexed, literal, reduced, require, variable


class Operands(Builder):
    # The types of the inputs.
    types = ()

    def has_reals(self):
        return any(dtype.kind == "f" for dtype in self.types)

    def constant(self):
        is_real = self.chance(0.4 if self.has_reals() else 0.03)
        return literal(self.pick([0.5, 0.25, -0.5, 1.5, 0.1] if is_real else [1, 2, 2, 3, 5, -1]))

    def counter(self):
        """A counter, and the values that it goes through."""
        name = self.pick(list(self.place.counters))
        return variable(name), self.place.counters[name]

    def position(self, extent, least=0):
        """From `least` to below `extent`. In a loop it may move with a counter."""
        if not self.place.counters or self.chance(0.35):
            return literal(self.random.randrange(least, extent))
        counter, values = self.counter()
        if max(values) >= extent:
            counter = binary(counter, "%", extent)
        return binary(extent - 1, "-", counter) if self.chance(0.2) else counter

    def range_of(self, count, extent):
        step = self.pick([1] * 8 + [-1, -1, 2, 3, -2])
        if (count - 1) * abs(step) >= extent:
            step = 1
        span = (count - 1) * abs(step)
        if self.place.counters and span + 1 < extent and self.chance(0.3):
            first = self.position(extent - span)
            return Range(first, binary(first, "+", span), step)
        first = self.random.randrange(extent - span)
        if count == extent and step == 1:
            return Range()
        return Range(first, first + span - self.pick([0, extent]), step)

    def box(self, shape, whole):
        """Subscripts that take a part of that `shape` out of an array of shape `whole`."""
        require(len(shape) <= len(whole))
        counts = list(shape)
        while len(counts) < len(whole):
            counts.insert(self.random.randint(0, len(counts)), None)
        require(all((count or 1) <= extent for count, extent in zip(counts, whole)))
        return [self.range_of(count, extent) if count else self.position(extent, -extent)
                for count, extent in zip(counts, whole)]

    def combination(self, leaf, depth):
        """Elementwise arithmetic on what `leaf` draws, at least once, and on numbers."""
        if depth <= 0:
            return leaf()

        def first():
            return self.combination(leaf, depth - 1)

        def second():
            if self.chance(0.4):
                return self.number(self.random.randrange(depth))
            return self.combination(leaf, self.random.randrange(depth))

        def either_way(form):
            return applied(form, *self.random.sample([first(), second()], 2))

        return self.one_of({
            lambda: either_way("({} + {})"): 5,
            lambda: either_way("({} - {})"): 5,
            lambda: binary(first(), ".*", self.constant()): 2,
            lambda: binary(either_way("({} .* {})"), "%", self.pick([7, 11, 101])): 2,
            lambda: binary(first(), "./", self.pick([2, 4, 3])): 1,
            lambda: either_way(self.pick(["min({}, {})", "max({}, {})"])): 0.7,
            lambda: applied(self.pick(["abs({})", "(-{})", "floor({})"]), first()): 1,
            lambda: applied("where({}, {}, {})", binary(leaf(), ">", second()),
                            first(), second()): 1,
        })

    def number(self, depth):
        forms = {self.constant: 3, lambda: self.some_variable("s"): 3, self.element: 1.5,
                 lambda: self.counter()[0]: 2 * bool(self.place.counters)}
        if depth > 0:
            forms[lambda: self.total(depth - 1)] = 6
            forms[lambda: self.combination(lambda: self.number(depth - 1), 1)] = 3
            forms[lambda: self.call((), depth - 1)] = 0.7
        return self.one_of(forms)

    def element(self):
        a = self.some_variable("av")
        shape = self.shape_of(a)
        if self.chance(0.3):
            return indexed(a, [self.position(min(shape))] * len(shape))
        if len(shape) == 1 and self.chance(0.2):
            return indexed(a, [reduced("argmax", a)])
        return indexed(a, self.box((), shape))

    def reduction(self, a, axes=None):
        name = self.pick(["sum"] * 4 + ["min", "max", "max", "mean", "mean", "argmax", "count"])
        if name in ("sum", "mean") and self.has_reals() and self.chance(0.7):
            # Whole numbers add up exactly.
            a = applied("floor({})", a)
        return reduced(name, a, axes)

    def total(self, depth):
        """A number from a reduction."""
        def of_whole():
            shape = self.shape_of(self.some_variable("av"))
            a = self.array(shape, self.random.randint(0, depth + 1))
            if len(shape) == 1:
                return self.reduction(a)
            if self.chance(0.3):
                for rank in range(len(shape), 0, -1):
                    a = self.reduction(a, [self.random.randrange(rank)])
                return a
            if self.chance(0.5):
                return self.reduction(formulas.flat(a))
            return self.reduction(a, range(len(shape)))

        def of_vector(a):
            return formulas.size(a) if self.chance(0.15) else self.reduction(a)

        return self.one_of({of_whole: 5, lambda: of_vector(self.selection(depth)): 3,
                            lambda: of_vector(self.some_variable("g")): 2})

    def threshold(self, a):
        """A constant that splits the present values of `a`."""
        values = np.nan_to_num(self.value_of(a)).ravel()
        return literal(int(np.clip(values[self.random.randrange(values.size)], -10**6, 10**6)))

    def comparison(self, shape):
        a = self.array(shape, self.pick([0, 0, 1]))
        if self.chance(0.08):
            return binary(a, ">", 10**9)
        limit = self.one_of({lambda: self.threshold(a): 5, lambda: self.array(shape, 0): 1,
                             lambda: self.number(0): 1,
                             lambda: self.reduction(formulas.flat(a)): 1})
        return binary(a, self.pick(["<", ">", ">=", "!="]), limit)

    def mask(self, shape):
        return self.one_of({lambda: self.some_variable("m", shape): 6,
                            lambda: self.comparison(shape): 4,
                            lambda: applied("(!{})", self.some_variable("m", shape)): 1,
                            lambda: binary(self.some_variable("m", shape), self.pick(["&&", "||"]),
                                           self.comparison(shape)): 1})

    def moving_part(self, shape):
        """Subscripts for a vector that grows or shrinks with a counter."""
        require(self.place.counters)
        end = self.position(shape[-1])
        span = self.pick([Range(0, end), Range(end, ""), Range(0, binary(end, "-", 1))])
        return [self.position(extent) for extent in shape[:-1]] + [span]

    def alike(self, shape, subscripts, depth):
        """Arithmetic on arrays of one shape, each with the same subscripts."""
        def leaf():
            a = self.some_variable("av", shape) if self.chance(0.85) else self.array(shape, 1)
            return indexed(a, subscripts)
        return self.combination(leaf, depth)

    def selection(self, depth):
        """A vector whose length depends on the data or on a counter."""
        shape = self.shape_of(self.some_variable("av"))
        subscripts = self.one_of({lambda: [self.mask(shape)]: 3,
                                  lambda: self.moving_part(shape): 1})
        return self.alike(shape, subscripts, depth)

    def condition(self):
        def on_counter():
            counter, values = self.counter()
            if self.chance(0.4):
                return binary(binary(counter, "%", self.pick([2, 3, 5])), "==", 1)
            return binary(counter, self.pick(["==", ">", "<"]), self.pick(values))

        def on_number(a):
            return binary(a, self.pick(["<", "<=", ">", ">="]), self.threshold(a))

        def on_mask():
            mask = formulas.flat(self.mask(self.shape_of(self.some_variable("av"))))
            return reduced(self.pick(["any", "all", "count"]), mask)

        return self.one_of({on_counter: 5, lambda: on_number(self.some_variable("s")): 2,
                            lambda: on_number(self.total(0)): 3, on_mask: 1,
                            lambda: on_number(self.element()): 1})

    def stored_array(self, shape):
        """All or part of a variable, if one is large enough."""
        names = self.names("av")
        if self.names("av", shape) and self.chance(0.75):
            return self.some_variable("av", shape)
        if len(shape) == 2 and min(shape) > 1 and self.names("av", shape[::-1]):
            if self.chance(0.4):
                return formulas.transposed(self.some_variable("av", shape[::-1]))
        for name in self.random.sample(names, len(names)):
            whole = self.place.scope[name].shape
            if len(shape) <= len(whole) and all(n <= min(whole) for n in shape) or (
                    len(shape) == len(whole) and all(map(int.__le__, shape, whole))):
                return indexed(variable(name), self.box(shape, whole))
        return formulas.converted(binary(formulas.counting(shape), "%", 7), self.pick(self.types))

    def rolled(self, shape, depth):
        shift = self.position(40, -3) if self.chance(0.4) else literal(self.pick([1, -1]))
        return formulas.rolled(self.array(shape, depth), shift, self.random.randrange(len(shape)))

    def joined(self, shape, depth):
        axis = self.random.randrange(len(shape))
        cut = self.pick(range(1, shape[axis]))
        a, b = (self.array((*shape[:axis], n, *shape[axis + 1:]), depth)
                for n in (cut, shape[axis] - cut))
        return formulas.joined(a, b, axis)

    def padded(self, shape, depth):
        widths = [self.pick([(1, 1), (0, 2), (1, 0)]) if n > 3 else (0, 0) for n in shape]
        inner = tuple(n - sum(width) for n, width in zip(shape, widths))
        require(len(shape) > 1)
        return formulas.padded(self.array(inner, depth), widths, self.pick(list(formulas.BORDERS)))

    def shifted(self, shape, depth):
        """A part of a larger expression."""
        whole = self.shape_of(self.some_variable("av"))
        return indexed(self.array(whole, depth + 1), self.box(shape, whole))

    def folded(self, shape, depth):
        whole = self.shape_of(self.some_variable("av"))
        axis = self.pick([i for i in range(len(whole)) if whole[:i] + whole[i + 1:] == shape])
        return self.reduction(self.array(whole, depth), [axis])

    def read_back(self, a, shape):
        """`a` with one of its own reductions."""
        axis = self.pick([len(shape) - 1, self.random.randrange(len(shape))])
        totals = self.reduction(a, [axis])
        # Without its axis, a square's reduction stretches the other way.
        fits_as_it_is = shape[:axis] + shape[axis + 1:] == shape[1:]
        if len(shape) > 1 and not (fits_as_it_is and self.chance(0.5)):
            totals = formulas.reshaped(totals, (*shape[:axis], 1, *shape[axis + 1:]))
        return binary(a, self.pick(["-", "-", "+"]), totals)

    def broadcast(self, shape, depth):
        require(len(shape) > 1)
        other = self.pick([shape[1:], (*shape[:-1], 1)])
        return binary(self.array(shape, depth), self.pick(["+", "-"]), self.array(other, depth))

    def array(self, shape, depth):
        if depth <= 0:
            return self.stored_array(shape)

        def inner():
            return self.array(shape, depth - 1)

        def arithmetic(*_):
            return self.combination(lambda: self.array(shape, self.random.randrange(depth)),
                                    self.pick([1, 1, 2]))

        return self.one_of({
            arithmetic: 12, self.rolled: 2, self.joined: 1, self.padded: 1, self.shifted: 1,
            self.folded: 3, self.broadcast: 1, self.call: 2,
            lambda *_: self.read_back(inner(), shape): 1.5,
            lambda *_: formulas.flipped(inner(), self.random.randrange(len(shape))): 0.5,
            lambda *_: formulas.converted(inner(), self.pick(self.types)): 1,
            # A command of Tcl's, which no kernel can take in.
            lambda *_: formulas.unchanged("::lindex", inner()): 0.2,
        }, shape, depth - 1)

    def operand(self, shape, depth):
        return self.array(shape, depth) if shape else self.number(depth)

    def call(self, shape, depth):
        """A call of a vproc that gives that shape."""
        raise NotImplementedError

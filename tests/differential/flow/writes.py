"""Random statements without control flow: assignments, and writes to parts of arrays."""

from flow import formulas
from flow.formulas import Range, binary, indexed, literal, reduced, require
from flow.operands import Operands
from flow.statements import assignment, sharing, write
from model import INT64, TYPES


class Writes(Operands):
    def target(self):
        a = self.some_variable("v")
        return a, self.shape_of(a)

    def sign(self):
        return self.pick(["", "", "", "+", "-"])

    def set_some(self, letter, shape, formula):
        """Assigns to a new variable, or to one of that shape."""
        if self.names(letter, shape) and self.chance(0.4):
            target = self.some_variable(letter, shape)
            self.emit(assignment(target.text, formula))
            return target
        return self.define(letter, formula)

    def array_assignment(self):
        shape = self.shape_of(self.some_variable("av"))
        if len(shape) > 1 and self.chance(0.15):
            shape = self.pick([shape[1:], shape[:-1]])
        self.set_some("v", shape, self.array(shape, self.pick([0, 1, 2, 2])))

    def number_assignment(self):
        self.set_some("s", (), self.number(self.pick([1, 1, 2])))

    def carry(self):
        """A variable's new value depends on its last."""
        a = self.some_variable("vs")
        value, sign = self.operand(self.shape_of(a), self.pick([0, 1, 2])), self.pick(["+", "-"])
        if self.chance(0.5):
            self.emit(write(a.text, [], sign, value))
        else:
            self.emit(assignment(a.text, binary(binary(a, sign, value), "%", 101)))

    def swap(self):
        a = self.some_variable("vs")
        b = self.some_variable(a.text[0], self.shape_of(a))
        require(a.text != b.text)
        if self.chance(0.5):
            self.emit(sharing([a.text, b.text], formulas.items([b, a])))
            return
        spare = self.define(a.text[0], a)
        self.emit(assignment(a.text, b))
        self.emit(assignment(b.text, spare))

    def change_of_type(self):
        a, _ = self.target()
        self.emit(assignment(a.text, formulas.converted(a, self.pick([*self.types, INT64]))))

    def change_of_length(self):
        a = self.some_variable("g")
        self.emit(assignment(a.text, self.one_of({
            lambda: formulas.joined(a, self.array((self.pick([1, 2]),), 1), 0): 3,
            lambda: indexed(a, [Range(1, "")]): 1,
            lambda: indexed(a, [binary(a, "!=", self.reduction(a))]): 1,
            lambda: self.combination(lambda: a, 1): 1})))

    def snapshot(self, a, shape):
        """Keeps the present elements of `a` in a variable, which later writes must not reach."""
        return self.define("v", self.one_of({
            lambda: a: 2, lambda: formulas.unchanged("copy", a): 1,
            lambda: formulas.flipped(a, 0): 1, lambda: binary(a, "+", 1): 1,
            lambda: indexed(a, self.box(self.part_shape(shape), shape)): 2}))

    def part_shape(self, shape):
        return tuple(max(self.pick([n, n - 1, n - 2, n // 2, 1]), 1)
                     for n in shape if self.chance(0.8)) or (1,)

    def box_write(self, a, shape):
        part = self.part_shape(shape)

        def leaf():
            return indexed(a, self.box(part, shape)) if self.chance(0.6) else self.array(part, 1)

        value = self.number(1) if self.chance(0.2) else self.combination(leaf, self.pick([0, 1, 2]))
        self.emit(write(a.text, self.box(part, shape), self.sign(), value))

    def box_writes(self):
        a, shape = self.target()
        for _ in range(self.random.randint(1, 4)):
            if self.chance(0.25):
                self.snapshot(a, shape)
            self.box_write(a, shape)

    def stencil(self):
        """The interior from its neighbours, and then the edges from the interior."""
        a, shape = self.target()
        require(min(shape) > 2)
        sources = [a, self.some_variable("av", shape)]
        if self.chance(0.4):
            sources = [self.define("v", self.pick([a, formulas.unchanged("copy", a)]))]

        def neighbours():
            shifts = [self.pick([-1, 0, 0, 1]) for _ in shape]
            return indexed(self.pick(sources), [Range(1 + shift, shift - 2) for shift in shifts])

        value = binary(binary(neighbours(), "+", self.combination(neighbours, 2)), "./", 2)
        self.emit(write(a.text, [Range(1, -2)] * len(shape), self.sign(), value))
        edges = [(axis, *ends) for axis in range(len(shape)) for ends in ((0, 1), (-1, -2))]
        for axis, edge, inside in self.random.sample(edges, self.random.randint(0, len(edges))):
            before = [Range()] * axis
            source = indexed(a, before + [literal(self.pick([inside, inside, -1 - inside]))])
            value = self.number(0) if self.chance(0.3) else source
            self.emit(write(a.text, before + [literal(edge)], "", value))

    def element_write(self):
        a, shape = self.target()
        value = self.number(self.pick([0, 1, 2]))
        self.emit(write(a.text, self.box((), shape), self.sign(), value))

    def moving_write(self):
        a, shape = self.target()
        subscripts = self.moving_part(shape)
        self.emit(write(a.text, subscripts, self.sign(), self.alike(shape, subscripts, 1)))

    def rows(self):
        """Several reductions of one array, each read back, as in a softmax."""
        shape = self.shape_of(self.some_variable("av"))
        a = self.array(shape, self.pick([0, 1]))
        for _ in range(self.random.randint(1, 3)):
            value = self.read_back(a, shape)
            if self.chance(0.3):
                value = binary(value, "+", self.read_back(a, shape))
            a = self.set_some("v", shape, value)

    def mask_assignment(self):
        shape = self.shape_of(self.some_variable("av"))
        self.set_some("m", shape, self.mask(shape))

    def masked_write(self):
        a, shape = self.target()
        mask = self.mask(shape[:1] if self.chance(0.1) else shape)
        if self.chance(0.4):
            mask = self.define("m", mask)
        for _ in range(self.pick([1, 1, 2])):
            value = self.one_of({
                lambda: self.number(1): 1, lambda: self.alike(shape, [mask], 1): 2,
                lambda: binary(binary(indexed(a, [mask]), ".*", self.constant()), "+",
                               self.alike(shape, [mask], 0)): 2,
                # These have the selection's length, but not its places.
                lambda: formulas.flipped(indexed(a, [mask]), 0): 0.3,
                lambda: self.alike(shape, [formulas.flipped(mask, 0)], 0): 0.3})
            self.emit(write(a.text, [mask], self.sign(), value))

    def held_selection(self):
        a, shape = self.target()
        mask = self.define("m", self.mask(shape))
        held = self.define("g", self.alike(shape, [mask], self.pick([0, 1])))
        if self.chance(0.5):
            self.box_write(a, shape)
        if self.chance(0.3):
            # As many elements are selected as before, but other ones.
            self.emit(assignment(mask.text, formulas.rolled(mask, literal(1), 0)))
        if self.chance(0.7):
            value = self.combination(lambda: held, self.pick([0, 1]))
            self.emit(write(a.text, [mask], self.sign(), value))

    def integers(self, a):
        return a if self.value_of(a).dtype.kind == "i" else formulas.converted(a, TYPES[3])

    def masked_division(self, signs=("!=", "!=", ">")):
        """The divisor has zeros, which these signs leave out."""
        a, shape = self.target()
        divisor = self.define("v", binary(self.integers(self.array(shape, 0)), "%", 4))
        mask = binary(divisor, self.pick(signs), 0)
        if self.chance(0.5):
            mask = self.define("m", mask)
        sign, divisors = self.pick(["./", "%"]), indexed(divisor, [mask])
        quotient = binary(indexed(self.integers(a), [mask]), sign, divisors)
        self.one_of({lambda: self.emit(write(a.text, [mask], "", quotient)): 2,
                     lambda: self.emit(write(a.text, [mask], sign, divisors)): 1,
                     lambda: self.define("s", reduced("sum", quotient)): 1})

    def plain_forms(self):
        return {self.array_assignment: 4, self.number_assignment: 3, self.carry: 5, self.swap: 1.5,
                self.change_of_type: 0.4, self.change_of_length: 2, self.box_writes: 3,
                self.stencil: 2, self.element_write: 2.5, self.moving_write: 1.5, self.rows: 1.5,
                self.mask_assignment: 1, self.masked_write: 3, self.held_selection: 1,
                self.masked_division: 0.7, lambda: self.define("g", self.selection(0)): 0.7}

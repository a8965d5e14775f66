"""Random statements that fail, at once or in a later pass of their loop."""

from flow.formulas import Range, binary, indexed, literal, reduced
from flow.statements import assignment, conditional, write
from flow.writes import Writes


class Faults(Writes):
    def countdown(self):
        """An integer that is 0 in some pass of the loop, and positive before it."""
        if not self.place.counters:
            return literal(0)
        counter, values = self.counter()
        last = self.pick(values)
        return binary(last, "-", counter) if last >= values[0] else binary(counter, "-", last)

    def bad_position(self, shape):
        return binary(shape[0], "-", self.countdown())

    def bad_value(self, a, shape):
        def zero():
            # Perhaps only the device knows it.
            nothing = reduced("count", binary(a, ">", 10**9), range(len(shape)))
            return binary(self.countdown(), "+", self.pick([0, nothing]))

        integers = self.integers(a)
        return self.one_of({
            lambda: binary(a, "+", self.array((*shape[:-1], shape[-1] + 1), 0)): 2,
            lambda: binary(a, "+", indexed(a, [self.bad_position(shape)])): 2,
            lambda: binary(integers, self.pick(["./", "%"]), zero()): 2,
            lambda: binary(a, "+", binary(7, "./", zero())): 1,
            lambda: binary(7, "./", binary(binary(integers, "%", 2), "+",
                                           binary(self.countdown(), ".*", 2))): 2,
            lambda: binary(a, "-", reduced(self.pick(["min", "max", "mean"]),
                                           indexed(a, [binary(a, ">", 10**9)]))): 1})

    def bad_statement(self):
        a, shape = self.target()
        if self.chance(0.5):
            # It may be waiting to merge with the statement that fails, and must still take effect.
            self.box_write(a, shape)
        self.emit(self.one_of({
            lambda: assignment(a.text, self.bad_value(a, shape)): 3,
            lambda: assignment(self.new_name("v"), self.bad_value(a, shape)): 1,
            lambda: write(a.text, [Range()], self.sign(), self.bad_value(a, shape)): 2,
            lambda: write(a.text, [self.bad_position(shape)], self.sign(), self.number(0)): 2,
            lambda: write(a.text, [], "./", self.countdown()): 1,
            lambda: write(a.text, [Range(1, "")], self.sign(), a): 1,
            lambda: write(a.text, [self.mask(shape)], "", indexed(a, [self.mask(shape)])): 1}))

    def fault(self):
        forms = {self.bad_statement: 6, lambda: self.masked_division([">=", "<="]): 1}
        if not self.place.counters or self.chance(0.6):
            return self.one_of(forms)
        with self.inner_block(counters={}) as block:
            self.one_of(forms)
        self.emit(conditional([(binary(self.countdown(), "==", 0), block)]))

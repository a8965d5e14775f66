"""Random scripts: their inputs, branches and loops, and what they must leave in the variables."""

import re

import numpy as np

from case import Case, Result
from flow import formulas, statements
from flow.builder import Place
from flow.calls import Calls
from flow.formulas import Range, binary, indexed, literal, require, variable
from flow.statements import assignment, conditional, jump, lines_of, run_block, write
from model import Failure, Refused

TYPES = [np.dtype(name) for name in 3 * ["float32", "float64", "int32"] + ["int64", "int16"]]

TINY = [(5,), (9,), (3, 3), (4, 4), (3, 5), (6, 4), (7, 7), (2, 9), (8, 1), (3, 4, 5), (4, 4, 4)]
# Either side of the vector widths and the groups.
MEDIUM = [(33,), (257,), (1025,), (16, 16), (13, 17), (33, 33), (5, 130), (65, 6), (3, 300)]
LARGE = [(100003,), (131072,), (320, 320), (257, 400), (20001, 5), (6, 17000), (40, 50, 51)]


class Script(Calls):
    def __init__(self, seed, is_small):
        super().__init__(seed)
        self.is_large = self.chance(0.04) and not is_small
        shapes = LARGE if self.is_large else self.pick([TINY, TINY, MEDIUM])
        self.shape = self.pick(shapes)
        self.most_passes = 4 if self.is_large or (is_small and shapes is MEDIUM) else 48
        self.types = self.random.choices(TYPES, k=self.pick([1, 1, 2]))
        self.may_fail = self.chance(0.35)

    def statements(self, least, most):
        place = self.place
        nesting = {0: 1, 1: 0.5, 2: 0.2}.get(place.depth, 0)
        forms = {
            **self.plain_forms(), self.branch: 7 * nesting, self.call_statement: 6 * nesting,
            self.for_range: 12 * nesting, self.for_each: 3 * nesting, self.while_loop: 4 * nesting,
            self.exit: 3 * bool(place.is_in_loop or place.result),
            self.fault: (8 if place.depth else 2) * self.may_fail}
        for _ in range(self.random.randint(least, most)):
            self.one_of(forms)

    def branch(self):
        conditions = [self.condition() for _ in range(self.pick([1, 1, 1, 2]))]
        branches = []
        for condition in conditions + [None] * self.chance(0.5):
            with self.inner_block() as block:
                self.statements(1, 2)
            branches.append((condition, block))
        known = set(self.place.scope)
        self.emit(conditional(branches))
        if self.place.depth > 0:
            # The next time, another branch may be taken, which does not set the same variables.
            self.place.scope = {name: a for name, a in self.place.scope.items() if name in known}

    def exit(self):
        ways = [jump("break"), jump("continue")] * self.place.is_in_loop
        if self.place.result:
            ways.append(jump("return", self.place.result()))
        self.emit(conditional([(self.condition(), [self.pick(ways)])]))

    def pass_count(self):
        count = self.random.randint(35, 45) if self.chance(0.1) else self.random.randint(2, 12)
        require(self.place.passes >= 2)
        return min(count, self.place.passes)

    def loop_body(self, count, first_values, counters):
        """Some bodies never read the counter, so that all their passes are alike."""
        counters = {**self.place.counters, **counters} if self.chance(0.65) else {}
        with self.inner_block(scope={**self.place.scope, **first_values}, counters=counters,
                              passes=self.place.passes // count, is_in_loop=True) as body:
            self.statements(1, 3)
            if self.chance(0.5):
                self.carry()
        return body

    def for_range(self):
        count, step, name = self.pass_count(), self.pick([1] * 6 + [2, -1]), self.new_name("i")
        least = self.pick([0, 0, 1])
        values = range(least, least + count * abs(step), abs(step))[::1 if step > 0 else -1]
        body = self.loop_body(count, {name: np.array(values[0])}, {name: values})
        if self.chance(0.05):
            skip = write(name, [], "+", literal(step))
            body.append(conditional([(binary(variable(name), "==", self.pick(values)), [skip])]))
        # An inner loop's length may follow the outer counter.
        is_uneven = self.place.counters and self.chance(0.3)
        last = self.position(max(values) + 1) if is_uneven else literal(values[-1])
        self.emit(statements.for_range(name, values[0], last, step, body))

    def for_each(self):
        a = self.some_variable("av")
        shape = self.shape_of(a)
        count = min(self.pass_count(), shape[0])
        items = self.one_of({
            lambda: a if count == shape[0] else indexed(a, [Range(0, count - 1)]): 3,
            lambda: self.array((count, *shape[1:]), 1): 1,
            lambda: formulas.items([self.array(shape, 0) for _ in range(min(count, 3))]): 1})
        first = formulas.plain(self.value_of(items)[0])
        name = self.new_name("v" if first.ndim else "s")
        self.emit(statements.for_each(name, items, self.loop_body(count, {name: first}, {})))

    def while_loop(self):
        count, counter = self.pass_count(), self.define("i", literal(0))
        condition = binary(counter, "<", count)
        if self.chance(0.5):
            further = self.condition()
            if not statements.holds(further, self.place.scope):
                further = formulas.applied("(!{})", further)
            condition = binary(condition, "&&", further)
        name = counter.text
        body = self.loop_body(count, {name: np.array(1)}, {name: range(1, count + 1)})
        self.emit(statements.while_loop(condition, [write(name, [], "+", literal(1)), *body]))

    def sample(self, shape):
        numbers = np.random.default_rng(self.random.getrandbits(64))
        a = numbers.integers(-20, 21, shape).astype(self.pick(self.types))
        if a.dtype.kind == "f" and self.chance(0.3):
            a /= 4
        if a.dtype.kind == "f" and self.chance(0.05):
            a.flat[self.random.randrange(a.size)] = self.pick([np.nan, np.inf])
        return a

    def draw(self):
        case = Case()
        for shape in [self.shape] * 2 + [(self.pick(self.shape),)]:
            name = case.add_input(self.sample(shape))
            if self.chance(0.6):
                case.resident.append(name)
        case.host_limit = self.pick([0, 0, 0, 100])
        self.place = Place(dict(case.inputs), self.most_passes)
        self.signatures = []
        for name in reversed(case.inputs):
            # It shares the input's storage, or has its own and may be written in place.
            self.define("v", self.pick([variable(name), binary(variable(name), "+", 1)]))
        self.emit(assignment(self.new_name("s"), self.constant()))
        self.statements(2, 3 if self.is_large else 5)
        return case

    def generate(self):
        case = self.draw()
        scope = dict(case.inputs)
        try:
            run_block(self.place.block, scope)
        except Failure as failure:
            case.failure = failure
        case.statements = lines_of(self.place.block)
        case.results = {name: Result(name, value) for name, value in scope.items()}
        case.leaves_variables = True

        # Attempts that were refused have left vprocs behind. A caller comes after its callees.
        text = " ".join(case.statements)
        for signature in reversed(self.signatures):
            name, parameters, lines = signature.procedure.definition()
            if re.search(rf"\b{name}\(", text):
                case.procedures.insert(0, (name, parameters, lines))
                text += " ".join(lines)
        return case


def script(seed, is_small=False):
    generator = Script(seed, is_small)
    while True:
        try:
            return generator.generate()
        except Refused:
            continue


def small_script(seed):
    """One that a simulated device can run in a second or two."""
    return script(seed, is_small=True)

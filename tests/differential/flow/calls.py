"""Random vprocs, and calls of them."""

from typing import NamedTuple

from flow import formulas
from flow.faults import Faults
from flow.formulas import binary, literal, require, variable
from flow.statements import Procedure, conditional, jump, sharing

MOST_PROCEDURES = 12


class Signature(NamedTuple):
    procedure: Procedure
    # The shapes of the arguments, and of the results.
    takes: list
    gives: list
    # What was left of the loops' allowance where it was made.
    passes: int


def letter_for(shape):
    return "v" if shape else "s"


class Calls(Faults):
    def __init__(self, seed):
        super().__init__(seed)
        self.signatures = []

    def statements(self, least, most):
        """Emits some statements of any kind."""
        raise NotImplementedError

    def arguments(self, shapes, depth):
        return [self.operand(shape, self.pick([0, depth])) for shape in shapes]

    def results(self, shapes):
        """The last variable of each shape takes part, so that the body's work counts."""
        results = []
        for shape in shapes:
            result, names = self.operand(shape, self.pick([0, 1])), self.names("vs", shape)
            if names and self.chance(0.7):
                result = binary(variable(names[-1]), "+", result)
            results.append(result)
        return results[0] if len(results) == 1 else formulas.items(results)

    def recursion(self, procedure, takes, gives, level):
        """The locals from before the inner call are still there after it."""
        self.emit(conditional([(binary(level, "<=", 0), [jump("return", self.results(gives))])]))
        self.statements(0, 1)
        call = procedure.call(self.arguments(takes, 1) + [binary(level, "-", 1)])
        # The body is not finished, so what follows is drawn for a stand-in of the same shape.
        names = [self.new_name(letter_for(shape)) for shape in gives]
        self.place.scope.update(zip(names, map(self.value_of, self.arguments(gives, 0))))
        self.place.block.append(sharing(names, call))

    def new_call(self, gives, depth):
        require(self.place.depth < 3 and len(self.signatures) < MOST_PROCEDURES)
        takes = [shape for shape in gives if shape] or [self.shape_of(self.some_variable("av"))]
        takes += [self.shape_of(self.some_variable("avs")) for _ in range(self.pick([0, 1, 1]))]
        arguments = self.arguments(takes, depth)
        scope = {self.new_name(letter_for(shape)): self.value_of(argument)
                 for shape, argument in zip(takes, arguments)}
        is_recursive = self.place.passes >= 4 and self.chance(0.2)
        defaults = {}
        if is_recursive:
            defaults[self.new_name("i")] = self.pick([1, 2, 3])
        elif self.chance(0.4):
            defaults[self.new_name("s")] = self.pick([2, -3, 0.5])
        procedure = Procedure(self.new_name("f"), [*scope, *defaults], defaults)
        scope.update({name: self.value_of(literal(number)) for name, number in defaults.items()})

        with self.inner_block(scope=scope, counters={}, is_in_loop=False,
                              passes=self.place.passes // (4 if is_recursive else 1),
                              result=lambda: self.results(gives)) as procedure.body:
            if is_recursive:
                self.recursion(procedure, takes, gives, variable(*defaults))
            self.statements(0, 2)
            procedure.end_with(self.results(gives))
        self.signatures.append(Signature(procedure, takes, gives, self.place.passes))
        return self.with_defaults(procedure, arguments)

    def with_defaults(self, procedure, arguments):
        given = [self.position(4) for _ in procedure.defaults if self.chance(0.5)]
        return procedure.call(arguments + given)

    def call_giving(self, gives, depth):
        known = [signature for signature in self.signatures
                 if signature.gives == gives and signature.passes <= self.place.passes]
        if not known or self.chance(0.25):
            return self.new_call(gives, depth)
        signature = self.pick(known)
        return self.with_defaults(signature.procedure, self.arguments(signature.takes, depth))

    def call(self, shape, depth):
        return self.call_giving([shape], depth)

    def call_statement(self):
        targets = [self.some_variable("vs") for _ in range(self.pick([1, 1, 2, 3]))]
        shapes = [self.shape_of(target) for target in targets]
        names = [target.text if self.chance(0.5) else self.new_name(target.text[0])
                 for target in targets]
        self.emit(sharing(names, self.call_giving(shapes, 1)))

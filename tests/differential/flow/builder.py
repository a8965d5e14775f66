"""Builds blocks of random statements, and runs each as it comes, so that the next can suit it.

The first letter of a variable's name says what it may be used for:

    a  an input, which is only read      s  a number      i  a counter
    v  an array                          m  a mask        g  a vector whose length may change
"""

import contextlib
import itertools
import random
from dataclasses import dataclass, field, replace

import numpy as np

from flow.formulas import require, variable
from flow.statements import Jump, assignment
from model import Failure, Refused

ATTEMPTS = 6


@dataclass
class Place:
    """Where in the script the next statement goes."""

    # The variables as they are when this place is first reached.
    scope: dict
    # How many times over the loops that start here may run a statement.
    passes: int
    block: list = field(default_factory=list)
    # The values that each counter goes through.
    counters: dict = field(default_factory=dict)
    depth: int = 0
    is_in_loop: bool = False
    # In a vproc, this draws a formula that it may return.
    result: object = None


class Builder:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.serials = itertools.count()
        self.place = Place({}, 1)
        self.may_fail = False

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, choices):
        require(choices)
        return self.random.choice(choices)

    def one_of(self, forms, *arguments):
        """Calls one of a dict's functions, by their weights, or another if that is refused."""
        for _ in range(ATTEMPTS):
            place = self.place
            scope, length = dict(place.scope), len(place.block)
            try:
                return self.random.choices(list(forms), list(forms.values()))[0](*arguments)
            except Refused:
                place.scope = scope
                del place.block[length:]
        raise Refused

    def new_name(self, letter):
        return f"{letter}{next(self.serials)}"

    def names(self, letters, shape=None):
        return [name for name, value in self.place.scope.items()
                if name[0] in letters and shape in (None, value.shape)]

    def some_variable(self, letters, shape=None):
        """Recent variables are likelier, so that statements depend on each other."""
        names = self.names(letters, shape)
        return variable(self.pick(names + 2 * names[-3:]))

    def value_of(self, formula):
        return formula.evaluate(self.place.scope)

    def shape_of(self, formula):
        return self.value_of(formula).shape

    def emit(self, statement):
        scope = dict(self.place.scope)
        try:
            statement.run(scope)
        except Jump:
            pass
        except Failure:
            require(self.may_fail)
        else:
            # Once an array has overflowed, it hides whatever else goes wrong in it.
            changed = [a for name, a in scope.items() if a is not self.place.scope.get(name)]
            require(all(a.size == 0 or np.isfinite(a).any() for a in changed))
            self.place.scope = scope
        self.place.block.append(statement)

    def define(self, letter, formula):
        name = self.new_name(letter)
        self.emit(assignment(name, formula))
        return variable(name)

    @contextlib.contextmanager
    def inner_block(self, **changes):
        """Gives a new block, which takes the statements that are emitted meanwhile."""
        outer = self.place
        inner = replace(outer, scope=dict(outer.scope), block=[], depth=outer.depth + 1)
        self.place = replace(inner, **changes)
        try:
            yield self.place.block
        finally:
            self.place = outer

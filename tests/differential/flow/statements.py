"""Statements and vprocs, each with its lines of text and its effect on a dict of variables.

No array is ever changed in place, so a copy of that dict is a snapshot.
"""

from dataclasses import dataclass
from typing import Callable

import numpy as np

import model
from expressions import spelled
from flow.formulas import derived, numpy_index, require, variable
from model import Failure


class Jump(Exception):
    def __init__(self, word, value=None):
        self.word, self.value = word, value


@dataclass
class Statement:
    lines: list
    run: Callable


def lines_of(block):
    return [line for statement in block for line in statement.lines]


def indented(block):
    return ["    " + line for line in lines_of(block)]


def run_block(block, scope, offset=1):
    """The block starts `offset` lines below the statement that holds it."""
    for statement in block:
        try:
            statement.run(scope)
        except Failure as failure:
            failure.trace[-1] += offset
            raise
        offset += len(statement.lines)


def assignment(name, value):
    def run(scope):
        scope[name] = value.evaluate(scope)
    return Statement([f"{name} = {value}"], run)


def sharing(names, values):
    if len(names) == 1:
        return assignment(names[0], values)

    def run(scope):
        scope.update(zip(names, values.evaluate(scope)))
    return Statement([f"{spelled(names)} = {values}"], run)


def stored(target, index, value):
    if model.is_number(value):
        dtype = model.type_with_number(target.dtype, value.dtype)
    else:
        dtype = np.promote_types(target.dtype, value.dtype)
    result = target.astype(dtype)
    result[index] = model.fit(model.adopt(value, dtype), result[index].shape)
    return result


def write(name, subscripts, sign, formula):
    """`name[subscripts] sign= formula`. Either the subscripts or the sign may be empty."""
    operation = sign and model.operation(f"({{}} {sign} {{}})")

    def run(scope):
        value, target = formula.evaluate(scope), variable(name).evaluate(scope)
        index = numpy_index(subscripts, scope, target.shape)
        if target.ndim == 0:
            require(value.ndim == 0)
            scope[name] = operation(target, value)
            return
        if operation:
            part = np.atleast_1d(target[index])
            value = operation(part, model.fit(value, part.shape) if value.ndim else value)
        scope[name] = stored(target, index, value)

    place = f"{name}[{spelled(subscripts)}]" if subscripts else name
    return Statement([f"{place} {sign}= {formula}"], run)


def jump(word, value=None):
    def run(scope):
        raise Jump(word, value and value.evaluate(scope))
    return Statement([f"{word}({value or ''})"], run)


def holds(condition, scope):
    value = condition.evaluate(scope)
    require(value.ndim == 0 and not np.isnan(value))
    return bool(value)


def conditional(branches):
    """Each branch is a condition, or None for `else`, and a block."""
    lines, offsets = [], []
    for condition, block in branches:
        lines.append(("} else " if lines else "") + (f"if {condition} {{" if condition else "{"))
        offsets.append(len(lines))
        lines += indented(block)

    def run(scope):
        for (condition, block), offset in zip(branches, offsets):
            if condition is None or holds(condition, scope):
                return run_block(block, scope, offset)
    return Statement(lines + ["}"], run)


def loop(header, passes, body):
    """`passes` is a generator that prepares the variables for each pass."""
    def run(scope):
        for _ in passes(scope):
            try:
                run_block(body, scope)
            except Jump as taken:
                if taken.word == "return":
                    raise
                if taken.word == "break":
                    break
    return Statement([header + " {", *indented(body), "}"], run)


def for_range(counter, first, last, step, body):
    def passes(scope):
        scope[counter], limit = np.array(first), int(last.evaluate(scope))
        while (limit - scope[counter]) * step >= 0:
            yield
            scope[counter] = np.array(scope[counter] + step)
    return loop(f"for {counter}={first}:{last}" + (f":{step}" if step != 1 else ""), passes, body)


def for_each(name, items, body):
    def passes(scope):
        for item in items.evaluate(scope):
            scope[name] = model.plain(np.asarray(item))
            yield
    return loop(f"for {name}={items}", passes, body)


def while_loop(condition, body):
    def passes(scope):
        while holds(condition, scope):
            yield
    return loop(f"while {condition}", passes, body)


class Procedure:
    """A vproc. Its last parameters may have `defaults`, a dict of numbers."""

    def __init__(self, name, parameters, defaults):
        self.name, self.parameters, self.defaults = name, parameters, defaults
        self.body = []

    def end_with(self, result):
        self.body.append(Statement([result.text], jump("return", result).run))

    def definition(self):
        parameters = [f"{{{name} {self.defaults[name]}}}" if name in self.defaults else name
                      for name in self.parameters]
        return self.name, " ".join(parameters), lines_of(self.body)

    def run(self, *arguments):
        scope = {name: np.array(number) for name, number in self.defaults.items()}
        scope.update(zip(self.parameters, arguments))
        try:
            run_block(self.body, scope)
        except Jump as taken:
            return taken.value
        except Failure as failure:
            failure.trace += [self.name, 0]
            raise

    def call(self, arguments):
        return derived(f"{self.name}({spelled(arguments)})", self.run, *arguments)

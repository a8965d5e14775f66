"""Random short programs: statements that merge, share storage and write into each other."""

import re

import numpy as np

import model
from case import Result
from expressions import ARITHMETIC, Expressions, Selection, Term, listed
from model import BOOL, OPERATIONS, Refused
from tables import error_bound


def stored(target, positions, value, is_update):
    """The target after an assignment, which widens all of it if it must."""
    if target.dtype == BOOL and value.dtype.kind in "iu" and not is_update:
        value = value.astype(BOOL) if ((value == 0) | (value == 1)).all() else value
    if model.is_number(value):
        dtype = model.type_with_number(target.dtype, value.dtype)
    else:
        dtype = np.promote_types(target.dtype, value.dtype)
    elements = target.astype(dtype).flatten()
    elements[positions.ravel()] = model.fit(model.adopt(value, dtype), positions.shape).ravel()
    return elements.reshape(target.shape)


def updated(operation, target, positions, value):
    """The new elements at `positions`. Where one repeats, its values apply in turn."""
    part = target.ravel()[positions.ravel()]
    values = value if value.ndim == 0 else model.fit(value, positions.shape).ravel()
    results = operation(part, values)
    if np.unique(positions).size == positions.size:
        return results.reshape(positions.shape)
    if results.dtype.kind in "fc" and operation in ARITHMETIC[:2]:
        # These are added up in no one order.
        raise Refused
    elements = target.astype(results.dtype).flatten()
    values = np.broadcast_to(values.astype(results.dtype), part.shape)
    for i, position in enumerate(positions.flat):
        elements[position] = operation(elements[[position]], values[[i]])[0]
    return elements[positions]


class Program(Expressions):
    def __init__(self, seed):
        super().__init__(seed)
        self.shape = self.any_shape()

    def define(self, name, term):
        self.case.statements.append(f"{name} = {term.text}")
        self.variables[name] = Term(name, term.value, term.repeats)

    def definition(self):
        shape = self.shape if self.chance(0.8) else self.any_shape()
        term = self.expression(shape, self.random.choice([0, 2, 3, 4]))
        self.define(f"v{self.random.randint(0, len(self.variables))}", term)

    def function(self):
        """Its result is rounded in no one way, so nothing else reads it."""
        operation = self.random.choice([row for row in OPERATIONS if "f" not in row.exact])
        terms = self.operands(operation.arity, self.shape, 2)
        operands = [term.value for term in terms]
        if any(a.dtype.kind == "c" for a in operands) or operation.form == "root({}, {})":
            raise Refused
        value = operation(*operands)
        text = operation.form.format(*(term.text for term in terms))
        self.case.add_result(Result(text, value, error_bound(operation, operands, value)))

    def total(self):
        """A sum or mean of reals, whose error depends on the order of its terms."""
        term, axes = self.expression(self.shape, 2), self.some_axes(len(self.shape))
        a = term.value
        if a.dtype.kind not in "fc" or a.size == 0:
            raise Refused
        name = self.random.choice(["sum", "mean"])
        wide = a.astype(np.promote_types(a.dtype, np.longdouble))
        value = getattr(wide, name)(tuple(axes)).astype(a.dtype)
        size = abs(wide).sum(tuple(axes))
        limits = np.finfo(a.dtype)
        scale = value.size / a.size if name == "mean" else 1
        bound = np.where(size < limits.max, 64 * limits.eps * size * scale + limits.tiny, np.inf)
        text = f"{name}({term.text}, {listed(axes)})"
        self.case.add_result(Result(text, model.plain(value), bound))

    def reduction(self):
        if 0 in self.shape:
            raise Refused
        term = self.reduction_of(self.expression(self.shape, 2), self.some_axes(len(self.shape)))
        self.define(f"v{len(self.variables)}", term)

    def mask(self, shape):
        term = self.expression(shape, 1)
        return Term(f"real({term.text}) > 0", term.value.real > 0)

    def place_in(self, target):
        """Subscripts for the left of an assignment, and the positions that they select."""
        shape = target.value.shape
        every = np.arange(target.value.size).reshape(shape)
        if self.chance(0.15) or 0 in shape:
            return "", every
        if self.chance(0.2):
            mask = self.mask(shape[:self.random.randint(1, len(shape))])
            return f"[{mask.text}]", every[mask.value]
        scatters = self.chance(0.3)
        counts = [self.random.choice([n, n, max(n - 1, 1), max(n - 2, 1), (n + 1) // 2, 1])
                  for n in shape[:self.random.choice([len(shape), len(shape), 1])]]
        selection = Selection([self.subscript(count, extent, scatters)
                               for count, extent in zip(counts, shape)])
        return selection.text(), selection.positions(shape)

    def assignment(self):
        targets = [term for term in self.variables.values() if term.value.ndim and not term.repeats]
        if not targets:
            raise Refused
        target = self.random.choice(targets)
        subscripts, positions = self.place_in(target)
        term = self.operand(positions.shape, self.random.randint(0, 2))
        value, sign = term.value, "="
        if not subscripts or self.chance(0.4):
            operation = self.random.choice(ARITHMETIC)
            sign = operation.form.split()[1] + "="
            value = updated(operation, target.value, positions, value)
        result = stored(target.value, positions, value, sign != "=")
        self.case.statements.append(f"{target.text}{subscripts} {sign} {term.text}")
        self.variables[target.text] = Term(target.text, result)

    def compression(self):
        term = self.expression(self.shape, 1)
        mask = self.mask(self.shape)
        self.define(f"v{len(self.variables)}",
                    Term(f"({term.text})[{mask.text}]", term.value[mask.value]))

    def generate(self):
        case = self.case
        forms = {self.definition: 6, self.assignment: 5, self.function: 1, self.total: 1.5,
                 self.reduction: 1, self.compression: 0.3}
        length = self.random.randint(2, 7)
        self.definition()
        while len(case.statements) < length:
            try:
                self.random.choices(list(forms), list(forms.values()))[0]()
            except Refused:
                continue

        # Attempts that were refused have left inputs behind.
        used = set(re.findall(r"\ba\d+", " ".join(case.statements)))
        case.inputs = {name: value for name, value in case.inputs.items() if name in used}
        case.host_limit = self.random.choice([0, 0, 100])
        case.is_procedure = self.chance(0.3)
        for name, term in self.variables.items():
            # A procedure need not store the locals that it does not return.
            if not case.is_procedure or not case.results or self.chance(0.5):
                case.results[name] = Result(name, term.value)
        case.results.update({name: Result(name, value) for name, value in case.inputs.items()})
        return case


def program(seed):
    return Program(seed).generate()

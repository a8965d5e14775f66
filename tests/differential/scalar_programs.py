"""Writes random programs of scalar code, with what a model in plain Python says that they do.

`scalar_programs.py loops|functions SEED COUNT` prints a Tcl dict for each. A piece of a program
is a pair: its text, and a function that runs it on a dict of variables.
"""

import math
import operator
import random
import struct
import sys

LENGTH = 8


class Failure(Exception):
    """An error that the program raises, with the end of its code."""

    line = None


class Break(Exception):
    pass


class Continue(Exception):
    pass


class Return(Exception):
    pass


def wrap(number, bits=64):
    half = 1 << (bits - 1)
    return (number + half) % (2 * half) - half


def is_real(*numbers):
    return any(isinstance(number, float) for number in numbers)


def single(number):
    """An integer is rounded once, so a low bit stands in for all that float64 would drop."""
    if not is_real(number) and abs(number) >= 2**53 and number % 2048 != 0:
        number = number // 2048 * 2048 | 2048
    try:
        return struct.unpack("f", struct.pack("f", number))[0]
    except OverflowError:
        return math.copysign(math.inf, number)


def arithmetic(function):
    return lambda a, b: function(float(a), float(b)) if is_real(a, b) else wrap(function(a, b))


def divide(a, b):
    if is_real(a, b):
        a, b = float(a), float(b)
        return a / b if b != 0 else a * math.copysign(math.inf, b)
    if b == 0:
        raise Failure("DIVZERO")
    return wrap(abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1))


def remainder(a, b):
    if is_real(a, b):
        return math.fmod(a, b) if b != 0 and math.isfinite(a) else math.nan
    return wrap(a - b * divide(a, b))


def extreme(is_kept):
    def choose(a, b):
        a, b = (float(a), float(b)) if is_real(a, b) else (a, b)
        return a if a != a or is_kept(a, b) else b

    return choose


def to_integer(number):
    if number != number:
        return 0
    return int(max(-(2**63), min(2**63 - 1, number)))


def comparison(function):
    return lambda a, b: int(function(a, b))


def where(condition, a, b):
    chosen = a if condition else b
    return float(chosen) if is_real(a, b) else chosen


ARITHMETIC = {
    "+": arithmetic(operator.add),
    "-": arithmetic(operator.sub),
    "*": arithmetic(operator.mul),
    "/": divide,
    "%": remainder,
}
TESTS = {
    "<": comparison(operator.lt),
    "<=": comparison(operator.le),
    ">": comparison(operator.gt),
    ">=": comparison(operator.ge),
    "==": comparison(operator.eq),
    "!=": comparison(operator.ne),
}
LOGIC = {"&&": lambda a, b: int(bool(a and b)), "||": lambda a, b: int(bool(a or b))}
FUNCTIONS = [
    ("abs({})", lambda a: abs(a) if is_real(a) else wrap(abs(a))),
    ("(-{})", lambda a: -a if is_real(a) else wrap(-a)),
    ("(!{})", lambda a: int(not a)),
    ("({}^2)", lambda a: float(a) * float(a)),
    ("sqrt({})", lambda a: math.sqrt(a) if a >= 0 else math.nan),
    ("int({})", to_integer),
    ("double({})", float),
    ("min({}, {})", extreme(operator.lt)),
    ("max({}, {})", extreme(operator.gt)),
    ("where({}, {}, {})", where),
]
LITERALS = [0, 1, 1, 2, 3, 5, 7, 100, 0.0, 0.5, 1.5, 2.0, 0.1, 1e300, 2**53 + 1, 2**31, 2**62]


class Array:
    def __init__(self, kind, values):
        self.kind, self.values = kind, values

    def position(self, index):
        if is_real(index):
            raise Failure("INTEGER")
        if not -LENGTH <= index < LENGTH:
            raise Failure("INDEX")
        return index

    def part(self, first, last):
        if not (0 <= first <= LENGTH and -1 <= last < LENGTH):
            raise Failure("INDEX")
        return slice(first, last + 1)

    def store(self, index, number):
        if self.kind == "int32" and not is_real(number) and wrap(number, 32) != number:
            raise Failure("RANGE")
        position = self.position(index)
        if is_real(number) and self.kind.startswith("int"):
            self.kind, self.values = "float64", [float(value) for value in self.values]
        convert = {"float64": float, "float32": single}
        self.values[position] = convert.get(self.kind, int)(number)


def read(variables, name):
    if name not in variables:
        raise Failure("VARNAME")
    return variables[name]


def combine(form, function, *operands):
    text = form.format(*(operand[0] for operand in operands))
    return text, lambda variables: function(*[operand[1](variables) for operand in operands])


def constant(number):
    return repr(number), lambda variables: number


class Writer:
    """Writes the body of a script or of a vproc."""

    def __init__(self, chance, names, arrays, functions, in_function=False):
        self.chance, self.names, self.arrays = chance, names, arrays
        self.functions, self.in_function = functions, in_function
        self.counters = []
        self.lines = []

    def variable(self):
        name = self.chance.choice(self.names + 2 * self.counters)
        return name, lambda variables: read(variables, name)

    def small_integer(self, modulus):
        """Now and then it is not cut down to size."""
        if self.counters and self.chance.random() < 0.5:
            counter = self.chance.choice(self.counters)
            number = counter, lambda variables: variables[counter]
        else:
            number = combine("int({})", to_integer, self.expression(1))
        if self.chance.random() < 0.01 and not self.in_function and modulus == LENGTH:
            return number
        return combine("({} % {})", remainder, number, constant(modulus))

    def element(self):
        name, index = self.chance.choice(self.arrays), self.small_integer(LENGTH)

        def run(variables):
            array = variables[name]
            return array.values[array.position(index[1](variables))]

        return f"{name}[{index[0]}]", run

    def slice_start(self):
        return combine("abs({})", abs, self.small_integer(4))

    def total(self):
        """Of the array of small integers, whose sums have one value in any order."""
        first, last = self.slice_start(), self.slice_start()

        def run(variables):
            array = variables["small"]
            part = array.values[array.part(first[1](variables), last[1](variables) + 2)]
            return wrap(sum(a * b for a, b in zip(part, reversed(part))))

        part = f"small[{first[0]}:{last[0]} + 2]"
        return f"dot({part}, flip({part}))", run

    def expression(self, depth):
        kind = self.chance.random() if depth > 0 else self.chance.random() * 0.3
        operands = (self.expression(depth - 1) for _ in range(3))
        if kind < 0.1:
            return constant(self.chance.choice(LITERALS))
        if kind < 0.3:
            return self.variable()
        if kind < 0.45 and self.arrays:
            return self.element() if kind < 0.42 else self.total()
        if kind < 0.52 and self.functions:
            name, function = self.chance.choice(self.functions)
            return combine(name + "({}, {})", function, next(operands), next(operands))
        if kind < 0.66:
            form, function = self.chance.choice(FUNCTIONS)
            return combine(form, function, *(next(operands) for _ in range(form.count("{}"))))
        symbol = self.chance.choice("++--**+-*/%" if kind < 0.94 else list(TESTS))
        function = {**ARITHMETIC, **TESTS}[symbol]
        return combine(f"({{}} {symbol} {{}})", function, next(operands), next(operands))

    def condition(self):
        if self.chance.random() < 0.25:
            symbol = self.chance.choice(list(LOGIC))
            return combine(f"({{}} {symbol} {{}})", LOGIC[symbol], self.condition(),
                           self.condition())
        symbol = self.chance.choice(list(TESTS))
        return combine(f"({{}} {symbol} {{}})", TESTS[symbol], self.expression(1),
                       self.expression(1))

    def line(self, text, action):
        """The action, which says on which line it fails."""
        self.lines.append(text)
        number = len(self.lines)

        def run(variables):
            try:
                return action(variables)
            except Failure as failure:
                failure.line = number
                raise

        return run

    def assignment(self):
        name, value = self.chance.choice(self.names), self.expression(2)
        if self.chance.random() < 0.6:
            return self.line(f"{name} = {value[0]}",
                             lambda variables: variables.update({name: value[1](variables)}))
        symbol = self.chance.choice("+-*")

        def run(variables):
            number = value[1](variables)
            variables[name] = ARITHMETIC[symbol](read(variables, name), number)

        return self.line(f"{name} {symbol}= {value[0]}", run)

    def exchange(self):
        names = self.chance.sample(self.names, 2)
        values = [self.expression(1), self.expression(1)]
        text = f"{names[0]}, {names[1]} = list({values[0][0]}, {values[1][0]})"
        return self.line(text, lambda variables: variables.update(
            zip(names, [value[1](variables) for value in values])))

    def store(self):
        name, index = self.chance.choice(self.arrays), self.small_integer(LENGTH)
        value = self.expression(2)
        if name.startswith("int") and self.chance.random() < 0.9:
            value = combine("(int({}) % 1000)", lambda a: remainder(to_integer(a), 1000), value)

        def run(variables):
            number = value[1](variables)
            variables[name].store(index[1](variables), number)

        return self.line(f"{name}[{index[0]}] = {value[0]}", run)

    def shift(self):
        """The two slices may overlap."""
        source, target = self.slice_start(), self.slice_start()

        def run(variables):
            array = variables["small"]
            start = source[1](variables)
            moved = array.values[array.part(start, start + 3)]
            start = target[1](variables)
            part = array.part(start, start + 3)
            array.values[part] = [a - remainder(b, 5) for a, b in zip(array.values[part], moved)]

        return self.line(f"small[{target[0]}:{target[0]} + 3] -= "
                         f"small[{source[0]}:{source[0]} + 3] % 5", run)

    def jump(self):
        if self.in_function and (not self.counters or self.chance.random() < 0.4):
            value = self.expression(1)

            def leave(variables):
                raise Return(value[1](variables))

            return self.line(f"return({value[0]})", leave)
        word, signal = self.chance.choice([("break", Break), ("continue", Continue)])

        def run(variables):
            raise signal

        return self.line(word + "()", run)

    def conditional(self, depth):
        first, second = self.condition(), self.condition()
        choose = self.line(f"if {first[0]} {{", lambda variables: (
            0 if first[1](variables) else 1 if count > 1 and second[1](variables) else 2))
        count = self.chance.randint(1, 3)
        branches = [self.block(depth - 1, may_jump=True)] + 2 * [lambda variables: None]
        for number, opening in ((1, f"}} elseif {second[0]} {{"), (2, "} else {")):
            if number < count:
                self.lines.append(opening)
                branches[number] = self.block(depth - 1)
        self.lines.append("}")
        return lambda variables: branches[choose(variables)](variables)

    def loop(self, depth, passes=None):
        counter = "ijkl"[len(self.counters)]
        last = constant(passes) if passes else self.small_integer(5)
        step = 1 if passes else self.chance.choice([1, 1, 2, -1])
        first = 0 if step > 0 else 3
        is_while = step == 1 and self.chance.random() < 0.3
        if is_while:
            self.lines.append(f"{counter} = -1")
            limit = passes or 3
            end = self.line(f"while {counter} < {limit} {{", lambda variables: limit)
            self.lines.append(f"{counter} += 1")
        else:
            end = self.line(f"for {counter}={first}:{last[0]}:{step} {{", last[1])
        self.counters.append(counter)
        body = self.block(depth - 1)
        self.counters.pop()
        self.lines.append("}")

        def run(variables):
            stop = end(variables)
            values = range(first, stop + (1 if step > 0 else -1), step)
            for variables[counter] in values:
                try:
                    body(variables)
                except Break:
                    return
                except Continue:
                    pass
            variables[counter] = stop if is_while else first + len(values) * step

        return run

    def statement(self, depth):
        kind = self.chance.random()
        if kind < 0.2 and depth > 0:
            return self.conditional(depth)
        if kind < 0.35 and depth > 0:
            return self.loop(depth)
        if kind < 0.6 and self.arrays:
            return self.store() if kind < 0.53 else self.shift()
        return self.exchange() if kind > 0.92 else self.assignment()

    def block(self, depth, may_jump=False):
        steps = [self.statement(depth) for _ in range(self.chance.randint(1, 3))]
        if may_jump and self.chance.random() < 0.3:
            steps.append(self.jump())
        return lambda variables: [step(variables) for step in steps]


def vproc(chance, functions):
    """Gives the text of its body, and the function."""
    writer = Writer(chance, ["p", "q", "t"], [], functions, in_function=True)
    start = chance.choice([0, 0.0])
    writer.lines.append(f"t = {start}")
    body, result = writer.block(2), writer.expression(2)

    def function(p, q):
        variables = {"p": p, "q": q, "t": start}
        try:
            body(variables)
        except Return as signal:
            return signal.args[0]
        return result[1](variables)

    return "\n".join(writer.lines + [f"({result[0]})"]), function


def vprocs(chance, count):
    texts, functions = [], []
    for name in "fg"[:count]:
        text, function = vproc(chance, list(functions))
        texts.append(f"{name} {{{text}}}")
        functions.append((name, function))
    return " ".join(texts), functions


def spell(value):
    if isinstance(value, Array):
        return "{%s %s}" % (value.kind, " ".join(map(spell, value.values)))
    return repr(value).replace("inf", "Inf").replace("nan", "NaN")


def spell_all(variables):
    return "{%s}" % " ".join(f"{name} {spell(value)}" for name, value in variables.items())


def arrays_for(chance):
    def values(choices):
        return [chance.choice(choices) for _ in range(LENGTH)]

    return {
        "reals": Array("float64", values([0.0, 0.25, -1.5, 3.0, 0.1, 1e-3, 7.5])),
        "singles": Array("float32", values([0.0, 0.25, -1.5, 3.0])),
        "integers": Array("int64", values(range(-4, 9))),
        "int32s": Array("int32", values(range(-4, 9))),
    }


def loop_case(chance):
    texts, functions = vprocs(chance, chance.randint(0, 2))
    variables = arrays_for(chance)
    names = ["a", "b", "c"] + ["unset"] * (chance.random() < 0.1)
    writer = Writer(chance, names, list(variables), functions)
    variables.update(small=Array("int64", list(range(LENGTH))), a=3, b=0.5, c=0)
    before = spell_all(variables)
    run = writer.loop(3, passes=chance.randint(12, 24))
    error = "{}"
    try:
        run(variables)
    except Failure as failure:
        error = f"{{{failure.args[0]} {failure.line}}}"
    program = "\n".join(writer.lines)
    return (f"vprocs {{{texts}}} before {before} program {{{program}}} "
            f"after {spell_all(variables)} error {error}")


def function_case(chance):
    texts, functions = vprocs(chance, chance.randint(1, 2))
    arrays = arrays_for(chance)
    first, second = (arrays[chance.choice(["reals", "integers", "int32s"])] for _ in range(2))
    name, function = functions[-1]
    results, error = [], "{}"
    try:
        for p, q in zip(first.values, second.values):
            results.append(spell(function(p, q)))
    except Failure as failure:
        error = f"{{{failure.args[0]} {len(results)}}}"
    return (f"vprocs {{{texts}}} before {spell_all({'x': first, 'y': second})} function {name} "
            f"results {{{' '.join(results)}}} error {error}")


if __name__ == "__main__":
    make_case = {"loops": loop_case, "functions": function_case}[sys.argv[1]]
    for number in range(int(sys.argv[2]), int(sys.argv[2]) + int(sys.argv[3])):
        print("{seed %d %s}" % (number, make_case(random.Random(number))))

"""Cases that walk the operation table, the casts and the promotions, on edge values."""

import numpy as np

import model
from case import Case, Result, edge_values, pairs, rounding_bound
from model import OPERATIONS, TYPES, Refused, from_parts


def few_edge_values(dtype):
    """Few enough to take in pairs."""
    if dtype.kind != "c":
        return edge_values(dtype)
    parts = np.array([0, -0.0, 1, -2, 0.5, 3, np.inf, np.nan], np.finfo(dtype).dtype)
    return from_parts(*pairs(parts, parts))


def error_bound(operation, operands, value):
    if operation.is_exact(*operands):
        return None
    name = operation.form.split("(")[0]
    if name == "root":
        # The exponent 1 / n is rounded, and near overflow nothing can make up for it.
        return rounding_bound(value) * np.where(operands[0] > 1e300, 16, 1)
    if value.dtype.kind != "c":
        # The terms of lgamma cancel at its zeros.
        return rounding_bound(value, 1 if name == "lgamma" else 0)
    # Where C gives a NaN part, the other part is free. It leaves these two wholly open.
    is_special = ~np.logical_and.reduce([np.isfinite(operand) for operand in operands])
    is_open = is_special & np.isnan(value)
    if operation.form in ("({} .^ {})", "sign({})"):
        is_open = is_special | ~np.isfinite(value)
    bound = rounding_bound(value, 1 if name in ("log", "log2", "log10") else 0)
    return np.where(is_open, np.inf, bound)


def add_operation(case, operation, names):
    text = operation.form.format(*names)
    operands = [case.inputs[name] for name in names]
    try:
        value = operation(*operands)
    except Refused:
        case.refused.append(text)
        return False
    case.add_result(Result(text, value, error_bound(operation, operands, value), operands))
    return True


def operations(name, table=OPERATIONS):
    """Every operation on one type."""
    case = Case()
    dtype = np.dtype(name)
    single = case.add_input(edge_values(dtype))
    a, b = pairs(few_edge_values(dtype), few_edge_values(dtype))
    left, right = case.add_input(a), case.add_input(b)
    divisor = case.add_input(np.where(b == 0, dtype.type(1), b))
    exponent = case.add_input(np.where(b.real < 0, dtype.type(5), b))
    for operation in sorted(table, key=lambda row: row.arity):
        if operation.arity == 1:
            add_operation(case, operation, [single])
        elif operation.arity == 3:
            add_operation(case, operation, [left, right, divisor])
        elif not add_operation(case, operation, [left, right]):
            add_operation(case, operation, [left, exponent if "pow" in operation.form else divisor])
    return case


def exact_operations(name):
    """For an integer type, the others are a cast and then an operation on reals."""
    return operations(name, [row for row in OPERATIONS if row.rule != "inexact"])


def casts(name):
    """Every conversion from one type."""
    case = Case()
    a = edge_values(np.dtype(name))
    source = case.add_input(a)
    for dtype in TYPES:
        for text, convert in ((f"{dtype}({source})", model.cast),
                              (f'saturate({source}, "{dtype}")', model.saturate)):
            try:
                case.add_result(Result(text, convert(a, dtype), operands=[a]))
            except Refused:
                case.refused.append(text)
    return case


def promotions(name):
    """One type with arrays of each type, and with numbers of each kind, on either side."""
    case = Case()
    first = case.add_input(np.resize(few_edge_values(np.dtype(name)), 61))
    others = [np.resize(few_edge_values(dtype)[::-1], 61) for dtype in TYPES]
    others += [np.array(number) for number in (1, -1, 300, 2**53 + 1, 2.5, 1.5 - 2j)]
    for other in others:
        second = case.add_input(other)
        for form in ("({} + {})", "({} < {})", "({} == {})", "max({}, {})"):
            add_operation(case, model.operation(form), [first, second])
            add_operation(case, model.operation(form), [second, first])
    return case

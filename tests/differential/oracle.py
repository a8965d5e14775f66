"""Hands cases to oracle.tcl and judges its results. Each request and each answer is one line.

    case FAMILY ARGUMENT             gives the case as a Tcl dict
    judge TYPE SHAPE BASE64 ...      gives a Tcl list of what is wrong with its results

A request has tabs between its fields. With a family and its argument on the command line, this
prints that case instead.
"""

import base64
import re
import sys

import numpy as np

import programs
import tables
from flow import scripts

FAMILIES = {
    family.__name__: family
    for family in (programs.program, scripts.script, scripts.small_script, tables.operations,
                   tables.exact_operations, tables.casts, tables.promotions)
}


def tcl_list(items):
    return " ".join(f"{{{item}}}" for item in items)


def tcl_lines(lines):
    """The same for lines of a script, whose braces need not balance."""
    return " ".join(re.sub(r'[][{}" $]', r"\\\g<0>", line) for line in lines)


def describe(case):
    inputs = [tcl_list([name, a.dtype, tcl_list(a.shape), base64.b64encode(a.tobytes()).decode()])
              for name, a in case.inputs.items()]
    procedures = [tcl_list([name, parameters, tcl_lines(lines)])
                  for name, parameters, lines in case.procedures]
    failure = [case.failure.code, " ".join(map(str, case.failure.trace))] if case.failure else []
    return tcl_list([
        "inputs", tcl_list(inputs), "statements", tcl_lines(case.statements),
        "results", tcl_list(case.results), "refused", tcl_list(case.refused),
        "resident", tcl_list(case.resident), "host_limit", case.host_limit,
        "is_procedure", int(case.is_procedure), "procedures", tcl_list(procedures),
        "leaves_variables", int(case.leaves_variables), "failure", tcl_list(failure),
        "listing", tcl_lines(listing(case))])


def listing(case):
    """The case as lines for a person to read."""
    lines = [f"# {name}: {a.dtype} {a.shape}" + ", on the device" * (name in case.resident)
             for name, a in case.inputs.items()]
    lines.append(f"# The host limit is {case.host_limit}." + " It is a vproc." * case.is_procedure)
    if case.failure:
        lines.append(f"# It fails with {case.failure.code}, at {case.failure.trace}.")
    for name, parameters, body in case.procedures:
        lines.append(f"vproc {name} {{{parameters}}}:")
        lines += numbered(body)
    return lines + ["vexpr:"] + numbered(case.statements)


def numbered(lines):
    return [f"{number:4}  {line}" for number, line in enumerate(lines, 1)]


def judge(case, fields):
    assert len(fields) == 3 * len(case.results)
    faults = []
    for result, dtype, shape, text in zip(case.results.values(), *[iter(fields)] * 3):
        actual = np.frombuffer(base64.b64decode(text), dtype).reshape(list(map(int, shape.split())))
        faults.append(result.fault(actual))
    return tcl_list(filter(None, faults))


def serve():
    case = None
    for line in sys.stdin:
        verb, *fields = line.rstrip("\n").split("\t")
        if verb == "case":
            case = FAMILIES[fields[0]](fields[1])
        print(describe(case) if verb == "case" else judge(case, fields), flush=True)


if len(sys.argv) == 3:
    print("\n".join(listing(FAMILIES[sys.argv[1]](sys.argv[2]))))
else:
    serve()

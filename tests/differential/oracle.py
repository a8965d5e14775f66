"""Hands cases to oracle.tcl and judges its results. Each request and each answer is one line.

    case FAMILY ARGUMENT             gives the case as a Tcl dict
    judge TYPE SHAPE BASE64 ...      gives a Tcl list of what is wrong with its results

A request has tabs between its fields.
"""

import base64
import sys

import numpy as np

import programs
import tables

FAMILIES = {
    family.__name__: family
    for family in (programs.program, tables.operations, tables.exact_operations, tables.casts,
                   tables.promotions)
}


def tcl_list(items):
    return " ".join(f"{{{item}}}" for item in items)


def describe(case):
    inputs = [tcl_list([name, a.dtype, tcl_list(a.shape), base64.b64encode(a.tobytes()).decode()])
              for name, a in case.inputs.items()]
    return tcl_list([
        "inputs", tcl_list(inputs), "statements", tcl_list(case.statements),
        "results", tcl_list(case.results), "refused", tcl_list(case.refused),
        "resident", tcl_list(case.resident), "host_limit", case.host_limit,
        "is_procedure", int(case.is_procedure)])


def judge(case, fields):
    assert len(fields) == 3 * len(case.results)
    faults = []
    for result, dtype, shape, text in zip(case.results.values(), *[iter(fields)] * 3):
        actual = np.frombuffer(base64.b64decode(text), dtype).reshape(list(map(int, shape.split())))
        faults.append(result.fault(actual))
    return tcl_list(filter(None, faults))


def main():
    case = None
    for line in sys.stdin:
        verb, *fields = line.rstrip("\n").split("\t")
        if verb == "case":
            case = FAMILIES[fields[0]](fields[1])
        print(describe(case) if verb == "case" else judge(case, fields), flush=True)


main()

"""Random scripts with loops, branches and vprocs.

A statement here may run many times, so it holds its text and a function of the variables, where
expressions.py has one value. `formulas` and `statements` are that model of the language. The other
modules draw from it at random, each building on the last: `builder`, `operands`, `writes`,
`faults`, `calls`, `scripts`.
"""

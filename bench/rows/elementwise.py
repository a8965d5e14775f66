from typing import Any, Callable

import numpy as np

from peer import Case, Library, expect


def of_three_vectors(
    library: Library, n: int, dtype: str, formula: Callable[..., Any], tolerance: float
) -> Case:
    """`formula` takes a namespace and three vectors. NumPy checks it on samples in float64."""
    vectors = [library.uniform((n,), dtype) for _ in range(3)]
    compiled = library.compile(formula)

    def check(result: Any) -> None:
        expect(formula(np, *map(library.sample, vectors)), library.sample(result), tolerance)

    return Case(lambda: compiled(library.xp, *vectors), check)


def poly(library: Library, n: int, dtype: str) -> Case:
    def formula(xp: Any, a: Any, b: Any, c: Any) -> Any:
        return a * b + 2.5 * c - a * a

    return of_three_vectors(library, n, dtype, formula, 1e-5)


def haversine(library: Library, n: int, dtype: str) -> Case:
    def formula(xp: Any, a: Any, b: Any, c: Any) -> Any:
        square = xp.sin((a - c) / 2) ** 2 + xp.cos(a) * xp.cos(c) * xp.sin(b / 2) ** 2
        return 12742 * xp.arcsin(xp.sqrt(square))

    return of_three_vectors(library, n, dtype, formula, 1e-4)


def poly_loop(library: Library, n: int, dtype: str) -> Case:
    once = poly(library, n, dtype)

    def run() -> Any:
        for _ in range(1000):
            result = once.run()
        return result

    return Case(run, once.check)


def heat(library: Library, n: int, dtype: str) -> Case:
    def step(u: Any) -> None:
        u[1:-1, 1:-1] = 0.25 * (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:])

    field = library.uniform((n, n), dtype)
    compiled = library.compile(step)

    def check(_: None) -> None:
        fresh = library.uniform((n, n), dtype)
        corner = library.to_host(fresh[-8:, -8:]).astype(np.float64)
        compiled(fresh)
        step(corner)
        expect(corner[1:, 1:], library.to_host(fresh[-7:, -7:]), 1e-6)

    return Case(lambda: compiled(field), check)


def transpose(library: Library, n: int, dtype: str) -> Case:
    a = library.uniform((n, n), dtype)
    return Case(
        lambda: library.xp.ascontiguousarray(a.T),
        lambda result: expect(library.to_host(a[:, 1]), library.to_host(result[1])),
    )

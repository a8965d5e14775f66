import math
from typing import Any

import numpy as np

from peer import Case, Library, expect


def normalise_loop(library: Library, n: int) -> Case:
    xp, signs = library.xp, 1 - 2 * (np.arange(n) % 2)

    @library.compile
    def run(x: Any, y: Any) -> Any:
        return library.loop(1000, lambda _, x: (x + y) / xp.linalg.norm(x), x)

    def check(x: Any) -> None:
        constant, alternating = 1.0, 0.0
        for _ in range(1000):
            length = math.sqrt(n) * math.hypot(constant, alternating)
            constant, alternating = constant / length, (alternating + 1e-4) / length
        expect(constant + alternating * signs, library.to_host(x), 1e-9)

    start, y = xp.ones(n), xp.asarray(1e-4 * signs)
    return Case(lambda: run(start, y), check)


def rk4_calls(library: Library, n: int) -> Case:
    h = 0.01

    @library.compile
    def run(x: Any, v: Any, stiffness: Any) -> Any:
        def rates(x: Any, v: Any) -> tuple[Any, Any]:
            return v, -stiffness * x

        def step(_: Any, state: tuple[Any, Any]) -> tuple[Any, Any]:
            x, v = state
            dx1, dv1 = rates(x, v)
            dx2, dv2 = rates(x + h / 2 * dx1, v + h / 2 * dv1)
            dx3, dv3 = rates(x + h / 2 * dx2, v + h / 2 * dv2)
            dx4, dv4 = rates(x + h * dx3, v + h * dv3)
            return (
                x + h / 6 * (dx1 + 2 * dx2 + 2 * dx3 + dx4),
                v + h / 6 * (dv1 + 2 * dv2 + 2 * dv3 + dv4),
            )

        return library.loop(100, step, (x, v))[0]

    stiffness = 1 + 3 * library.uniform((n,), "float64")
    start, rest = library.xp.ones(n), library.xp.zeros(n)
    return Case(
        lambda: run(start, rest, stiffness),
        lambda x: expect(np.cos(np.sqrt(library.to_host(stiffness))), library.to_host(x), 1e-8),
    )


def roll_stencil(library: Library, n: int) -> Case:
    xp, roll, angle = library.xp, library.xp.roll, math.pi / 8

    @library.compile
    def run(u: Any) -> Any:
        return roll(u, 1, 0) + roll(u, -1, 0) + roll(u, 1, 1) + roll(u, -1, 1) - 4 * u

    phase = angle * xp.arange(n)
    u = (xp.cos(phase)[:, None] * xp.cos(2 * phase)).astype("float32")
    factor = 2 * math.cos(angle) + 2 * math.cos(2 * angle) - 4
    return Case(lambda: run(u), lambda r: expect(0, float(abs(r - factor * u).max()), 1e-5))

"""Each program is written once for NumPy, CuPy and JAX; `Library` has what differs."""

import math
from typing import Any

import numpy as np
from numpy import s_

from peer import Case, Library, expect

Arrays = tuple[Any, ...]


def jacobi_1d(library: Library, n: int, steps: int) -> Case:
    def step(_: Any, state: Arrays) -> Arrays:
        a, b = state
        b = library.store(b, s_[1:-1], 0.33333 * (a[:-2] + a[1:-1] + a[2:]))
        a = library.store(a, s_[1:-1], 0.33333 * (b[:-2] + b[1:-1] + b[2:]))
        return a, b

    angle = 21 * math.pi / (n - 1)
    mode = np.sin(angle * np.arange(n))
    expected = (0.33333 * (1 + 2 * math.cos(angle))) ** (2 * steps) * mode
    start = library.xp.asarray(mode)
    run = library.compile(lambda a, b: library.loop(steps, step, (a.copy(), b.copy()))[0])
    return Case(lambda: run(start, start), lambda a: expect(expected, library.to_host(a), 1e-9))


def heated(u: Any) -> Any:
    centre = u[1:-1, 1:-1, 1:-1]
    return (
        0.125 * (u[2:, 1:-1, 1:-1] - 2.0 * centre + u[:-2, 1:-1, 1:-1])
        + 0.125 * (u[1:-1, 2:, 1:-1] - 2.0 * centre + u[1:-1, :-2, 1:-1])
        + 0.125 * (u[1:-1, 1:-1, 2:] - 2.0 * centre + u[1:-1, 1:-1, :-2])
        + centre
    )


def heat_3d(library: Library, n: int, steps: int) -> Case:
    def step(_: Any, state: Arrays) -> Arrays:
        a, b = state
        b = library.store(b, s_[1:-1, 1:-1, 1:-1], heated(a))
        a = library.store(a, s_[1:-1, 1:-1, 1:-1], heated(b))
        return a, b

    angle = math.pi / (n - 1)
    phase = angle * np.arange(n)
    mode = np.sin(phase)[:, None, None] * np.sin(2 * phase)[:, None] * np.sin(3 * phase)
    factor = 0.25 * (1 + math.cos(angle) + math.cos(2 * angle) + math.cos(3 * angle))
    expected = factor ** (2 * steps) * mode
    start = library.xp.asarray(mode)
    run = library.compile(lambda a, b: library.loop(steps, step, (a.copy(), b.copy()))[0])
    return Case(lambda: run(start, start), lambda a: expect(expected, library.to_host(a), 1e-9))


def cavity_flow(
    library: Library, n: int, steps: int, sweeps: int, u_total: str, v_total: str, p_total: str
) -> Case:
    store, inside = library.store, s_[1:-1, 1:-1]
    rho, nu, dt = 1.0, 0.1, 0.1 / (n - 1) ** 2
    dx = dy = 2 / (n - 1)

    def pressure_source(b: Any, u: Any, v: Any) -> Any:
        du_dx = (u[1:-1, 2:] - u[1:-1, :-2]) / (2 * dx)
        du_dy = (u[2:, 1:-1] - u[:-2, 1:-1]) / (2 * dy)
        dv_dx = (v[1:-1, 2:] - v[1:-1, :-2]) / (2 * dx)
        dv_dy = (v[2:, 1:-1] - v[:-2, 1:-1]) / (2 * dy)
        source = rho * ((du_dx + dv_dy) / dt - du_dx**2 - 2 * du_dy * dv_dx - dv_dy**2)
        return store(b, inside, source)

    def relax_pressure(p: Any, b: Any) -> Any:
        def sweep(_: Any, p: Any) -> Any:
            around = (p[1:-1, 2:] + p[1:-1, :-2]) * dy**2 + (p[2:, 1:-1] + p[:-2, 1:-1]) * dx**2
            scale = 2 * (dx**2 + dy**2)
            p = store(p, inside, around / scale - dx**2 * dy**2 / scale * b[inside])
            p = store(p, s_[:, -1], p[:, -2])
            p = store(p, s_[0, :], p[1, :])
            p = store(p, s_[:, 0], p[:, 1])
            return store(p, s_[-1, :], 0)

        return library.loop(sweeps, sweep, p)

    def transported(f: Any, u: Any, v: Any) -> Any:
        centre = f[inside]
        return (
            centre
            - u[inside] * dt / dx * (centre - f[1:-1, :-2])
            - v[inside] * dt / dy * (centre - f[:-2, 1:-1])
            + nu * (
                dt / dx**2 * (f[1:-1, 2:] - 2 * centre + f[1:-1, :-2])
                + dt / dy**2 * (f[2:, 1:-1] - 2 * centre + f[:-2, 1:-1])
            )
        )

    def step(_: Any, state: Arrays) -> Arrays:
        u, v, p, b = state
        old_u, old_v = u.copy(), v.copy()
        b = pressure_source(b, u, v)
        p = relax_pressure(p, b)
        push_x = dt / (2 * rho * dx) * (p[1:-1, 2:] - p[1:-1, :-2])
        push_y = dt / (2 * rho * dy) * (p[2:, 1:-1] - p[:-2, 1:-1])
        u = store(u, inside, transported(old_u, old_u, old_v) - push_x)
        v = store(v, inside, transported(old_v, old_u, old_v) - push_y)
        for edge, speed in ((s_[0, :], 0), (s_[:, 0], 0), (s_[:, -1], 0), (s_[-1, :], 1)):
            u = store(u, edge, speed)
            v = store(v, edge, 0)
        return u, v, p, b

    @library.compile
    def run(u: Any, v: Any, p: Any) -> Any:
        state = u.copy(), v.copy(), p.copy(), library.xp.zeros_like(p)
        return library.loop(steps, step, state)[:3]

    def check(fields: Arrays) -> None:
        totals = [np.abs(library.to_host(field)).sum() for field in fields]
        expect([float(u_total), float(v_total), float(p_total)], totals, 1e-8)

    rest = library.xp.zeros((n, n))
    return Case(lambda: run(rest, rest, rest), check)


def softmax(library: Library, batch: int, heads: int, n: int) -> Case:
    xp, x = library.xp, library.uniform((batch, heads, n, n), "float32")

    @library.compile
    def run(x: Any) -> Any:
        powers = xp.exp(x - x.max(axis=-1, keepdims=True))
        return powers / powers.sum(axis=-1, keepdims=True)

    def check(r: Any) -> None:
        inputs, shares = library.to_host(x[-1]), library.to_host(r[-1])
        expect(np.ones((heads, n)), shares.sum(axis=-1), 1e-5)
        expect(inputs - inputs[..., :1], np.log(shares / shares[..., :1]), 1e-5)

    return Case(lambda: run(x), check)


def mandelbrot1(library: Library, n: int, steps: int, total: int) -> Case:
    xp = library.xp

    @library.compile
    def run(left: float, right: float, bottom: float, top: float) -> Arrays:
        # CuPy's middle row would miss the real axis by a rounding error, and its points escape.
        heights = xp.round(xp.linspace(bottom, top, n), 14)
        c = xp.linspace(left, right, n) + heights[:, None] * 1j

        def step(number: Any, state: Arrays) -> Arrays:
            z, counts = state
            inside = abs(z) < 2.0
            counts = library.update(counts, inside, lambda: number)
            return library.update(z, inside, lambda z, c: z**2 + c, z, c), counts

        start = xp.zeros((n, n), "complex128"), xp.zeros((n, n), "int64")
        z, counts = library.loop(steps, step, start)
        return z, library.update(counts, counts == steps - 1, lambda: 0)

    return Case(
        lambda: run(-2.0, 0.5, -1.25, 1.25),
        lambda result: expect(total, library.to_host(result[1]).sum(), 1e-3),
    )


def separations(position: Any) -> Arrays:
    x, y, z = position[:, 0:1], position[:, 1:2], position[:, 2:3]
    return x.T - x, y.T - y, z.T - z


def nbody(library: Library, n: int, steps: int, kinetic_20: str, potential_20: str) -> Case:
    xp, g, softening, dt = library.xp, 1.0, 0.1, 0.01

    def accelerations(position: Any, mass: Any) -> Any:
        dx, dy, dz = separations(position)
        weight = dx**2 + dy**2 + dz**2 + softening**2
        weight = library.update(weight, weight > 0, lambda square: square**-1.5, weight)
        return xp.hstack([g * (offset * weight) @ mass for offset in (dx, dy, dz)])

    def energies(position: Any, velocity: Any, mass: Any) -> Arrays:
        dx, dy, dz = separations(position)
        nearness = xp.sqrt(dx**2 + dy**2 + dz**2)
        nearness = library.update(nearness, nearness > 0, lambda length: 1.0 / length, nearness)
        pairs = xp.triu(-(mass * mass.T) * nearness, 1)
        return 0.5 * (mass * velocity**2).sum(), g * pairs.sum()

    @library.compile
    def run(position: Any, velocity: Any, mass: Any) -> Arrays:
        def record(at: Any, history: Arrays, position: Any, velocity: Any) -> Arrays:
            now = energies(position, velocity, mass)
            return library.store(history[0], at, now[0]), library.store(history[1], at, now[1])

        def step(number: Any, state: Arrays) -> Arrays:
            position, velocity, acceleration, history = state
            velocity += acceleration * dt / 2.0
            position += velocity * dt
            acceleration = accelerations(position, mass)
            velocity += acceleration * dt / 2.0
            return position, velocity, acceleration, record(number + 1, history, position, velocity)

        velocity = velocity - (mass * velocity).mean(axis=0) / mass.mean()
        history = record(0, (xp.zeros(steps + 1), xp.zeros(steps + 1)), position, velocity)
        start = position.copy(), velocity, accelerations(position, mass), history
        _, velocity, _, history = library.loop(steps, step, start)
        return *history, velocity

    def check(result: Arrays) -> None:
        kinetic, potential, final = map(library.to_host, result)
        expect([float(kinetic_20), float(potential_20)], [kinetic[20], potential[20]], 1e-8)
        expect(np.zeros(3), 20 / n * final.sum(axis=0), 1e-9)
        expect(10 / n * (final**2).sum(), kinetic[-1], 1e-9)

    scattered = (0.6180339887 * np.arange(6 * n) ** 2 % 1).reshape(2, n, 3)
    position, velocity, mass = map(xp.asarray, (*scattered, np.full((n, 1), 20 / n)))
    return Case(lambda: run(position, velocity, mass), check)


def azimint_naive(library: Library, n: int, rings: int) -> Case:
    @library.compile
    def run(data: Any, radius: Any) -> Any:
        largest = radius.max()

        def step(i: Any, means: Any) -> Any:
            inner, outer = largest * i / rings, largest * (i + 1) / rings
            within = (inner <= radius) & (radius < outer)
            return library.store(means, i, library.masked_mean(data, within))

        return library.loop(rings, step, library.xp.zeros(rings))

    def check(means: Any) -> None:
        expect(np.full(rings, 0.5), library.to_host(means) - np.arange(rings), 0.05)

    radius = library.uniform((n,), "float64")
    data = rings * radius
    return Case(lambda: run(data, radius), check)

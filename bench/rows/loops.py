"""NumPy and Numba run the plain loops. JAX has its own form of each, with `lax` loops and masks
in place of slices whose lengths change."""

from typing import Any, Callable

import numpy as np

from peer import Case, Library, expect

Function = Callable[..., Any]


def case_for(
    library: Library, plain: Function, traced: Callable[[Any], Function], inputs: tuple[Any, ...],
    check: Callable[[Any], None],
) -> Case:
    """`traced` makes JAX's form, given `lax`."""
    is_jax = library.name == "jax"
    run = library.compile(traced(getattr(library, "jax").lax) if is_jax else plain)
    given = [library.xp.asarray(one) if isinstance(one, np.ndarray) else one for one in inputs]
    return Case(lambda: run(*given), lambda result: check(library.to_host(result)))


def expect_total(total: int | str, tolerance: float) -> Callable[[Any], None]:
    return lambda result: expect(float(total), result.sum(), tolerance)


def durbin(library: Library, n: int) -> Case:
    def plain(r: Any) -> Any:
        y = np.zeros_like(r)
        alpha, beta = -r[0], 1.0
        y[0] = alpha
        for k in range(1, n):
            beta *= 1.0 - alpha * alpha
            alpha = -(r[k] + np.dot(r[:k][::-1].copy(), y[:k])) / beta
            y[:k] += alpha * y[:k][::-1]
            y[k] = alpha
        return y

    def traced(lax: Any) -> Function:
        xp = library.xp

        def run(r: Any) -> Any:
            def step(k: Any, state: Any) -> Any:
                y, alpha, beta = state
                before = xp.arange(n) < k
                beta *= 1.0 - alpha * alpha
                alpha = -(r[k] + xp.where(before, xp.roll(r[::-1], k) * y, 0).sum()) / beta
                y = xp.where(before, y + alpha * xp.roll(y[::-1], k), y)
                return y.at[k].set(alpha), alpha, beta

            return lax.fori_loop(1, n, step, (xp.zeros(n).at[0].set(-r[0]), -r[0], 1.0))[0]

        return run

    r = 1.0 / (np.arange(n) + 2)
    return case_for(library, plain, traced, (r,),
                    lambda y: expect(-r[0], (y / (np.arange(n) + 1)).sum(), 1e-9))


def trisolv(library: Library, n: int) -> Case:
    def plain(lower: Any, b: Any) -> Any:
        x = np.zeros(n)
        for i in range(n):
            x[i] = (b[i] - np.dot(lower[i, :i], x[:i])) / lower[i, i]
        return x

    def traced(lax: Any) -> Function:
        # What is not yet solved is still zero.
        return lambda lower, b: lax.fori_loop(
            0, n, lambda i, x: x.at[i].set((b[i] - lower[i] @ x) / lower[i, i]), library.xp.zeros(n)
        )

    lower = np.tri(n) * (np.arange(n) % 7 / (7.0 * n))
    lower[np.diag_indices(n)] += 1
    return case_for(library, plain, traced, (lower, lower.sum(axis=1)),
                    lambda x: expect(np.ones(n), x, 1e-9))


def adi(library: Library, n: int, steps: int, total: str) -> Case:
    across, down = 2.0 * n * n / steps, 1.0 * n * n / steps
    a, b, d, e = -across / 2, 1 + across, -down / 2, 1 + down
    c, f = a, d

    def plain(start: Any) -> Any:
        u = start.copy()
        v, p, q = np.zeros((n, n)), np.zeros((n, n)), np.zeros((n, n))
        for _ in range(steps):
            v[0, 1:-1], p[1:-1, 0], q[1:-1, 0] = 1.0, 0.0, 1.0
            for j in range(1, n - 1):
                p[1:-1, j] = -c / (a * p[1:-1, j - 1] + b)
                q[1:-1, j] = (
                    -d * u[j, :-2] + (1 + 2 * d) * u[j, 1:-1] - f * u[j, 2:] - a * q[1:-1, j - 1]
                ) / (a * p[1:-1, j - 1] + b)
            v[-1, 1:-1] = 1.0
            for j in range(n - 2, 0, -1):
                v[j, 1:-1] = p[1:-1, j] * v[j + 1, 1:-1] + q[1:-1, j]
            u[1:-1, 0], p[1:-1, 0], q[1:-1, 0] = 1.0, 0.0, 1.0
            for j in range(1, n - 1):
                p[1:-1, j] = -f / (d * p[1:-1, j - 1] + e)
                q[1:-1, j] = (
                    -a * v[:-2, j] + (1 + 2 * a) * v[1:-1, j] - c * v[2:, j] - d * q[1:-1, j - 1]
                ) / (d * p[1:-1, j - 1] + e)
            u[1:-1, -1] = 1.0
            for j in range(n - 2, 0, -1):
                u[1:-1, j] = p[1:-1, j] * u[1:-1, j + 1] + q[1:-1, j]
        return u

    def traced(lax: Any) -> Function:
        def solve(known: Any, found: Any, lower: float, middle: float, other: float) -> Any:
            """Half a step, along the rows of `found`."""

            def forward(j: Any, state: Any) -> Any:
                p, q = state
                line, scale = known[j], lower * p[1:-1, j - 1] + middle
                source = -other * line[:-2] + (1 + 2 * other) * line[1:-1] - other * line[2:]
                return (p.at[1:-1, j].set(-lower / scale),
                        q.at[1:-1, j].set((source - lower * q[1:-1, j - 1]) / scale))

            def back(k: Any, found: Any) -> Any:
                j = n - 2 - k
                return found.at[j, 1:-1].set(p[1:-1, j] * found[j + 1, 1:-1] + q[1:-1, j])

            zeros = library.xp.zeros((n, n))
            p, q = lax.fori_loop(1, n - 1, forward, (zeros, zeros.at[1:-1, 0].set(1.0)))
            return lax.fori_loop(0, n - 2, back, found.at[0, 1:-1].set(1.0).at[-1, 1:-1].set(1.0))

        def step(_: Any, state: Any) -> Any:
            u, v = state
            v = solve(u, v, a, b, d)
            return solve(v.T, u.T, d, e, a).T, v

        return lambda u: lax.fori_loop(0, steps, step, (u, library.xp.zeros((n, n))))[0]

    start = (np.arange(n)[:, None] + n - np.arange(n)) / n
    return case_for(library, plain, traced, (start,),
                    lambda u: expect(float(total), abs(u - 1).sum(), 1e-6))


def cholesky_by_dot(library: Library, n: int) -> Case:
    def plain(given: Any) -> Any:
        a = given.copy()
        for i in range(n):
            for j in range(i):
                a[i, j] -= np.dot(a[i, :j], a[j, :j])
                a[i, j] /= a[j, j]
            a[i, i] = np.sqrt(a[i, i] - np.dot(a[i, :i], a[i, :i]))
        return a

    def traced(lax: Any) -> Function:
        xp = library.xp

        def rest(a: Any, i: Any, j: Any) -> Any:
            return a[i, j] - xp.where(xp.arange(n) < j, a[i] * a[j], 0).sum()

        def row(i: Any, a: Any) -> Any:
            a = lax.fori_loop(0, i, lambda j, a: a.at[i, j].set(rest(a, i, j) / a[j, j]), a)
            return a.at[i, i].set(xp.sqrt(rest(a, i, i)))

        return lambda a: lax.fori_loop(0, n, row, a)

    factor = np.tril(np.random.default_rng().random((n, n))) / n + np.eye(n)
    return case_for(library, plain, traced, (factor @ factor.T,),
                    lambda found: expect(factor, np.tril(found), 1e-9))


def seidel_2d(library: Library, n: int, steps: int, total: str) -> Case:
    def plain(start: Any) -> Any:
        a = start.copy()
        for _ in range(steps):
            for i in range(1, n - 1):
                a[i, 1:-1] += (a[i - 1, :-2] + a[i - 1, 1:-1] + a[i - 1, 2:] + a[i, 2:]
                               + a[i + 1, :-2] + a[i + 1, 1:-1] + a[i + 1, 2:])
                for j in range(1, n - 1):
                    a[i, j] += a[i, j - 1]
                    a[i, j] /= 9.0
        return a

    def traced(lax: Any) -> Function:
        def row(i: Any, a: Any) -> Any:
            above, below = a[i - 1], a[i + 1]
            a = a.at[i, 1:-1].add(above[:-2] + above[1:-1] + above[2:] + a[i, 2:]
                                  + below[:-2] + below[1:-1] + below[2:])
            return lax.fori_loop(
                1, n - 1, lambda j, a: a.at[i, j].set((a[i, j] + a[i, j - 1]) / 9.0), a)

        return lambda a: lax.fori_loop(0, steps, lambda _, a: lax.fori_loop(1, n - 1, row, a), a)

    start = (np.arange(n)[:, None] * (np.arange(n) + 2) % 7).astype(np.float64)
    return case_for(library, plain, traced, (start,), expect_total(total, 1e-9))


def nussinov(library: Library, n: int, total: int) -> Case:
    def plain(bases: Any) -> Any:
        table = np.zeros((n, n), np.int32)
        for i in range(n - 1, -1, -1):
            for j in range(i + 1, n):
                bonus = 1 if i < j - 1 and bases[i] + bases[j] == 3 else 0
                table[i, j] = max(table[i, j - 1], table[i + 1, j], table[i + 1, j - 1] + bonus)
                for k in range(i + 1, j):
                    table[i, j] = max(table[i, j], table[i, k] + table[k + 1, j])
        return table

    def traced(lax: Any) -> Function:
        xp = library.xp

        def run(bases: Any) -> Any:
            def cell(i: Any, j: Any, table: Any) -> Any:
                bonus = ((i < j - 1) & (bases[i] + bases[j] == 3)).astype(xp.int32)
                best = xp.maximum(xp.maximum(table[i, j - 1], table[i + 1, j]),
                                  table[i + 1, j - 1] + bonus)
                best = lax.fori_loop(
                    i + 1, j, lambda k, best: xp.maximum(best, table[i, k] + table[k + 1, j]), best)
                return table.at[i, j].set(best)

            def row(k: Any, table: Any) -> Any:
                return lax.fori_loop(n - k, n, lambda j, table: cell(n - 1 - k, j, table), table)

            return lax.fori_loop(0, n, row, xp.zeros((n, n), xp.int32))

        return run

    bases = ((np.arange(n) + 1) % 4).astype(np.int32)
    return case_for(library, plain, traced, (bases,), expect_total(total, 0))


def go_fast(library: Library, n: int) -> Case:
    def plain(a: Any) -> Any:
        trace = 0.0
        for i in range(n):
            trace += np.tanh(a[i, i])
        return a + trace

    def traced(a: Any) -> Any:
        return a + library.loop(n, lambda i, trace: trace + library.xp.tanh(a[i, i]), 0.0)

    a = library.uniform((n, n), "float64")
    expected = library.to_host(a[1, 2]) + np.tanh(library.to_host(a.diagonal())).sum()
    run = library.compile(traced if library.name == "jax" else plain)
    return Case(lambda: run(a), lambda b: expect(expected, library.to_host(b[1, 2]), 1e-9))


def recurrence(library: Library, n: int, rounds: int) -> Case:
    def plain(start: Any, a: float, b: float) -> Any:
        x = start.copy()
        for _ in range(rounds):
            for i in range(1, x.size):
                x[i] = a * x[i - 1] + b
        return x

    run, start = library.compile(plain), np.zeros(n)
    return Case(lambda: run(start, 0.5, 3.0), lambda x: expect([0, 3, 6], x[[0, 1, -1]], 1e-12))


def escape_each(library: Library, n: int, limit: int, total: int) -> Case:
    def plain(lefts: Any, tops: Any) -> Any:
        counts = np.zeros((n, n), np.int32)
        for row, top in enumerate(tops):
            for column, left in enumerate(lefts):
                x, y, count = left, top, 0
                while count < limit and x * x + y * y < 4:
                    x, y = x * x - y * y + left, np.float32(2) * x * y + top
                    count += 1
                counts[row, column] = count
        return counts

    run = library.compile(plain)
    lefts = np.linspace(-2, 0.5, n).astype(np.float32)
    tops = np.linspace(-1.25, 1.25, n).astype(np.float32)
    return Case(lambda: run(lefts, tops), expect_total(total, 1e-3))


recurrence_long = recurrence

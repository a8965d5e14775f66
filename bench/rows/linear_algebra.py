from typing import Any

from peer import Case, Library, expect


def expect_small(errors: Any, tolerance: float) -> None:
    expect(0, float(abs(errors).max()), tolerance)


def symmetric(library: Library, n: int) -> Any:
    a = library.uniform((n, n), "float64")
    return a + a.T


def solve(library: Library, n: int) -> Case:
    a, b = library.uniform((n, n), "float64"), library.uniform((n,), "float64")
    return Case(
        lambda: library.xp.linalg.solve(a, b),
        lambda x: expect_small((a @ x - b) / abs(x).sum(), 1e-13),
    )


def eigvalsh(library: Library, n: int) -> Case:
    a = symmetric(library, n)
    return Case(
        lambda: library.xp.linalg.eigvalsh(a),
        lambda w: expect(float((a * a).sum()), float((w * w).sum()), 1e-11),
    )


def eigh(library: Library, n: int) -> Case:
    a = symmetric(library, n)
    return Case(
        lambda: library.xp.linalg.eigh(a),
        lambda parts: expect_small((parts[1] * parts[0]) @ parts[1].T - a, 1e-10),
    )


def cholesky(library: Library, n: int) -> Case:
    a = symmetric(library, n) + n * library.xp.eye(n)
    return Case(
        lambda: library.xp.linalg.cholesky(a),
        lambda factor: expect_small(factor @ factor.T - a, 1e-9),
    )


def qr(library: Library, n: int) -> Case:
    a = library.uniform((n, n), "float64")
    return Case(
        lambda: library.xp.linalg.qr(a),
        lambda parts: expect_small(parts[0] @ parts[1] - a, 1e-11),
    )


def svd(library: Library, m: int, n: int) -> Case:
    a = library.uniform((m, n), "float64")
    return Case(
        lambda: library.xp.linalg.svd(a, full_matrices=False),
        lambda parts: expect_small((parts[0] * parts[1]) @ parts[2] - a, 1e-11),
    )


def solve_batch(library: Library, n: int, count: int) -> Case:
    a, b = library.uniform((count, n, n), "float64"), library.uniform((count, n, 1), "float64")
    return Case(
        lambda: library.xp.linalg.solve(a, b),
        lambda x: expect_small((a @ x - b) / abs(x).sum(axis=1, keepdims=True), 1e-13),
    )


def product_batch(library: Library, n: int, count: int) -> Case:
    a, b = library.uniform((count, n, n), "float64"), library.uniform((count, n, n), "float64")
    return Case(
        lambda: a @ b,
        lambda c: expect_small(c[:, 1, 2] - (a[:, 1, :] * b[:, :, 2]).sum(axis=1), 1e-13),
    )


solve_batch_3 = solve_batch_16 = solve_batch
product_batch_3 = product_batch_16 = product_batch

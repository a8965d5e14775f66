from typing import Any

import numpy as np

from peer import Case, Library, expect


def sum(library: Library, n: int, dtype: str) -> Case:
    a = library.uniform((n,), dtype)
    return Case(a.sum, lambda result: expect(n / 2, float(result), 2e-3))


def sum_squares(library: Library, n: int, dtype: str) -> Case:
    def formula(a: Any, b: Any) -> Any:
        return ((a - b) ** 2).sum()

    a, b = library.uniform((n,), dtype), library.uniform((n,), dtype)
    compiled = library.compile(formula)
    return Case(lambda: compiled(a, b), lambda result: expect(n / 6, float(result), 2e-3))


def along_axis(library: Library, n: int, dtype: str, axis: int) -> Case:
    a = library.uniform((n, n), dtype)

    def check(result: Any) -> None:
        last = library.to_host(a[:, -1] if axis == 0 else a[-1])
        expect(last.sum(dtype=np.float64), float(result[-1]), 1e-4)

    return Case(lambda: a.sum(axis=axis), check)


def sum_columns(library: Library, n: int, dtype: str) -> Case:
    return along_axis(library, n, dtype, 0)


def sum_rows(library: Library, n: int, dtype: str) -> Case:
    return along_axis(library, n, dtype, 1)


def cumsum(library: Library, n: int, dtype: str) -> Case:
    a = library.uniform((n,), dtype)
    options = {"dim": 0} if library.name == "torch" else {}
    return Case(
        lambda: library.xp.cumsum(a, **options),
        lambda result: expect(float(a.sum()), float(result[-1]), 1e-3),
    )


def select(library: Library, n: int, dtype: str) -> Case:
    a = library.uniform((n,), dtype)

    def check(result: Any) -> None:
        tail = library.to_host(a[-200:])
        kept = tail[tail > 0.5]
        expect(kept, library.to_host(result[-len(kept):]))
        expect(n / 2, result.size, 5e-3)

    return Case(lambda: a[a > 0.5], check)


def sort(library: Library, n: int, dtype: str) -> Case:
    a = library.uniform((n,), dtype)

    def check(result: Any) -> None:
        samples = library.sample(result)
        expect(np.sort(samples), samples)
        expect(float(a.sum()), float(result.sum()), 1e-4)

    return Case(lambda: library.xp.sort(a), check)


def histogram(library: Library, n: int) -> Case:
    image = library.noise((n, n), "uint8")

    def check(result: Any) -> None:
        expect(int((image == 77).sum()), int(result.ravel()[77]))

    if library.name == "npp":
        import npp

        return Case(npp.histogram(image), check)
    if library.name == "opencv":
        import cv2

        return Case(lambda: cv2.calcHist([image], [0], None, [256], [0, 256]), check)
    return Case(lambda: library.xp.bincount(image.ravel(), minlength=256), check)

import importlib
from typing import Any

import numpy as np

from peer import Case, Library, expect


def random(library: Library, n: int, dtype: str) -> Case:
    return Case(
        lambda: library.uniform((n,), dtype),
        lambda result: expect(n / 2, float(result.sum()), 2e-3),
    )


def fft(library: Library, n: int) -> Case:
    x = library.uniform((n,), "float32") - 0.5
    a = x.astype(np.complex64)

    # The bin a quarter of the way up needs only the powers of -i.
    def check(result: Any) -> None:
        sums = library.to_host(x).reshape(-1, 4).sum(axis=0, dtype=np.float64)
        size = np.sqrt(n / 12)
        wanted = complex(sums[0] - sums[2], sums[3] - sums[1])
        expect(wanted / size, complex(library.to_host(result[n // 4])) / size, 1e-3)

    # NumPy's own would compute in complex128.
    module = importlib.import_module("scipy.fft") if library.name == "scipy" else library.xp.fft
    return Case(lambda: module.fft(a), check)


def product(library: Library, n: int, dtype: str) -> Case:
    a, b = library.uniform((n, n), dtype), library.uniform((n, n), dtype)

    def check(result: Any) -> None:
        row, column = library.to_host(a[1]), library.to_host(b[:, -1])
        expect(row.astype(np.float64) @ column, float(result[1, -1]), 1e-4)

    return Case(lambda: a @ b, check)


product_float32 = product_float64 = product

from typing import Any

from peer import Case, Library, expect


def random_positions(library: Library, n: int, count: int) -> Any:
    return (library.uniform((n,), "float64") * count).astype("int64")


def sum_by_key(library: Library, n: int, count: int, dtype: str) -> Case:
    keys, values = random_positions(library, n, count), library.uniform((n,), dtype)
    return Case(
        lambda: library.xp.bincount(keys, values, count),
        lambda result: expect(float(values[keys == 12345].sum()), float(result[12345]), 1e-5),
    )


sum_by_key_float32 = sum_by_key_float64 = sum_by_key


def gather(library: Library, n: int, dtype: str) -> Case:
    a, indices = library.uniform((n,), dtype), random_positions(library, n, n)
    return Case(
        lambda: a[indices],
        lambda result: expect(float(a[int(indices[-1])]), float(result[-1])),
    )


def argsort(library: Library, n: int, dtype: str) -> Case:
    a = library.uniform((n,), dtype)
    return Case(
        lambda: library.xp.argsort(a),
        lambda result: expect(library.sample(library.xp.sort(a)), library.sample(a[result])),
    )


def median(library: Library, n: int, dtype: str) -> Case:
    a = library.uniform((n,), dtype)
    return Case(
        lambda: library.xp.median(a),
        lambda result: expect(n / 2, int((a < result).sum()), 1e-5),
    )

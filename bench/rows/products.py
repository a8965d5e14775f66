from typing import Any

import numpy as np

from peer import Case, Library, expect


def product_thin(library: Library, rows: int, n: int, dtype: str) -> Case:
    a, b = library.uniform((rows, n), dtype), library.uniform((n, n), dtype)

    def check(result: Any) -> None:
        row, column = library.to_host(a[1]), library.to_host(b[:, -1])
        expect(row.astype(np.float64) @ column, float(result[1, -1]), 1e-4)

    return Case(lambda: a @ b, check)


def mlp(library: Library, rows: int, n: int) -> Case:
    xp = library.xp
    inputs = library.uniform((rows, 3), "float32")
    weights = [(library.uniform((count, n), "float32") - 0.5) / count**0.5 for count in (3, n, n)]
    biases = [library.uniform((n,), "float32") for _ in weights]

    @library.compile
    def run(x: Any, weights: list[Any], biases: list[Any]) -> Any:
        x = xp.maximum(x @ weights[0] + biases[0], 0)
        x = xp.maximum(x @ weights[1] + biases[1], 0)
        x = x @ weights[2] + biases[2]
        powers = xp.exp(x - x.max(axis=-1, keepdims=True))
        return powers / powers.sum(axis=-1, keepdims=True)

    # JAX multiplies in TF32, which has three digits.
    def check(result: Any) -> None:
        x = inputs[-1]
        for w, b in zip(weights[:2], biases):
            x = xp.maximum(x @ w + b, 0)
        powers = xp.exp(x @ weights[2] + biases[2])
        expect(library.sample(n * powers / powers.sum()), library.sample(n * result[-1]), 1e-2)

    return Case(lambda: run(inputs, weights, biases), check)

import importlib
from typing import Any, Callable

import numpy as np

from peer import Case, Library, expect


def correlation_check(library: Library, a: Any, weights: Any) -> Callable[[Any], None]:
    """Two corners and a pixel in the middle, by the definition."""
    n, size = a.shape[0], weights.shape[0]

    def check(result: Any) -> None:
        for y, x in (0, 0), (n // 2 + 1, n // 3), (n - 1, n - 1):
            rows, columns = (np.clip(at + np.arange(size) - size // 2, 0, n - 1) for at in (y, x))
            near = library.to_host(a[library.xp.asarray(rows)])[:, columns]
            expect((weights * near).sum(), float(result[y, x]), 1e-5)

    return check


def correlate(library: Library, n: int, dtype: str, size: int = 5) -> Case:
    a = library.uniform((n, n), dtype)
    weights = np.random.default_rng().random((size, size))
    w = library.xp.asarray(weights, dtype)
    check = correlation_check(library, a, weights)
    if library.name == "npp":
        return Case(importlib.import_module("npp").correlate(a, w), check)
    if library.name == "opencv":
        cv2 = importlib.import_module("cv2")
        return Case(lambda: cv2.filter2D(a, -1, w, borderType=cv2.BORDER_REPLICATE), check)
    return Case(lambda: library.ndimage.correlate(a, w, mode="nearest"), check)


correlate_large = correlate


def gaussian(library: Library, n: int, dtype: str, sigma: int) -> Case:
    a = library.uniform((n, n), dtype)
    size = 8 * sigma + 1
    curve = np.exp(-0.5 * np.linspace(-4, 4, size) ** 2)
    check = correlation_check(library, a, np.outer(curve, curve) / curve.sum() ** 2)
    if library.name == "npp":
        return Case(importlib.import_module("npp").gaussian(a, sigma), check)
    if library.name == "opencv":
        cv2 = importlib.import_module("cv2")
        return Case(
            lambda: cv2.GaussianBlur(a, (size, size), sigma, borderType=cv2.BORDER_REPLICATE),
            check,
        )
    return Case(lambda: library.ndimage.gaussian_filter(a, sigma, mode="nearest"), check)

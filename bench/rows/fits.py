from typing import Any

import numpy as np
from scipy.optimize import curve_fit

from peer import Case, Library, expect


def spot(xy: Any, height: float, x0: Any, y0: Any, width: float, floor: float) -> Any:
    return height * np.exp(-((xy[0] - x0) ** 2 + (xy[1] - y0) ** 2) / (2 * width**2)) + floor


def decay(t: Any, height: float, lifetime: float, floor: float) -> Any:
    return height * np.exp(-t / lifetime) + floor


def fit_spots(library: Library, n: int, dtype: str) -> Case:
    random = np.random.default_rng(1)
    xy = np.array([np.arange(49) % 7, np.arange(49) // 7], float)
    x0, y0 = 2.5 + random.random((2, n, 1))
    spots = (spot(xy, 500, x0, y0, 1.2, 10) + random.normal(0, 10, (n, 49))).astype(dtype)
    return Case(
        lambda: np.array([curve_fit(spot, xy, one, [400, 3, 3, 1, 0])[0] for one in spots]),
        lambda p: expect(1.2, float(p[:, 3].mean()), 1e-3),
    )


def fit_long(library: Library, n: int) -> Case:
    t = np.linspace(0, 10, n)
    y = decay(t, 5, 2, 1) + np.random.default_rng(1).normal(0, 0.1, n)
    return Case(
        lambda: curve_fit(decay, t, y, [4, 1, 0.5])[0],
        lambda p: expect([5, 2, 1], p, 2e-3),
    )

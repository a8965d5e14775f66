import math
from pathlib import Path
from typing import Any

import numpy as np

from peer import Case, Library, expect

PHOTOGRAPH = Path(__file__).resolve().parents[2] / "examples" / "data" / "coins.png"


def otsu(library: Library, image: Any) -> int:
    counts = library.to_host(library.xp.bincount(image.ravel(), minlength=256)).astype(float)
    below, moment = counts.cumsum(), (counts * np.arange(256)).cumsum()
    spread = (moment[-1] * below - moment * below[-1]) ** 2
    return int(np.argmax(spread / np.maximum(below * (below[-1] - below), 1)))


def fill_holes(library: Library, mask: Any) -> Any:
    """By labelling the background, which is far quicker than `binary_fill_holes`."""
    background, count = library.ndimage.label(~mask)
    is_filled = library.xp.ones(int(count) + 1, bool)
    for edge in (background[0], background[-1], background[:, 0], background[:, -1]):
        is_filled[edge] = False
    is_filled[0] = True
    return is_filled[background]


def coins(library: Library, n: int) -> Case:
    import cv2

    xp, ndimage = library.xp, library.ndimage
    tile = cv2.imread(str(PHOTOGRAPH), cv2.IMREAD_GRAYSCALE)
    photo = xp.asarray(np.tile(tile, (n // 303 + 1, n // 384 + 1))[:n, :n].copy())
    all_around = np.ones((3, 3), bool)

    def run() -> int:
        even = ndimage.white_tophat(photo, 61, mode="nearest")
        parts, _ = ndimage.label(fill_holes(library, even > otsu(library, even)), all_around)
        is_kept = xp.bincount(parts.ravel()) >= 200
        is_kept[0] = False
        parts = is_kept[parts]
        return int(ndimage.label(parts, all_around)[1])

    return Case(run, lambda count: expect(24 * n**2 / tile.size, count, 0.05))


def option_pricing(library: Library, n: int) -> Case:
    xp, generator = library.xp, library.xp.random.default_rng()
    spot, strike, rate, volatility = 100.0, 105.0, 0.05, 0.2

    def run() -> tuple[float, float]:
        final = spot * xp.exp(rate - volatility**2 / 2 + volatility * generator.standard_normal(n))
        payoff = math.exp(-rate) * xp.maximum(final - strike, 0)
        # CuPy's `std` runs on a single block of threads, but its `sum` uses the whole GPU.
        price = float(payoff.sum()) / n
        variance = float(((payoff - price) ** 2).sum()) / (n - 1)
        return price, math.sqrt(variance / n)

    return Case(run, lambda result: expect(8.0214, result[0], 5 * result[1] / 8))


def k_means(library: Library, n: int) -> Case:
    xp, k = library.xp, 16
    points = xp.random.default_rng().standard_normal((n, 8), dtype=np.float32)
    points += (10 * (xp.arange(n) % k)).astype("float32")[:, None]

    def run() -> Any:
        centres = points[:k]
        for _ in range(10):
            labels = ((points - centres[:, None]) ** 2).sum(2).argmin(0)
            sums = xp.stack([xp.bincount(labels, column, k) for column in points.T], 1)
            centres = (sums / xp.bincount(labels, minlength=k)[:, None]).astype("float32")
        return centres

    def check(centres: Any) -> None:
        expect(np.zeros(k), library.to_host(centres[:, 5]) - 10 * np.arange(k), 0.1)

    return Case(run, check)


def around(u: Any) -> Any:
    return u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]


def conjugate_gradients(library: Library, n: int) -> Case:
    load = library.uniform((n, n), "float64")

    def run() -> tuple[Any, Any]:
        u, residual, direction = 0 * load, load.copy(), library.xp.pad(load, 1)
        inside = direction[1:-1, 1:-1]
        size = (residual**2).sum()
        for _ in range(100):
            image = 4 * inside - around(direction)
            length = size / (inside * image).sum()
            u += length * inside
            residual -= length * image
            previous, size = size, (residual**2).sum()
            inside[...] = residual + size / previous * inside
        return u, residual

    def check(result: tuple[Any, Any]) -> None:
        u, residual = result
        left_over = load[5, 9] - 4 * u[5, 9] + around(u[4:7, 8:11])[0, 0]
        expect(float(left_over), float(residual[5, 9]), 1e-9)
        expect(0, float((residual * load).sum() / (load**2).sum()), 1e-6)

    return Case(run, check)


def heat_steps(library: Library, n: int) -> Case:
    angle = 21 * math.pi / (n - 1)
    wave = library.xp.sin(angle * library.xp.arange(n))
    start = (wave[:, None] * wave).astype("float32")

    def run() -> Any:
        u = start.copy()
        for _ in range(1000):
            u[1:-1, 1:-1] = 0.25 * around(u)
        return u

    expected = float(start[9, 9]) * math.cos(angle) ** 1000
    return Case(run, lambda u: expect(expected, float(u[9, 9]), 1e-4))

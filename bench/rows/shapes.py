import importlib
from typing import Any

import numpy as np

from peer import Case, Library, expect


def distances(library: Library, n: int) -> Any:
    places = library.xp.arange(n) % 64 - 32
    return library.xp.hypot(places[:, None], places)


def rings(library: Library, n: int) -> Any:
    edges = library.xp.rint(distances(library, n)) == 20
    edges[::64] = True
    return edges


def line_votes(library: Library, n: int) -> Case:
    edges = rings(library, n)
    xp = library.xp

    def check(result: Any) -> None:
        expect(n, int(result.max()))
        expect(180 * int(edges.sum()), int(result.sum()))

    if library.name == "skimage":
        transform = importlib.import_module("skimage.transform")
        return Case(lambda: transform.hough_line(edges)[0], check)

    # CuPy has no Hough transform, so this counts with its arrays.
    def run() -> Any:
        rows, columns = xp.nonzero(edges)
        angles = xp.linspace(-np.pi / 2, np.pi / 2, 180, endpoint=False)[:, None]
        places = xp.rint(rows * xp.sin(angles) + columns * xp.cos(angles)).astype("int32")
        starts = 2 * n + 4 * n * xp.arange(180, dtype="int32")[:, None]
        return xp.bincount((places + starts).ravel(), minlength=180 * 4 * n)

    return Case(run, check)


def circle_votes(library: Library, n: int) -> Case:
    edges = rings(library, n)
    radii = np.arange(12, 28)

    def check(result: Any) -> None:
        expect(1, float(result[8][96, 96]), 1e-4)

    if library.name == "skimage":
        transform = importlib.import_module("skimage.transform")
        return Case(lambda: transform.hough_circle(edges, radii), check)

    # With CuPy, the votes are a convolution by FFT with each ring.
    signal = importlib.import_module("cupyx.scipy.signal")
    circles = np.rint(np.hypot(*np.mgrid[-27:28, -27:28])) == radii[:, None, None]
    weights = library.xp.asarray(circles / circles.sum((1, 2), keepdims=True), "float32")
    return Case(
        lambda: signal.fftconvolve(edges[None].astype("float32"), weights)[:, 27:-27, 27:-27],
        check,
    )


def measure_shapes(library: Library, n: int) -> Case:
    measure = importlib.import_module("skimage.measure")
    disks = measure.label(distances(library, n) <= 20)
    columns = ("perimeter", "solidity", "feret_diameter_max")

    def check(result: Any) -> None:
        expect(41.4367, result["feret_diameter_max"].mean(), 1e-4)
        expect(131.88, result["perimeter"].mean(), 1e-3)

    return Case(lambda: measure.regionprops_table(disks, properties=columns), check)


def find_shift(library: Library, n: int) -> Case:
    registration = importlib.import_module("skimage.registration")
    reference = library.uniform((n, n), "float32")
    moved = np.roll(reference, 7, 1) + np.roll(reference, 8, 1)
    return Case(
        lambda: registration.phase_cross_correlation(moved, reference, upsample_factor=100)[0],
        lambda result: expect(7.5, result[1], 1e-3),
    )

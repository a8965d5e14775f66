"""CuPy streams as Pinion does: from pinned memory, with three slabs on their way at once."""

import importlib
from typing import Any

import numpy as np

from peer import Case, Library, expect

COLUMNS = 8192
SIGMA = 3
HALO = 4 * SIGMA


def blur(library: Library, image: Any) -> Any:
    return library.ndimage.gaussian_filter(image, SIGMA, mode="nearest")


def streamed_gaussian(library: Library, n: int) -> Case:
    cupy, cupyx = library.xp, importlib.import_module("cupyx")
    on_device = library.uniform((n, COLUMNS), "float32")
    source, result = (cupyx.empty_pinned((n, COLUMNS), np.float32) for _ in range(2))
    on_device.get(out=source)
    streams = [cupy.cuda.Stream(non_blocking=True) for _ in range(3)]
    rows = 1024

    def run() -> Any:
        for number, first in enumerate(range(0, n, rows)):
            start = max(first - HALO, 0)
            wide = source[start:first + rows + HALO]
            with streams[number % len(streams)] as stream:
                slab = cupy.empty(wide.shape, wide.dtype)
                slab.set(wide, stream)
                own = blur(library, slab)[first - start:first - start + rows]
                own.get(stream, out=result[first:first + rows], blocking=False)
        return result

    def check(got: Any) -> None:
        expect(library.sample(blur(library, on_device)), library.sample(got), 1e-6)

    return Case(run, check)


def tiled_gaussian(library: Library, n: int) -> Case:
    if library.name == "cupy":
        return streamed_gaussian(library, n)
    image = library.uniform((n, COLUMNS), "float32")
    return Case(
        lambda: blur(library, image),
        lambda result: expect(image.mean(dtype=float), result.mean(dtype=float), 1e-3),
    )

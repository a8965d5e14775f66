import importlib
from typing import Any, Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from peer import Case, Library, expect


def filtered(library: Library, a: Any, size: int, place: int, run: Callable[[], Any]) -> Case:
    """Checks the results near a corner against the samples at `place` of the sorted windows."""

    def check(result: Any) -> None:
        count = 40
        corner = np.pad(library.to_host(a[(slice(count + size),) * a.ndim]), size // 2, "edge")
        windows = sliding_window_view(corner, (size,) * a.ndim)[(slice(count),) * a.ndim]
        ordered = np.sort(windows.reshape((count,) * a.ndim + (-1,)))
        expect(ordered[..., place], library.to_host(result[(slice(count),) * a.ndim]))

    return Case(run, check)


def erode(library: Library, n: int, size: int) -> Case:
    a = library.noise((n, n), "uint8")
    if library.name == "npp":
        return filtered(library, a, size, 0, importlib.import_module("npp").erode(a, size))
    if library.name == "opencv":
        cv2, box = importlib.import_module("cv2"), np.ones((size, size), "uint8")
        return filtered(library, a, size, 0, lambda: cv2.erode(a, box))
    erosion = library.ndimage.grey_erosion
    return filtered(library, a, size, 0, lambda: erosion(a, (size, size), mode="nearest"))


erode_small = erode_large = erode


def median_filter(library: Library, n: int, size: int) -> Case:
    a = library.noise((n, n), "uint8")
    middle = size * size // 2
    if library.name == "npp":
        return filtered(library, a, size, middle, importlib.import_module("npp").median(a, size))
    if library.name == "opencv":
        cv2 = importlib.import_module("cv2")
        return filtered(library, a, size, middle, lambda: cv2.medianBlur(a, size))
    median = library.ndimage.median_filter
    return filtered(library, a, size, middle, lambda: median(a, size, mode="nearest"))


median_large = median_filter


def dilate_volume(library: Library, n: int) -> Case:
    a = library.noise((n, n, n), "uint8")
    dilation = library.ndimage.grey_dilation
    return filtered(library, a, 3, -1, lambda: dilation(a, (3, 3, 3), mode="nearest"))

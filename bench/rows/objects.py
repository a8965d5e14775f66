import importlib
from typing import Any

import numpy as np

from peer import Case, Library, expect


def blobs(library: Library, n: int) -> Any:
    noise = library.noise((n, n), "uint8").astype("float32")
    return library.ndimage.gaussian_filter(noise, 6, mode="nearest") > 128.5


def label(library: Library, n: int) -> Case:
    mask = blobs(library, n)

    def check(result: Any) -> None:
        expect(0, int(((result > 0) != mask).sum()))
        expect(n * n / 3350, int(result.max()), 0.1)

    if library.name == "opencv":
        cv2 = importlib.import_module("cv2")
        return Case(lambda: cv2.connectedComponents(mask.view("uint8"), connectivity=4)[1], check)
    return Case(lambda: library.ndimage.label(mask)[0], check)


def distance(library: Library, n: int) -> Case:
    mask = blobs(library, n)

    def check(result: Any) -> None:
        lengths = np.hypot(*np.mgrid[-64:65, -64:65])
        for i in range(64, n - 64, n // 30):
            window = library.to_host(mask[i - 64:i + 65, i - 64:i + 65])
            expect(lengths[~window].min(), float(result[i, i]), 1e-4)

    if library.name == "opencv":
        cv2 = importlib.import_module("cv2")
        arguments = mask.view("uint8"), cv2.DIST_L2, cv2.DIST_MASK_PRECISE
        return Case(lambda: cv2.distanceTransform(*arguments), check)
    # CuPy can give float32, as Pinion does.
    options = {"float64_distances": False} if library.name == "cupy" else {}
    return Case(lambda: library.ndimage.distance_transform_edt(mask, **options), check)

import importlib
from typing import Any

import numpy as np

from peer import Case, Library, expect


def hills(library: Library, n: int) -> Any:
    smooth = library.ndimage.gaussian_filter(library.uniform((n, n), "float32"), 6, mode="nearest")
    return np.rint((smooth - 0.5) * 2000 + 128).clip(0, 255).astype(np.uint8)


def reconstruct(library: Library, n: int) -> Case:
    morphology = importlib.import_module("skimage.morphology")
    mask = hills(library, n)
    marker = np.maximum(mask, 40) - 40
    return Case(
        lambda: morphology.reconstruction(marker, mask),
        lambda result: expect(np.minimum(library.ndimage.grey_dilation(result, 3), mask), result),
    )


def watershed(library: Library, n: int) -> Case:
    segmentation = importlib.import_module("skimage.segmentation")
    image = hills(library, n)
    seeds, count = library.ndimage.label(image == library.ndimage.minimum_filter(image, 15))
    return Case(
        lambda: segmentation.watershed(image, seeds),
        lambda result: expect([1, count], [result.min(), result.max()]),
    )


def thin(library: Library, n: int) -> Case:
    morphology = importlib.import_module("skimage.morphology")
    blobs = hills(library, n) > 128

    def pieces(mask: Any) -> Any:
        return library.ndimage.label(mask, np.ones((3, 3)))[1]

    return Case(
        lambda: morphology.thin(blobs),
        lambda result: expect(pieces(blobs), pieces(result)),
    )


def canny(library: Library, n: int) -> Case:
    feature = importlib.import_module("skimage.feature")
    image = hills(library, n)
    corner = feature.canny(image[:300, :300], 2, mode="nearest")[:250, :250]
    return Case(
        lambda: feature.canny(image, 2, mode="nearest"),
        lambda result: expect(0, np.mean(corner != result[:250, :250]), 0.002),
    )

"""SciPy, scikit-image and NumPy under Pinion's conventions, for geometry.test."""

import numpy as np
from scipy import ndimage
from skimage import transform

SCIPY_MODES = {"constant": "grid-constant", "wrap": "grid-wrap"}
SKIMAGE_MODES = {"nearest": "edge", "reflect": "symmetric", "mirror": "reflect"}


def blended(values, a, does_blend):
    """In the image's type, unless that has wide integers and the values lie between them."""
    if a.dtype.kind == "f":
        return values.astype(a.dtype)
    if does_blend and a.itemsize > 2:
        return values
    limits = np.iinfo(a.dtype)
    return np.clip(np.rint(values), limits.min, limits.max).astype(a.dtype)


def resized(a, shape, order=1, border="nearest", smooth=None):
    if smooth is None and a.dtype.kind != "f" and order == 0:
        smooth = False
    return transform.resize(
        a.astype(float), shape, order, SKIMAGE_MODES.get(border, border), cval=7, clip=False,
        anti_aliasing=smooth)


def sampled(function, a, *arguments, order=1, border="nearest", **options):
    """One of scipy.ndimage's interpolating functions, in float64."""
    return getattr(ndimage, function)(
        a.astype(float), *arguments, order=order, mode=SCIPY_MODES.get(border, border), cval=7,
        **options)


def blocks(a, size, method):
    total = a.astype({"i": np.int64, "u": np.uint64}.get(a.dtype.kind, float))
    cells = np.ones(a.shape)
    combine = {"max": np.maximum, "min": np.minimum}.get(method, np.add)
    for axis, step in enumerate(size):
        starts = np.arange(0, a.shape[axis], step)
        total = combine.reduceat(total, starts, axis)
        cells = np.add.reduceat(cells, starts, axis)
    return total / cells if method == "mean" else total

"""Images and oracles for the tests of reconstruction, the watershed, thinning and features."""

import numpy as np
from scipy import ndimage as ndi

generator = np.random.default_rng(7)


def hills(*shape):
    """Smooth, and with no two samples equal."""
    order = ndi.gaussian_filter(generator.normal(size=shape), 1.5).argsort(None).argsort()
    return (order.reshape(shape) - order.size // 2) / 8


def seeds(count, *shape):
    labels = np.zeros(shape, np.int32)
    labels.flat[generator.choice(labels.size, count)] = np.arange(count) + 1
    return labels


def serpent(height, width):
    """One path from the first pixel, along every other row."""
    y, x = np.indices((height, width))
    return (y % 2 == 0) | (x == np.where(y % 4 == 1, width - 1, 0))


def regrow(marker, mask, element=None, erodes=False):
    """The definition: conditional steps until nothing changes, on the ranks of the samples."""
    values, ranks = np.unique([marker, mask], return_inverse=True)
    now, limit = ranks.reshape(2, *mask.shape)
    element = np.ones((3,) * mask.ndim) if element is None else np.array(element, ndmin=mask.ndim)
    options = {"footprint": element, "mode": "constant"}
    while True:
        if erodes:
            then = np.maximum(ndi.grey_erosion(now, cval=len(values), **options), limit)
        else:
            then = np.minimum(ndi.grey_dilation(now, cval=-1, **options), limit)
        if (then == now).all():
            return values[now]
        now = then


def each_channel(function, *images):
    planes = zip(*(np.moveaxis(image, -1, 0) for image in images))
    return np.stack([function(*plane) for plane in planes], -1)
